"""Tournaments, one behaviour at a time, with the test making the entrants' moves."""
import contextlib
import json
import sqlite3

import pytest

from classroom import Host, rows
from harness import play, wait_until
from terminal import Terminal

SHORT_CLOCK = {"initial_ms": 50, "increment_ms": 0}


@pytest.fixture
def host(server, user):
    return Host(server, user)


def live(host):
    return host.call("standings")["live"]


def resign_all(host, players, loser=max):
    """Ends games until none is in play, the later name losing. Returns them."""
    by_name, ended = {player.name: player for player in players}, []
    while games := live(host):
        for game in games:
            by_name[loser(game["players"])].call("resign", room=game["room"])
        ended += games
    return ended


def column(table, key):
    return {name: row[key] for name, row in table.items()}


def test_connected_registered_players_are_seated_one_game_at_a_time(host, server):
    players = host.members("ann", "bob", "cid", "dee")
    host.enrol("away")
    server.hello("guest")
    assert host.start(name="Week 5")["total"] == 12
    assert [message["type"] for message in players[0].drain()] == [
        "tournament", "joined", "state", "turn"]
    assert sorted(name for game in live(host) for name in game["players"]) == [
        "ann", "bob", "cid", "dee"]
    assert len({tuple(game["players"]) for game in resign_all(host, players)}) == 12
    assert column(host.finished(), "points") == {"ann": 6, "bob": 4, "cid": 2, "dee": 0}
    players[0].wait_for("tournament", name="Week 5", status="finished")
    assert players[0].refused("rematch") == "not_allowed"


def test_a_slow_game_holds_up_no_other_pair(host):
    ann, bob, cid, dee, eve = host.members("ann", "bob", "cid", "dee", "eve")
    host.start()
    slow = next(game for game in live(host) if "eve" in game["players"])
    others = {player.name: player for player in (ann, bob, cid, dee)}
    while games := [game for game in live(host) if game["room"] != slow["room"]]:
        others[games[0]["players"][0]].call("resign")
    assert host.call("standings")["played"] == 6


def test_every_pairing_plays_the_same_drawn_openings_from_both_seats(host, user, table):
    players = host.members("ann", "bob", "cid")
    runs = []
    for seed in 7, 7, 8:
        host.call("admin_start", seed=seed, parallel=8)
        assert len(wait_until(lambda: live(host))) == 12
        starts = {}
        for game in resign_all(host, players):
            starts.setdefault(tuple(game["players"]), []).append(game["position"])
        assert len(starts) == 6 and len({tuple(each) for each in starts.values()}) == 1
        runs.append(starts["ann", "bob"])
    assert runs[0] == runs[1] != runs[2] and len(set(runs[0])) == 2
    values = user.run("analyze", "--json", input="\n".join(runs[0])).stdout.splitlines()
    assert [json.loads(line)["value"] for line in values] == [0, 0]


def test_accuracy_is_the_share_of_moves_that_keep_the_value(host):
    ann, bob = host.members("ann", "bob")
    host.start()
    play(ann, bob, "5 8 7 3 1 4 9")  # bob's 8 throws the draw away, and nothing else can
    play(bob, ann, "5 1 9 3 2 8 7 4 6")
    table = host.finished()
    assert column(table, "points") == {"ann": 1.5, "bob": 0.5}
    assert column(table, "accuracy") == {"ann": 1, "bob": 7 / 8}


def test_illegal_play_and_abandoning_are_told_alike_to_everyone(new_server, user):
    server = new_server("--grace", "0.2")
    host = Host(server, user)
    ann, bob = host.members("ann", "bob")
    host.start()
    for reason, winner, fault in [
            ("illegal", 2, lambda: [ann.refused("move", move="0") for _ in range(10)]),
            ("abandoned", 1, ann.close)]:
        game, = live(host)
        spectator = server.hello()
        spectator.call("watch", room=game["room"])
        fault()
        result = {"winner": winner, "reason": reason}
        for client in bob, spectator:
            assert client.wait_for("state", status="over")["result"] == result
        assert bob.call("record", match=game["match"])["result"] == result
        assert host.table()["ann"][reason] == 1
    assert column(host.finished(), "forfeits") == {"bob": 0, "ann": 2}


def test_an_entrant_who_never_moves_costs_three_clocks_and_no_more(host):
    host.members("ann", "bob")
    host.start(openings=4, clock=SHORT_CLOCK)
    table = host.finished()
    games = host.call("admin_games")["games"]
    assert {game["result"]["reason"] for game in games} == {"timeout"}
    assert len(games) == 8 and sum(game["match"] is not None for game in games) == 5
    assert column(table, "draws") == {"ann": 0, "bob": 0}


def test_the_absent_are_waited_for_once_and_last(host):
    players = host.members("ann", "bob")
    host.enrol("late", "never", "nor")
    host.start(entrants="roster", wait_ms=0)
    players.append(host.member("late"))
    assert len(resign_all(host, players)) == 6
    table = host.finished()
    assert column(table, "points") == {"ann": 8, "bob": 6, "late": 4, "never": 0, "nor": 0}
    assert column(table, "absent") == {"ann": 0, "bob": 0, "late": 0, "never": 8, "nor": 8}

    assert host.start(names=["ann", "never"], wait_ms=60000)["played"] == 0
    host.member("never").wait_for("turn")


def test_pause_withdraw_and_replay(host, server):
    players = ann, bob, cid = host.members("ann", "bob", "cid")
    host.start()
    host.run("tournament", "pause")
    named = {player.name: player for player in players}
    play(*(named[name] for name in live(host)[0]["players"]), "5 1")  # so that it is rated
    first, = resign_all(host, players)
    server.restart()
    host.connect()
    players = [host.member(player.name) for player in players]
    assert host.call("standings")["status"] == "paused" and not live(host)
    assert sorted(host.ratings().values()) == [(1369, 1), (1631, 1)]

    host.run("tournament", "replay", first["match"])
    assert host.call("standings")["played"] == 0 and host.ratings() == {}
    assert host.refused("admin_replay", match=first["match"]) == "not_allowed"
    host.run("tournament", "resume")
    assert live(host)[0]["players"] == first["players"]

    host.run("tournament", "withdraw", "ann")
    resign_all(host, players)
    table = host.finished()
    assert column(table, "points") == {"bob": 4, "cid": 2, "ann": 0} and table["ann"]["withdrawn"]
    assert host.refused("admin_pause") == "not_allowed"

    host.run("tournament", "replay", "--forfeits", "ann")
    resign_all(host, players)
    assert column(host.finished(), "points") == {"ann": 4, "bob": 2, "cid": 0}


def test_an_aborted_game_and_a_stopped_tournament_count_for_nobody(host):
    ann, bob, cid = host.members("ann", "bob", "cid")
    host.start()
    host.call("admin_abort", room=live(host)[0]["room"])
    stopped = host.json("tournament", "stop")
    assert (stopped["status"], stopped["played"], stopped["live"]) == ("finished", 0, [])
    assert {row["games"] for row in stopped["standings"]} == {0} and host.ratings() == {}
    host.call("admin_replay", match=host.call("admin_games")["games"][0]["match"])
    assert len(resign_all(host, [ann, bob, cid])) == 1


def test_a_rest_parts_an_entrants_games(host):
    ann, bob = host.members("ann", "bob")
    host.start(rest_ms=200)
    ann.call("resign")
    bob.wait_for("turn", yours=True)
    bob.call("resign")
    first, second = host.call("admin_games")["games"]
    assert second["started_at"] - first["ended_at"] >= 190


def test_swiss_goes_on_after_a_crash_and_exports(host, server, user):
    names = ["=cmd", "ann", "bob", "cid, jr", "dee"]
    players = host.members(*names)
    host.enrol("away")
    waiting = user.start(*host.words("tournament", "run", "--format", "swiss",
                                     "--game", "tictactoe", "--openings", "1", "--json"))
    waiting.err.wait_for("Left out, as they are not connected: away")
    waiting.err.wait_for("Started tournament 1 with 5 entrants")
    before = wait_until(lambda: live(host), "the openings to be chosen")
    server.restart()
    host.connect()
    assert live(host) == before
    games = resign_all(host, players := [host.member(name) for name in names])
    result = waiting.wait()
    final = json.loads(result.stdout)
    assert result.returncode == 0 and (final["rounds"], final["played"], len(games)) == (3, 12, 12)
    assert sorted(row["byes"] for row in final["standings"]) == [0, 0, 1, 1, 1]

    for _ in range(10):  # pushes it out of memory
        host.start(names=names[:2])
        resign_all(host, players)
    assert host.json("export", "standings", "--tournament", "1") == final
    standings = rows(host.run("export", "standings", "--tournament", "1").stdout)
    assert {row["name"]: row["points"] for row in standings}["'=cmd"] == "6"
    exported = rows(host.run("export", "games", "--tournament", "1").stdout)
    assert {game["first"] for game in exported} == {"'=cmd", *names[1:]}
    assert [row["tournament"] for row in host.json("tournament", "list")["tournaments"]] == list(
        range(11, 0, -1))


def test_a_stopped_tournament_stays_stopped_when_one_game_is_replayed(host, server):
    host.members("ann", "bob", "cid")
    host.start()
    match = live(host)[0]["match"]
    host.call("admin_stop")
    host.start(names=["ann", "bob"])
    host.call("admin_stop")
    server.restart()
    host.connect()
    players = [host.member(name) for name in ("ann", "bob", "cid")]
    reopened = host.call("admin_replay", match=match)
    assert (reopened["tournament"], reopened["status"], reopened["total"]) == (1, "running", 6)
    next(player for player in players if player.name in reopened["live"][0]["players"]).call(
        "resign")
    ended = host.call("standings", tournament=1)
    assert (ended["status"], ended["stopped"], ended["played"]) == ("finished", True, 1)


@pytest.mark.parametrize("damage", [
    "UPDATE fixtures SET entrant1 = 9", "UPDATE fixtures SET reason = 'lost'",
    "DELETE FROM fixtures WHERE number = 1", "DELETE FROM entrants WHERE number = 1",
    "UPDATE tournaments SET game = 'chess'"])
def test_a_finished_tournament_that_cannot_be_read_stops_nothing_else(host, server, damage):
    players = host.members("ann", "bob")
    host.start()
    resign_all(host, players)
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data / "tictactwo.db")) as database, database:
        database.execute(damage)
    server.start()
    host.connect()
    assert host.refused("standings") == host.refused("admin_games") == "failed"
    assert host.refused("admin_replay", match=1) == "failed"
    server.log.wait_for("tournament 1 cannot be read")
    players = [host.member(player.name) for player in players]
    assert host.start()["tournament"] == 2 and len(resign_all(host, players)) == 2


def test_a_game_with_a_partner_is_not_rated(host):
    ann, _ = host.members("ann", "bob")
    ann.call("create", game="tictactoe", partner="bob")
    play(ann, ann, "1 4 2 5 3")
    assert ann.wait_for("state", status="over")["result"]["winner"] == 1
    assert host.ratings() == {}


def test_a_tournament_that_cannot_start_says_why(host, user, server):
    assert "no tournament yet" in user.run("standings", server.address, status=1).stderr
    host.members("ann")
    for words, cause in [((), "only one registered player is connected"),
                         (("--entrants", "ann,bob"), "bob is not registered"),
                         (("--entrants", "roster"), "at least 2 entrants")]:
        assert cause in host.run("tournament", "run", *words, status=1).stderr
    assert host.call("tournaments")["tournaments"] == []


def test_the_entrants_may_have_more_bytes_than_one_request(host):
    names = ["\U0001d400" * 29 + str(number) for number in range(150)]
    refusal = host.run("tournament", "start", "--entrants", ",".join(names), status=1)
    assert "is not registered" in refusal.stderr


def test_a_terminal_shows_live_standings_and_boards(host, server, user, cleanup):
    ann, bob = host.members("ann", "bob")
    host.start(name="Week 5")
    screen = cleanup(Terminal(user, "standings", server.address))
    screen.find("Week 5: running, 0 of 2 games")
    play(ann, bob, "7 9")
    screen.find("X . O")
    screen.find(">X ann")
    resign_all(host, [ann, bob])
    screen.find("Week 5: finished")
    screen.find("Ties are broken by Sonneborn-Berger")
    assert screen.row(3).split()[:3] == ["1", "ann", "2"]
