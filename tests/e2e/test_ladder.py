"""Ladders and ratings, as a host and a class use them."""
import json

import pytest

import schema
from classroom import Host, rows
from harness import wait_until
from terminal import Terminal


@pytest.fixture
def host(server, user):
    return Host(server, user)


def start_bot(host, name, *flags):
    return host.user.start("bot", host.server.address, "--name", name, "--token", host.tokens[name],
                           *flags)


def wait_for_games(host, name, games):
    wait_until(lambda: host.table().get(name, {}).get("games", 0) >= games, f"games of {name}")


def test_a_term_on_a_ladder(host, server, user):
    host.enrol("ann", "away")
    host.run("tournament", "start", "--format", "ladder", "--game", "tictactoe",
             "--against", "random, perfect")
    ann = start_bot(host, "ann", "--level", "random", "--bot-version", "dice")
    wait_for_games(host, "ann", 40)
    ann.kill()
    server.restart()
    host.connect()
    host.enrol("late")
    start_bot(host, "late", "--level", "easy")
    start_bot(host, "ann", "--level", "medium", "--bot-version", "careful")
    wait_until(lambda: host.table()["ann"]["version"] == "careful", "the new version")
    wait_for_games(host, "ann", 60)
    wait_for_games(host, "late", 20)
    assert "Tournament 1: stopped, " in host.run("tournament", "stop").stdout

    table = host.table()
    ann, anchor = table["ann"], table["computer (random)"]
    assert (anchor["level"], anchor["rating"], anchor["rating_error"]) == ("random", 1500, 0)
    assert table["computer (perfect)"]["rating"] > 1600 and table["away"]["games"] == 0
    assert ann["earlier"][0]["version"] == "dice"
    assert ann["rating"] > ann["earlier"][0]["rating"] and 0 < ann["rating_error"] < 200
    exported = {row["name"]: row for row in rows(host.run("export", "standings").stdout)}
    assert exported["ann"]["rating"] == str(ann["rating"])
    assert exported["ann"]["rating_error"] == str(ann["rating_error"])

    career = host.call("entrant", name="ann", limit=3)
    assert [version["version"] for version in career["versions"]] == ["careful", "dice"]
    assert career["versions"][0]["curve"][-1] == {
        "games": ann["rated"], "rating": ann["rating"], "rating_error": ann["rating_error"]}
    lost = career["losses"]
    while career["next"]:
        career = host.call("entrant", name="ann", limit=3, before=career["next"])
        lost += career["losses"]
    games = rows(host.run("export", "games").stdout)
    assert [str(loss["match"]) for loss in reversed(lost)] == [
        game["match"] for game in games for seat in ("first", "second")
        if game[seat] == "ann" and game[f"{seat}_points"] == "0"]
    shown = user.run("standings", server.address, "--entrant", "ann").stdout
    assert "careful" in shown and "dice" in shown and str(lost[0]["match"]) in shown

    for request in "cross", "tournaments":
        host.call(request)
    for message in host.link.seen[-12:] + [host.call("standings"), career]:
        schema.check("server", message, closed=True)

    by_number = {int(game["number"]): game for game in games}
    for number, game in by_number.items():
        if number % 2 and (back := by_number.get(number + 1)):
            assert (back["first"], back["second"], back["start"]) == (
                game["second"], game["first"], game["start"])


@pytest.mark.parametrize("fields, cause", [
    ({"against": ["easy", "EASY"]}, "twice"),
    ({"against": ["clever"]}, "mcts:N"),
    ({"against": ["mcts:999999"]}, "N from 1 to"),
    ({"against": ["perfect"], "game": "reversi"}, "perfect"),
    ({"against": ["easy"] * 9}, "against"),
    ({"against": ["easy"], "format": "swiss"}, "Only a ladder"),
    ({"rounds": 3}, "Only a Swiss"),
])
def test_an_unfit_ladder_is_refused_with_the_cause(host, fields, cause):
    assert cause in host.link.request("admin_start", **{"format": "ladder"} | fields)["message"]


def test_unfit_versions_and_names_are_refused(host):
    ann, = host.members("ann")
    host.start(format="ladder", against=["easy"])
    for label in ("", "x" * 33, "a\x1b[2J", None):
        assert ann.refused("version", version=label) == "bad_request"
    assert host.refused("admin_withdraw", name="computer (easy)") == "not_allowed"
    assert ann.refused("entrant", name="bob") == "no_such_player"
    assert ann.refused("rating", name="bob") == "no_such_player"
    assert ann.call("cross", row=9)["cells"] == []


def finish(first, second, room, winner):
    first.call("move", room=room, move="1")
    second.call("move", room=room, move="2")
    (second if winner is first else first).call("resign", room=room)


def test_the_leaderboard_ignores_the_order_of_games_and_the_curve_shows_it(host):
    ann, bob = host.members("ann", "bob")
    for winner in [ann] * 5 + [bob] * 5:
        room = ann.call("create", game="tictactoe")["room"]
        bob.call("join", room=room)
        finish(ann, bob, room, winner)
    assert host.ratings() == {"ann": (1500, 10), "bob": (1500, 10)}
    reply = bob.call("rating", name="ann", game="tictactoe")
    curve = [point["rating"] for point in reply["curve"]]
    assert max(curve) == curve[4] < 2000 and curve[9] == 1500 and reply["rating_error"] == 105
    assert bob.call("rating", name="ann")["curve"] == []


def test_a_stopped_swiss_keeps_its_plan_byes_ratings_and_cross_table(host, server):
    players = {player.name: player for player in host.members("ann", "bob", "cid", "dee", "eve")}
    game = host.start(format="swiss")["live"][0]
    first, second = (players[name] for name in game["players"])
    finish(first, second, game["room"], first)
    host.call("admin_stop")
    server.restart()
    host.connect()
    assert "stopped, 1 of 12 games, round 1 of 3" in host.run("tournament", "standings").stdout
    assert json.loads(host.run("tournament", "list", "--json").stdout)["tournaments"][0]["stopped"]
    table = host.table()
    assert sorted(row["bye_points"] for row in table.values()) == [0, 0, 0, 0, 2]
    for row in table.values():
        assert row["points"] == row["wins"] + row["bye_points"] and row["draws"] == 0
        assert row["tiebreak"] == 2 or not row["byes"]
    assert (table[first.name]["rating"], table[second.name]["rating"]) == (1631, 1369)
    cross = host.call("cross")
    assert cross["rows"] == cross["columns"] == list(table)
    assert {(name, other): cell for name, cells in zip(table, cross["cells"])
            for other, cell in zip(table, cells) if cell} == {
        (first.name, second.name): [1, 1], (second.name, first.name): [0, 1]}
    assert host.call("cross", row=1, column=3, size=2)["cells"] == [
        cells[3:5] for cells in cross["cells"][1:3]]


def test_a_double_forfeit_is_a_loss_for_both_and_no_draw(host):
    host.enrol("ann", "bob")
    host.start(entrants="roster", wait_ms=0)
    for row in host.finished().values():
        assert (row["draws"], row["losses"], row["points"], row["rated"]) == (0, 2, 0, 0)
    assert host.call("cross")["cells"] == [[None, [0, 2]], [[0, 2], None]]
    assert [game["points"] for game in host.call("admin_games")["games"]] == [[0, 0]] * 2
    assert "draw" not in host.run("tournament", "games").stdout.lower()


def test_a_game_that_both_left_or_that_was_aborted_is_not_called_a_draw(new_server, user):
    host = Host(new_server("--grace", "0.1"), user)
    players = host.members("ann", "bob")
    host.start(wait_ms=600000)
    host.call("admin_abort", room=host.call("standings")["live"][0]["room"])
    wait_until(lambda: host.call("standings")["live"])
    host.server.restart()
    host.connect()
    assert [(row["draws"], row["abandoned"]) for row in host.finished().values()] == [(0, 1)] * 2
    history = user.run("history", host.server.address, "--name", players[0].name,
                       "--token", host.tokens["ann"]).stdout
    assert "0 draws" in history and history.count("draw") == 1
    assert "abandoned" in history and "aborted" in history


def test_a_terminal_shows_a_long_table_page_by_page(host, server, user, cleanup):
    host.enrol(*(f"student{number:03}" for number in range(200)))
    host.start(format="ladder")
    screen = cleanup(Terminal(user, "standings", server.address))
    screen.resize(80, 110)
    screen.find("1 to 105 of 200")
    screen.find("student199")
    screen.find("106 to 200 of 200")
