"""`tictactwo local` and `replay FILE`, in the plain display."""
import os
import re
import signal
import subprocess

import pytest

from games import BEFORE_A_PASS, WHOLE_GAMES
from harness import CLIENT
from terminal import PLAY_TEST_GAME

SAMPLE = ["A2", "c 6", "D 5", "m 2", "c 8", "B7", "b5", "b8", "m 1", "m 9", "b3", "m4", "m8"]
AFTER_THE_SLIDE = """
 -------------------
| . | . | .   .   . |    In hand
| ---------         |      Player 1: B C
| . | . | A   .   . |      Player 2: a d
| ---------         |
| . | . | D   c   . |    Grid squares
|                   |      1 2 3
| .   .   b   .   . |      4 5 6
|                   |      7 8 9
| .   .   .   .   . |
 -------------------
6. Player 2"""


def local(user, lines, *flags):
    return user.run("local", *flags, input="".join(f"{line}\n" for line in lines)).stdout


def prompts(output):
    return re.findall(r"^\d+\. Player \d.*", output, re.M)


def test_the_sample_game(user):
    output = local(user, SAMPLE)
    assert AFTER_THE_SLIDE in output
    assert output.count(" -------------------\n") == 2 * 7
    assert prompts(output)[-1].startswith("7. Player 1")
    assert ["m" in prompt for prompt in prompts(output)] == [False] * 8 + [True] * 6
    refusals = re.findall(r"^(\d.*)\n> .*\n\*\*\* (.*)\n(?=(.*))", output, re.M)
    causes = ["Too early", "Too early", "not your piece", "occupied", "straight back",
              "outside the grid", "off the board"]
    assert len(refusals) == len(causes) == output.count("***")
    for (before, refusal, after), cause in zip(refusals, causes):
        assert cause in refusal and before == after


def test_players_take_turns_to_start_and_the_score_runs_on(user):
    output = local(user, "74859" "y" "74859" "y" "519328746" "n" "5", "--game", "tictactoe",
                   "--name", "ann", "--name", "bob")
    assert "\n7 | 8 | 9\n---------\n4 | 5 | 6\n---------\n1 | 2 | 3\n1. Player 1" in output
    assert re.findall(r"Player 1 is (\w+)", output) == ["ann", "bob", "ann"]
    assert "Player 1 (bob) wins with three in a row" in output and "cat's game" in output
    assert "ann: 1 win (33%), 1 loss (33%), 1 draw (33%)" in output
    assert output.endswith("Play again? (y/n):\n> n\n")


@pytest.mark.parametrize("word", ["x", " X "])
def test_x_leaves_at_any_prompt(user, word):
    assert "Move 1" not in local(user, [word, "A5"])
    assert local(user, ["resign", word, "y"]).count("Player 1 is") == 1


def test_any_kind_of_input_ends_cleanly(user, tmp_path):
    moves = tmp_path / "moves"
    moves.write_bytes(b"\xef\xbb\xbfA5\r\n\r\na1")
    with open(moves) as file:
        assert prompts(user.run("local", stdin=file).stdout)[-1].startswith("3. Player 1")
    assert len(prompts(user.run("local", stdin=subprocess.DEVNULL).stdout)) == 1
    assert len(prompts(user.run("local", preexec_fn=lambda: os.close(0)).stdout)) == 1


def test_odd_lines_are_refused_and_stay_text(user):
    output = local(user, ["A5" + " " * 5000 + "!", "A5\0", "\x1b[2J", "A5"])
    assert output.count("***") == 3 and "over 1024 bytes" in output and "\x1b" not in output
    assert prompts(output)[-1].startswith("2. Player 2")


def test_a_start_position_and_a_move_limit(user):
    output = local(user, ["m8"], "--position", "...../..A../..Dc./..b../..... 1 2 9",
                   "--move-limit", "1")
    assert prompts(output)[0].startswith("1. Player 2") and "move limit was reached" in output


def test_the_computer_may_start_and_gives_hints(user):
    output = local(user, ["hint", "draw"], "--game", "tictactoe", "--vs", "perfect", "--seat", "2")
    assert "Move 1: Player 1, computer (perfect), played" in output
    assert re.search(r"Hint: \d. With best play it draws", output)
    assert "*** The computer takes no draws" in output
    assert "*** Hints are for games against the computer" in local(user, ["hint"])


def test_following_the_hints_beats_perfect_play(user, table):
    game = user.start("local", "--vs", "perfect")
    for plies in 9, 7, 5, 3, 1:
        game.type("hint")
        game.type(game.out.wait_for(rf"Hint: (\w\d). With best play it wins in {plies}\.")[1])
    game.out.wait_for(r"Player 1 \(you\) wins")


def test_play_goes_on_while_the_table_is_built(user):
    output = local(user, ["hint", "A5", "x"], "--game", "tictactwo-original", "--vs", "easy")
    assert "Exact hints need the solved table" in output and "Move 2" in output


def test_a_saved_game_is_loaded_replayed_and_never_overwritten(user):
    output = local(user, [*SAMPLE[:9], "save game.txt", "m8", "save game.txt"])
    assert "*** Cannot save as game.txt: File exists" in output
    text = (user.home / "game.txt").read_text()
    assert text == "game: tictactwo\nplayer 1: Left\nplayer 2: Right\nmoves: A2 c6 D5 b8 m1\n"
    assert AFTER_THE_SLIDE in local(user, [], "--load", "game.txt")
    replay = user.run("replay", "game.txt").stdout
    assert re.findall(r"played (..)", replay) == ["A2", "c6", "D5", "b8", "m1"]
    assert replay.endswith("The game is unfinished.\n")
    assert user.run("replay", "-", "--export", input=text).stdout == text


def test_a_game_is_saved_under_the_home_folder(user, tmp_path):
    user.run("local", input="A5\nsave ~/game.txt\n", cwd=tmp_path)
    assert "moves: A5" in (user.home / "game.txt").read_text()


def test_a_hang_up_is_ignored_under_nohup(user):
    game = user.start(CLIENT, "local", program="nohup")
    game.out.wait_for(r"1\. Player 1")
    game.popen.send_signal(signal.SIGHUP)
    game.type("A5", "a1", "x")
    result = game.wait()
    assert result.returncode == 0 and "played a1" in result.stdout


@pytest.mark.parametrize("game", WHOLE_GAMES)
def test_a_whole_game_of_each_kind(user, game):
    moves, ending = WHOLE_GAMES[game]
    output = local(user, moves.split(), "--game", game)
    assert "***" not in output
    assert f"Player 1 (Left) wins with {ending}." in output


def test_small_boards_are_parted_and_those_won_and_to_play_in_are_named(user):
    output = local(user, "e5 d4 b2 e4 e2 f4 h2 a1".split(), "--game", "ultimate")
    assert """
     a b c   d e f   g h i
    -----------------------
 1 | O . . | . . . | . . . |    Won by O: d4-f6
 2 | . X . | . X . | . X . |    Play in: a1-c3
 3 | . . . | . . . | . . . |
   | ------+-------+------ |
""" in output
    assert "Legal moves: b1 c1 a2 c2 a3 b3 c3\n9. Player 1 (X)" in output


@pytest.mark.parametrize("on_a_server", [False, True])
def test_a_forced_pass_is_made_and_told_and_takes_no_line_of_input(user, request, on_a_server):
    if on_a_server:
        server = request.getfixturevalue("server")
        bob = server.hello("bob")
        room = bob.call("create", game="reversi", seat=2)["room"]
        ann = user.start("play", server.address, "--room", room)
        ann.type(*BEFORE_A_PASS[::2])
        for move in BEFORE_A_PASS[1::2]:
            bob.wait_for("turn", yours=True)
            bob.call("move", move=move)
        bob.wait_for("state", last="pass")
        ann.close_input()
        ann.wait()
        output = ann.out.text
    else:
        output = local(user, [*BEFORE_A_PASS, "e3"], "--game", "reversi")
        assert "Move 10: Player 2 (Right) played e3." in output
    assert re.search(r"Move 9: Player 1 \(.*\) could not place a disc, and passed\.", output)
    assert "X's discs: 8" in output and "9. Player 1" not in output


def test_a_hint_that_proves_nothing_is_called_an_estimate(user):
    output = local(user, ["hint"], "--game", "reversi", "--vs", "easy")
    assert re.search(r"Hint: \w\d looks good, for an estimated score of", output)


def test_the_largest_board_has_its_keys_on_its_edges(user):
    output = user.run("gomoku", program=PLAY_TEST_GAME, input="a15\n").stdout
    assert "\n   a b c d e f g h i j k l m n o\n15 X" + " ." * 14 + "\n14 ." in output


def test_counts_a_button_and_a_seat_that_moves_twice(user):
    output = user.run("bare", program=PLAY_TEST_GAME, input="2\n1\n").stdout
    assert "| . 3 3 3 3 . |    Keys\n| . 3 . 4 4 1 |      8 7 6 5\n" in output
    assert "1: sow the first pit" in output
    assert re.findall(r"Move \d: Player (\d)", output) == ["1", "1"]


def test_a_faulty_file_is_named_with_its_line(user):
    error = user.run("replay", "-", input="A2\nc2\n", status=1).stderr
    assert "line 2: move 2, 'c2': Square 2 is occupied by A" in error


@pytest.mark.parametrize("words, cause", [
    ("local --vs grand", "random, easy"), ("local --seat 3", "--seat"),
    ("local --position x", "--position"), ("local --room A", "unknown option"),
    ("local here", "unexpected"), ("play --clock soon", "5+3"), ("play --clock 0", "5+3"),
    ("play --token abc", "--name"), ("play --room a/b", "letters"), ("play a b", "unexpected"),
    ("watch", "--room"), ("replay", "--match"), ("register", "--name")])
def test_misuse_names_its_cause(user, words, cause):
    assert cause in user.run(*words.split(), status=2).stderr


def test_with_no_arguments_and_no_terminal_the_commands_are_listed(user):
    assert {"play", "watch", "rooms", "local"} <= set(user.run().stdout.split())
