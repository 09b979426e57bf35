"""The host erases a student, and their opponents lose nothing."""
import contextlib
import json
import sqlite3

import pytest

from classroom import Host
from harness import play

NAME = "Quillon"
WIN = "1 4 2 5 3"


@pytest.fixture
def host(server, user):
    return Host(server, user)


def readable(server):
    """Whether the student, whose every text has their name in it, is anywhere in the files."""
    return any(NAME.lower().encode() in path.read_bytes().lower()
               for path in server.data.glob("tictactwo.db*"))


def meet(first, second, **fields):
    room = first.call("create", game="tictactoe", **fields)["room"]
    second.call("join", room=room)
    return room


def test_nothing_of_the_student_stays_and_the_opponents_games_do(server, host):
    bob, cy = host.members("bob", "cy")
    guest = server.hello(NAME.upper())
    play(guest, bob, WIN, room=meet(guest, bob))
    host.enrol(NAME)
    token = host.tokens[NAME]
    device = server.connect().call("add_device", name=NAME, token=token, device_label=NAME)
    student = server.hello(NAME, token=token, device=f"{NAME}'s laptop")
    room = meet(student, bob, room=f"{NAME}-room")
    student.call("chat", room=room, text=f"I am {NAME}")
    play(student, bob, "1 4 2", room=room)
    student.call("resign", room=room, why=f"{NAME} must go")
    student.call("leave", room=room)
    play(cy, cy, WIN, room=cy.call("create", game="tictactoe", partner=NAME)["room"])
    student.call("chat", room=meet(student, cy), text=f"{NAME} again")
    other = meet(bob, cy)
    bob.call("chat", room=other, text="still here")
    bob.call("move", room=other, move="5")
    history, ratings = bob.call("history"), host.ratings()
    assert readable(server) and NAME in ratings

    assert host.run("roster", "erase", NAME.lower()).stdout == "Done.\n"
    student.wait_for("error", code="kicked")
    for _ in range(2):
        assert not readable(server)
        assert host.ratings() == {"bob": ratings["bob"]}
        now = bob.call("history")
        assert now["totals"] == history["totals"] == {"wins": 1, "losses": 1, "draws": 0}
        records = [host.call("record", match=game["match"]) for game in now["games"]]
        assert [(record["players"][0][:7], record["players"][1], len(record["moves"]))
                for record in records] == [("erased-", "bob", 3), ("erased-", "bob", 5)]
        told = [records, cy.call("history"), host.call("admin_roster"), host.call("admin_who")]
        assert NAME.lower() not in json.dumps(told).lower()
        assert host.refused("admin_erase", name=NAME) == "no_such_player"
        state = cy.call("state", room=other)
        assert (state["moves"], state["chat"]) == (["5"], [{"name": "bob", "text": "still here"}])
        server.restart()
        host.connect()
        bob, cy = host.member("bob"), host.member("cy")
    for old in token, device["token"]:
        newcomer = server.hello(token=old, device="phone")
        assert newcomer.token != old and newcomer.call("history")["games"] == []
    assert server.hello(NAME).call("history")["games"] == []


@pytest.mark.parametrize("format", ["round-robin", "ladder"])
def test_a_tournament_goes_on_without_the_student(server, host, format):
    players = {client.name: client for client in host.members(NAME, "bob")}
    host.start(format=format, entrants="roster", parallel=1)
    state = players["bob"].wait_for("state", status="playing")
    play(*(players[name] for name in state["players"]), WIN, room=state["room"])
    if format == "ladder":
        players[NAME].call("version", version=f"{NAME} 2")
    players["bob"].wait_for("state", status="playing", ply=0)
    points = host.table()["bob"]["points"]

    host.call("admin_erase", name=NAME)
    for _ in range(2):
        assert not readable(server)
        table = host.table()
        assert table["bob"]["points"] == points + (format != "ladder")  # the game in play
        assert {name[:7] for name in table} == {"bob", "erased-"}
        told = [table, host.call("admin_games"), host.call("cross")]
        assert NAME not in json.dumps(told)
        server.restart()
        host.connect()


def test_a_wipe_that_a_reader_holds_up_is_finished_at_the_next_start(server, host):
    host.enrol(NAME)
    with contextlib.closing(sqlite3.connect(server.data / "tictactwo.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM accounts").fetchall()
        host.link.send("admin_erase", name=NAME)
        host.link.wait_for("error", code="not_saved")
        server.log.wait_for("still readable")
    server.kill()
    assert readable(server)
    server.start()
    assert not readable(server)


def test_only_the_host_erases_and_not_their_own_connection(server, host):
    assert server.hello("ann").refused("admin_erase", name="ann") == "not_admin"
    assert host.refused("admin_erase", name=host.link.name) == "not_allowed"
    assert host.refused("admin_erase") == "bad_request"
