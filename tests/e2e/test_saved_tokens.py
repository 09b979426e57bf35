"""The tokens that clients save between runs, and who they sign in as."""
import gzip
import json
import shutil

import pytest

from bot_scripts import play_out, start_bot
from harness import ROOT, wait_until

RELEASED = ROOT / "tests/data/released/1.0.0"


def start_play(user, server, *flags):
    return user.start("play", server.address, "--plain", "--game", "tictactoe", *flags)


def waiting_names(client):
    return {room["room"]: room["players"][0] for room in client.call("list")["rooms"]}


def test_the_files_of_the_first_release_still_sign_in(new_server, user):
    data = user.home / "data"
    data.mkdir(mode=0o700)
    database = gzip.decompress((RELEASED / "tictactwo.db.gz").read_bytes())
    (data / "tictactwo.db").write_bytes(database)
    server = new_server(data=data)
    folder = user.state / f"tictactwo/identities/localhost_{server.port}"
    shutil.copytree(RELEASED / "identities", folder)
    tokens = json.loads((RELEASED / "facts.json").read_text())["tokens"]

    assert tokens["ann"] in user.run("register", server.address, "--name", "ANN").stdout
    start_bot(user, server.address, name="cat")
    bob = server.hello("bob", token=tokens["bob"])
    start_play(user, server, "--room", "NEW")  # with no name: the client that was killed
    assert wait_until(lambda: waiting_names(bob).get("NEW")) == "Zoë"
    assert not list(folder.iterdir()) and len(list(folder.parent.glob("*/*"))) == 3


def test_two_nameless_plays_are_two_players_and_a_killed_one_gets_its_game_back(server, user):
    ann = server.hello("ann")
    first = start_play(user, server, "--room", "A")
    wait_until(lambda: "A" in waiting_names(ann))
    start_play(user, server, "--room", "B")
    wait_until(lambda: "B" in waiting_names(ann))
    assert len(set(waiting_names(ann).values())) == 2

    ann.call("join", room="A")
    first.kill()
    ann.wait_for("presence", present=False)
    start_play(user, server).type("5")
    assert ann.wait_for("state", room="A", ply=1)["last"] == "5"


@pytest.mark.parametrize("flags", [("--room", "HAND"), ()])
def test_a_person_plays_beside_their_running_bot(server, user, flags):
    bob = server.hello("bob")
    bob.call("create", game="tictactoe", room="BOTS")
    bot = start_bot(user, server.address, "--room", "BOTS", "--games", 1, name="ann")
    bob.wait_for("turn", room="BOTS")
    person = start_play(user, server, "--name", "ann", *flags)
    [room] = wait_until(lambda: bob.call("list", status="waiting")["rooms"])
    assert room["players"][0] == "ann"
    bob.call("join", room=room["room"])
    person.type("5")
    assert bob.wait_for("state", room=room["room"], ply=1)["last"] == "5"
    bob.call("move", room="BOTS", move="1")
    play_out(bob, "BOTS")
    result = bot.wait()
    assert (result.returncode, result.stderr) == (0, "") and "Played 1:" in result.stdout


def lose_a_guests_name(server, user):
    """The guest ann plays one game and goes. Returns the client that then takes her name."""
    bob = server.hello("bob")
    bob.call("create", game="tictactoe", room="r")
    guest = start_play(user, server, "--name", "ann", "--room", "r")
    bob.wait_for("turn")
    bob.call("resign")
    guest.kill()
    usurper = server.connect()
    wait_until(lambda: usurper.request("hello", name="ann")["type"] == "welcome")
    return usurper


def test_a_guest_whose_name_was_taken_keeps_their_games_under_an_invented_one(server, user):
    usurper = lose_a_guests_name(server, user)
    start_play(user, server, "--room", "NEW")
    name = wait_until(lambda: waiting_names(usurper).get("NEW"))
    assert name != "ann" and usurper.call("history", name=name)["totals"]["wins"] == 1
    assert len(list(user.state.glob("*/identities/*/*"))) == 1


def test_a_guest_whose_name_was_taken_keeps_their_games_under_the_next_one_chosen(server, user):
    usurper = lose_a_guests_name(server, user)
    refused = user.run("register", server.address, "--name", "ann", status=1)
    assert "the name ann is taken: choose another --name" in refused.stderr
    user.run("register", server.address, "--name", "annie")
    assert usurper.call("history", name="annie")["totals"]["wins"] == 1
    assert usurper.call("history")["totals"]["wins"] == 0
