#!/usr/bin/python3
"""write_released.py FOLDER: has the built server write a database and its log as kill -9 leaves
them, and the answers that any later version must still give from them. Run it once for each
release, for the new folder tests/data/released/VERSION."""
import contextlib
import gzip
import json
import sys
import tempfile
from pathlib import Path

from harness import Client, Server, User, play

CLOCK = {"initial_ms": 3600000, "increment_ms": 1000}


def start_tournament(server: Server) -> list[Client]:
    """Leaves it with one game finished and one in play. Returns its entrants."""
    host = server.hello(admin=server.admin_token)
    roster = host.call("admin_import", names=["cat", "dan"])["players"]
    entrants = [server.hello(row["name"], token=row["token"]) for row in roster]
    host.call("admin_start", game="tictactoe", entrants="roster", seed=1, openings=0, clock=CLOCK)
    entrants[0].wait_for("turn")
    entrants[0].call("resign")
    entrants[0].wait_for("turn")
    return entrants


def fill(server: Server) -> tuple[list[Client], list[tuple[Client, dict]]]:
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


def go_away(client: Client, opponent: Client) -> None:
    opponent.drain()
    client.close()
    opponent.wait_for("presence")


def take_a_guests_name(server: Server) -> dict:
    """A guest wins a game and goes. Another takes the name, and loses one."""
    first, opponent, room = server.pair(("sam", "tom"), game="tictactoe")
    match = first.call("state", room=room)["match"]
    play(first, opponent, "1 4 2 5 3")
    go_away(first, opponent)
    second = server.hello("SAM")
    room = second.call("create", game="tictactoe")["room"]
    opponent.call("join", room=room)
    second.call("resign", room=room)
    return {"name": "SAM", "token": second.token, "earlier_match": match,
            "later_match": second.wait_for("state", status="over")["match"]}


def miss_a_result(server: Server) -> dict:
    absent, opponent, room = server.pair(("una", "vic"))
    for move in "?", "a5", "m1":
        absent.refused("move", move=move)
    play(absent, opponent, "A5")
    go_away(absent, opponent)
    opponent.call("resign", room=room)
    return {"name": "una", "token": absent.token,
            "match": opponent.wait_for("state", status="over")["match"]}


def main(target: Path) -> None:
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(Server(User(Path(folder) / "home"))))
        clients, questions = fill(server)
        facts = {
            "tokens": {client.name: client.token for client in clients},
            "answers": [(client.name, request, client.call(**request))
                        for client, request in questions],
            "taken_name": take_a_guests_name(server),
            "missed": miss_a_result(server),
            "admin_token": server.admin_token,
        }
        facts["last_match"] = facts["missed"]["match"]
        for _, _, reply in facts["answers"]:
            del reply["id"]
        server.kill()
        for name in "tictactwo.db", "tictactwo.db-wal":
            content = (server.data / name).read_bytes()
            (target / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
        (target / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
