"""The data folder: across a stop, across versions, and when it must not be touched."""
import contextlib
import gzip
import json
import re
import signal
import socket
import sqlite3
from pathlib import Path

import pytest

from harness import ROOT, SERVER, Client, Server, play, wait_until

ANY_PORT = "--listen", "127.0.0.1:0"
RELEASED = ROOT / "tests/data/released"


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_listens_on_ipv6_with_its_data_in_the_state_folder(user, cleanup):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("IPv6 is turned off")
    process = user.start("--listen", "[::1]:0", program=SERVER)
    port = int(process.out.wait_for(r"\Alistening on \[::1\]:(\d+)\n")[1])
    cleanup(Client(port, "::1")).hello()
    assert list((user.state / "tictactwo").rglob("admin*token"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly_and_the_game_goes_on_later(server, number):
    ann, bob, _ = server.pair(game="tictactoe")
    play(ann, bob, "5 1")
    server.connect().send_bytes(b'{"type":"hel')
    server.stop(number)
    assert all(message.get("status") != "over" for message in bob.read_to_end())
    server.start()
    assert server.hello("ann", token=ann.token).wait_for("turn", yours=True)["ply"] == 2


def test_a_second_server_on_one_folder_is_refused(server, user):
    ann, _, _ = server.pair()
    before = contents(server.data)
    result = user.run(*ANY_PORT, "--data", server.data, program=SERVER, status=1)
    assert str(server.data) in result.stderr and "another" in result.stderr.lower()
    assert contents(server.data) == before
    ann.call("move", move="A5")


def unpack(release: str, folder: Path) -> dict:
    """Fills a data folder as a release left it, and returns what was true of it."""
    for path in (RELEASED / release).glob("*.gz"):
        (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return json.loads((RELEASED / release / "facts.json").read_text())


def query(folder: Path, sql: str, *values: object) -> list[tuple]:
    with contextlib.closing(sqlite3.connect(folder / "tictactwo.db")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def holds(released: object, now: object) -> bool:
    """Whether a reply still says all that it did. Fields may have been added."""
    if isinstance(released, dict) and isinstance(now, dict):
        return all(key in now and holds(value, now[key]) for key, value in released.items())
    if isinstance(released, list) and isinstance(now, list):
        return len(released) == len(now) and all(map(holds, released, now))
    return released == now


def check_facts(server: Server, facts: dict) -> None:
    clients = {name: server.hello(name, token=token) for name, token in facts["tokens"].items()}
    for name, request, reply in facts["answers"]:
        answer = clients[name].call(**request)
        if request["type"] == "leaderboard":  # rated anew, and dan's win without a move is not
            reply["players"] = [{"name": "ann", "rating": 1631, "games": 1},
                                {"name": "bob", "rating": 1369, "games": 1}]
        assert holds(reply, answer), (reply, answer)
    assert server.connect().refused("hello", name="ann") == "name_taken"
    assert 3600000 <= clients["ann"].call("state", room="TIMED")["clock_ms"][0] <= 3605000
    clients["bob"].call("move", room="TIMED", move="m8", ply=5)
    clients["ann"].call("move", room="SOLO", move="5")
    clients["ann"].wait_for("turn", room="SOLO", ply=2)
    clients["dan"].call("resign")
    assert clients["cat"].wait_for("tournament", status="finished")
    clients["bob"].call("create")
    assert clients["bob"].wait_for("state", status="waiting")["match"] > facts["last_match"]


@pytest.mark.parametrize("release", sorted(path.name for path in RELEASED.glob("*")))
def test_a_database_from_a_released_version_still_works(new_server, tmp_path, release):
    facts = unpack(release, tmp_path)
    check_facts(new_server(data=tmp_path), facts)


def test_a_guest_whose_name_was_taken_in_a_release_keeps_their_games(new_server, tmp_path):
    taken = unpack("1.0.0-killed", tmp_path)["taken_name"]
    holder = new_server(data=tmp_path).hello(taken["name"], token=taken["token"])
    history = holder.call("history")
    assert [game["match"] for game in history["games"]] == [taken["later_match"]]
    assert history["totals"] == {"wins": 0, "losses": 1, "draws": 0}
    assert holder.call("record", match=taken["earlier_match"])["players"] == ["sam", "tom"]
    assert holder.call("history", name="sam")["games"] == history["games"]
    assert holder.call("history", name="tom")["totals"] == {"wins": 1, "losses": 1, "draws": 0}


def test_a_result_missed_in_a_release_is_delivered_with_its_refusals_kept(new_server, tmp_path):
    missed = unpack("1.0.0-killed", tmp_path)["missed"]
    query(tmp_path, "UPDATE recent SET ended_at = 1000 * strftime('%s') WHERE match = ?",
          missed["match"])
    player = new_server(data=tmp_path).hello(missed["name"], token=missed["token"])
    state = player.wait_for("state", match=missed["match"], missed=True)
    assert state["result"] == {"winner": 1, "reason": "resigned"}
    (steps,), = query(tmp_path, "SELECT steps FROM games WHERE match = ?", missed["match"])
    assert re.search(rb"\?.bad_move.*a5.not_your_piece.*m1.too_early.*A5$", steps, re.DOTALL)


def test_a_rosters_tokens_from_a_release_can_be_listed_again(new_server, tmp_path):
    facts = unpack("1.0.0-killed", tmp_path)
    (tmp_path / "admin-token").write_text(facts["admin_token"] + "\n")
    host = new_server(data=tmp_path).hello(admin=facts["admin_token"])
    roster = host.call("admin_import", names=["cat", "dan"])["players"]
    assert [row["token"] for row in roster] == [facts["tokens"]["cat"], facts["tokens"]["dan"]]


def test_a_damaged_game_does_not_stop_an_upgrade(new_server, tmp_path):
    facts = unpack("1.0.0-killed", tmp_path)
    taken = facts["taken_name"]
    query(tmp_path, "UPDATE recent SET steps = x'ff' WHERE match = ?", taken["earlier_match"])
    server = new_server(data=tmp_path)
    assert server.hello().refused("record", match=taken["earlier_match"]) == "failed"
    server.log.wait_for(f"match {taken['earlier_match']} cannot be read")
    check_facts(server, facts)


def test_a_damaged_room_stops_an_upgrade_with_nothing_changed(user, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    unpack("1.0.0", data)
    query(data, "UPDATE journal SET entries = x'ff' WHERE id = (SELECT max(id) FROM journal)")
    before = contents(data)
    assert "damaged" in user.run(*ANY_PORT, "--data", data, program=SERVER, status=1).stderr
    assert contents(data) == before


def test_a_long_upgrade_can_be_killed_again_and_again(user, new_server, tmp_path):
    """test_store_migration.c kills a short one at every write. This one outgrows SQLite's cache."""
    facts = unpack("1.0.0-killed", tmp_path)
    copies = 40000
    query(tmp_path, """
        WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
        INSERT INTO games SELECT 1000 + i, code, game, start, move_limit, initial_ms, increment_ms,
            private, tournament, refusal_limit, 7, 'early', 9, 'late', steps, winner, reason,
            started_at, ended_at FROM n, games WHERE match = 1""", copies)
    query(tmp_path, "UPDATE counters SET value = ?", 1000 + copies)
    log = tmp_path / "tictactwo.db-wal"
    for size in 1 << 20, 2 << 20, 3 << 20, 4 << 20:
        process = user.start(*ANY_PORT, "--data", tmp_path, program=SERVER)
        wait_until(lambda: process.out.text or (log.exists() and log.stat().st_size > size))
        process.kill()
    server = new_server(data=tmp_path)
    assert server.hello().call("history", name="early")["totals"]["wins"] == copies
    check_facts(server, facts)


def test_damage_found_after_a_crash_leaves_the_log_of_writes_untouched(server, user):
    play(*server.pair()[:2], "A5 a1")
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data / "tictactwo.db")) as connection:
        connection.execute("UPDATE journal SET entries = x'ff'")
        connection.commit()
        before = contents(server.data)
    for name, content in before.items():  # as a crash would have left them
        (server.data / name).write_bytes(content)
    assert "damaged" in user.run(*ANY_PORT, "--data", server.data, program=SERVER, status=1).stderr
    for name in "tictactwo.db", "tictactwo.db-wal":
        assert contents(server.data)[name] == before[name]


def from_the_future(path: Path) -> None:
    query(path.parent, "PRAGMA user_version = 3")


def from_another_program(path: Path) -> None:
    path.unlink()
    query(path.parent, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize("spoil, cause", [
    (from_the_future, "newer"),
    (from_another_program, "not a|damaged|another"),
    (lambda path: path.write_bytes(b"Dear diary\n" * 500), "not a|damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size)), "damaged"),
], ids=["newer", "foreign", "text", "cut short", "overwritten"])
def test_an_unfit_database_is_refused_and_left_untouched(server, user, spoil, cause):
    play(*server.pair()[:2], "A5 a1")
    server.stop()
    path = server.data / "tictactwo.db"
    spoil(path)
    before = contents(server.data)
    result = user.run(*ANY_PORT, "--data", server.data, program=SERVER, status=1)
    assert re.search(cause, result.stderr) and str(server.data) in result.stderr
    assert not result.stdout and contents(server.data) == before
