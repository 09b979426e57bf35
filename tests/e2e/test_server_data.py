"""The data folder: across a stop, across versions, and when it must not be touched."""
import contextlib
import gzip
import json
import re
import signal
import socket
import sqlite3

import pytest

from harness import ROOT, SERVER, Client, play

ANY_PORT = "--listen", "127.0.0.1:0"
RELEASED = ROOT / "tests/data/released"


def contents(folder):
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


@pytest.mark.parametrize("version", [path.name for path in RELEASED.glob("*")])
def test_a_database_from_a_released_version_still_works(new_server, tmp_path, version):
    facts = json.loads((RELEASED / version / "facts.json").read_text())
    (tmp_path / "tictactwo.db").write_bytes(
        gzip.decompress((RELEASED / version / "tictactwo.db.gz").read_bytes()))
    server = new_server(data=tmp_path)
    clients = {name: server.hello(name, token=token) for name, token in facts["tokens"].items()}
    for name, request, reply in facts["answers"]:
        assert reply.items() <= clients[name].call(**request).items()
    assert server.connect().refused("hello", name="ann") == "name_taken"
    assert 3600000 <= clients["ann"].call("state", room="TIMED")["clock_ms"][0] <= 3605000
    clients["bob"].call("move", room="TIMED", move="m8", ply=5)
    clients["ann"].call("move", room="SOLO", move="5")
    clients["ann"].wait_for("turn", room="SOLO", ply=2)
    clients["dan"].call("resign")
    assert clients["cat"].wait_for("tournament", status="finished")
    clients["bob"].call("create")
    assert clients["bob"].wait_for("state", status="waiting")["match"] > facts["last_match"]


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


def from_the_future(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 1000")


def from_another_program(path):
    path.unlink()
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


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
