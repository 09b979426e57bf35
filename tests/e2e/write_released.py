#!/usr/bin/python3
"""Has the built server write tests/data/released/VERSION: a database as a crash leaves it, and the
answers that any later version must still give from it. Run it once for each release."""
import contextlib
import gzip
import json
import sqlite3
import tempfile
from pathlib import Path

from harness import ROOT, Server, User, play

CLOCK = {"initial_ms": 3600000, "increment_ms": 1000}


def start_tournament(server):
    """Leaves it with one game finished and one in play. Returns its entrants."""
    host = server.hello(admin=server.admin_token)
    roster = host.call("admin_import", names=["cat", "dan"])["players"]
    entrants = [server.hello(row["name"], token=row["token"]) for row in roster]
    host.call("admin_start", game="tictactoe", entrants="roster", seed=1, openings=0, clock=CLOCK)
    entrants[0].wait_for("turn")
    entrants[0].call("resign")
    entrants[0].wait_for("turn")
    return entrants


def fill(server):
    """One of each thing that is stored. Returns the clients, and the questions to ask of them."""
    ann, bob, _ = server.pair(room="WON", game="tictactoe")
    guest = server.hello("Zoë")
    ann.call("register"), bob.call("register")
    ann.refused("move", move="0")
    play(ann, bob, "1 4 2 5 3")
    ann.call("rematch"), bob.call("rematch")
    ann.call("draw")

    guest.call("create", room="HIDDEN", private=True, move_limit=2,
               position="...../..A../..Dc./..b../..... 1 2 9")
    bob.call("join", room="HIDDEN")
    play(bob, guest, "m8 B1", room="HIDDEN")
    guest.call("create", room="WAITING", seat=2)
    ann.call("create", room="SOLO", game="tictactoe", opponent="easy")
    ann.call("create", room="TIMED", clock=CLOCK)
    bob.call("join", room="TIMED")
    play(ann, bob, "A2 c6 D5 b8 m1", room="TIMED")

    cat, dan = start_tournament(server)

    hidden = guest.call("state", room="HIDDEN")["match"]
    questions = [(ann, {"type": "record", "match": 1}),
                 (guest, {"type": "record", "match": hidden}),
                 (ann, {"type": "history", "name": "bob"}), (bob, {"type": "history"}),
                 (ann, {"type": "leaderboard", "game": "tictactoe"}),
                 (ann, {"type": "state", "room": "WON"}), (ann, {"type": "list"}),
                 (cat, {"type": "standings"})]
    questions += [(ann, {"type": "details", "room": room})
                  for room in ("WON", "WAITING", "SOLO", "TIMED")]
    return [ann, bob, guest, cat, dan], questions


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(Server(User(Path(folder) / "home"))))
        clients, questions = fill(server)
        facts = {
            "tokens": {client.name: client.token for client in clients},
            "last_match": clients[-1].call("state")["match"],
            "answers": [(client.name, request, client.call(**request))
                        for client, request in questions],
        }
        for _, _, reply in facts["answers"]:
            del reply["id"]
        server.kill()
        database = server.data / "tictactwo.db"
        with contextlib.closing(sqlite3.connect(database)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        target = ROOT / "tests/data/released" / clients[0].seen[0]["version"]
        target.mkdir(parents=True, exist_ok=True)
        (target / "tictactwo.db.gz").write_bytes(gzip.compress(database.read_bytes(), mtime=0))
        (target / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
        print(f"Wrote {target}")


if __name__ == "__main__":
    main()
