"""The options that several commands share mean the same in each."""
import os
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


@pytest.mark.parametrize("words, cause", [
    ("simulate --colour", "unknown option --colour"),
    ("simulate -xy", "unknown option -x"),
    ("simulate --seed", "--seed needs a value"),
    ("simulate --json=yes", "--json takes no value"),
    ("simulate --move-l=0", "--move-limit takes a whole number from 1 to 1000, not '0'"),
    ("rooms here there", "unexpected argument 'there'"),
    ("admin tournament run --seed 1 --seed 2", "--seed is given twice"),
    ("admin who --rounds 3", "'who' does not take --rounds"),
])
def test_wrong_usage_gives_its_cause_and_points_to_the_help(user, words, cause):
    result = user.run(*words.split(), status=2)
    assert result.stderr == f"tictactwo: {cause}\nTry 'tictactwo {words.split()[0]} --help'.\n"
    assert result.stdout == ""


def test_help_wins_over_mistakes_but_is_not_taken_from_a_bots_command(user):
    expected = user.run("help", "bot").stdout
    assert expected.startswith("Usage: tictactwo bot ")
    assert user.run("bot", "--colour", "--games", "0", "-h").stdout == expected
    assert "give either" in user.run("bot", "--level", "easy", "--", "a", "-h", status=2).stderr


def test_the_help_and_the_refusal_list_every_game(server, user):
    *first, last = [game["name"] for game in server.connect().call("catalog")["games"]]
    choice = f"{', '.join(first)} or {last}"
    assert f"--game GAME {choice}" in " ".join(user.run("play", "--help").stdout.split())
    refusal = user.run("local", "--game", "?", status=2).stderr
    assert f"unknown game '?': choose {choice}\n" in refusal


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_standard_stream_crashes_no_command(server, user, closed):
    game = ("--game", "tictactoe")
    for words in [("rooms", server.address),
                  ("bot", server.address, *game, "--level", "easy", "--vs", "easy"),
                  ("load", server.address, "--matches", "1", "--warmup", "0", "--duration", "0.5")]:
        fails = closed == 1 and words[0] != "bot"  # a bot plays on when nobody reads its results
        result = user.run(*words, preexec_fn=lambda: os.close(closed), status=int(fails))
        assert ("cannot write to standard output" in result.stderr) == fails
