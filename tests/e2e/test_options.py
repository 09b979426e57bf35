"""The options that several commands share mean the same in each."""
import re

import pytest

WITH_ACCOUNT = ["play", "watch --room R", "rooms", "history", "register", "replay --match 1",
                "review --match 1", "standings", "leaderboard", "bot --level easy"]


@pytest.mark.parametrize("command", WITH_ACCOUNT)
def test_a_bad_name_or_a_lone_token_is_wrong_usage(server, user, command):
    words = [*command.split(), server.address]
    assert "bad --name 'a?[2J'" in user.run(*words, "--name", "a\x1b[2J", status=2).stderr
    assert "--token needs the --name" in user.run(*words, "--token", "abc", status=2).stderr


@pytest.mark.parametrize("command", ["play", "watch", "bot --level easy"])
def test_a_bad_room_or_timeout_is_wrong_usage(server, user, command):
    words = [*command.split(), server.address]
    assert "bad --room 'a b'" in user.run(*words, "--room", "a b", status=2).stderr
    assert "--timeout takes seconds" in user.run(*words, "--timeout", "soon", status=2).stderr


@pytest.mark.parametrize("command", ["review", "replay"])
def test_the_token_in_the_environment_opens_a_private_record(server, user, command):
    ann, bob = server.connect(), server.hello("bob")
    token = ann.call("hello", name="ann")["token"]
    room = ann.call("create", game="tictactoe", private=True)["room"]
    bob.call("join", room=room)
    bob.call("resign")
    match = ann.wait_for("state", status="over")["match"]
    words = [command, server.address, "--match", match, "--name", "ann"]
    user.run(*words, status=1)
    assert "resigned" in user.run(*words, env={"TICTACTWO_TOKEN": token}).stdout


def test_every_help_fits_a_terminal(user):
    commands = re.findall(r"^  (\w+) ", user.run("--help").stdout, re.M)
    assert "play" in commands
    assert [line for command in commands for line in user.run(command, "--help").stdout.splitlines()
            if len(line) > 80] == []


def test_a_taken_name_points_to_the_options(server, user):
    server.hello("ann")
    refusal = user.run("play", server.address, "--name", "ann", status=1).stderr
    assert "ann is taken: choose another --name, or give its --token" in refusal
