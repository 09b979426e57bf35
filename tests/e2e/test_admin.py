"""The roster, and the host's hold on connections, games and the database."""
import json
import subprocess

import pytest

import schema
from classroom import Host, rows
from harness import CLIENT, play


@pytest.fixture
def host(server, user):
    return Host(server, user)


def tokens(result):
    assert result.stdout.startswith("name,token\n")
    return {row["name"]: row["token"] for row in rows(result.stdout)}


def test_every_admin_request_needs_the_token(server, user):
    client = server.hello("ann")
    requests = [name.partition(".")[2] for name in schema.FILES["admin.schema.json"]["definitions"]
                if name.startswith("client.")]
    assert {client.refused(request) for request in requests} == {"not_admin"}
    assert "no admin token" in user.run("admin", server.address, "who", status=1).stderr
    wrong = user.run("admin", server.address, "who", env={"TICTACTWO_ADMIN_TOKEN": "x"}, status=1)
    assert "not the admin token" in wrong.stderr
    (user.home / "token").write_text(server.admin_token + "\r\n")
    assert "ann" in user.run("admin", server.address, "--token-file", "token", "who").stdout
    assert "ann" in user.run("admin", server.address, "who",
                             env={"TICTACTWO_ADMIN_TOKEN": server.admin_token}).stdout


def test_importing_again_prints_the_same_tokens_and_the_database_has_none(host, server, user):
    saved = "Class 5\r\nid;NAME\r\n1;Zoë\r\n2;=1+1\r\n".encode("utf-16")
    (user.home / "class.csv").write_bytes(saved)
    first = host.run("roster", "import", "class.csv")
    issued = tokens(first)
    assert list(issued) == ["Zoë", "'=1+1"]
    server.restart()
    assert tokens(host.run("roster", "import", "-", input=first.stdout + "bob,\n")).items() > (
        issued.items())
    assert tokens(host.run("roster", "list")).items() > issued.items()
    assert server.connect().hello("=1+1", token=issued["'=1+1"])["registered"]
    stored = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
    for token in issued.values():
        assert token.encode() not in stored and token not in server.log.text


def test_a_long_roster_is_imported_whole_or_not_at_all(host):
    names = [f"{'é' * 25}{number}" for number in range(1999)]
    refused = host.run("roster", "import", "-", input="\n".join(names + names[:1]), status=1)
    assert "line 2000" in refused.stderr and "duplicate" in refused.stderr
    host.call("admin_names", names=["ann"])
    assert host.refused("admin_import", names=["bob"], total=3) == "bad_request"
    host.call("admin_names", names=["ann"])
    assert host.refused("admin_import", names=["ANN"]) == "bad_request"
    assert host.refused("admin_import", names=["ann", " bob"]) == "bad_name"
    assert host.call("admin_roster")["players"] == []
    assert list(tokens(host.run("roster", "import", "-", input="\n".join(names)))) == names
    assert host.refused("admin_import", names=["ann", "bob"]) == "limit_reached"
    assert host.refused("admin_reset", name="ann") == "no_such_player"


def test_names_that_are_already_in_use(host, server):
    guest, other, _ = server.pair(("ann", "other"))
    owner = server.hello("Bob")
    owner.call("register")
    result = host.run("roster", "import", "-", input="ann\nbob\n")
    assert tokens(result)["Bob"] == "" and "Bob already has a token" in result.stderr
    assert "A guest was using the name ann" in result.stderr
    assert guest.read_to_end()[-1]["code"] == "kicked"
    assert other.wait_for("state", status="over")["result"]["reason"] == "aborted"
    assert server.connect().refused("hello", name="ann", token=guest.token) == "name_taken"
    assert server.connect().hello("ann", token=tokens(result)["ann"])["rooms"] == []

    fresh = tokens(host.run("roster", "reset", "bob"))["Bob"]
    assert owner.read_to_end()[-1]["code"] == "kicked"
    assert server.connect().refused("hello", name="bob", token=owner.token) == "name_taken"
    server.hello("bob", token=fresh)


def test_members_only_admits_the_roster_and_the_host(new_server, user):
    server = new_server("--members-only")
    host = Host(server, user)
    ann, = host.members("ann")
    assert server.connect().refused("hello", name="eve") == "members_only"
    assert "only its roster" in user.run("leaderboard", server.address, status=1).stderr
    user.run("leaderboard", server.address, env={"TICTACTWO_DATA": str(server.data)})
    host.run("roster", "remove", "ann")
    assert ann.read_to_end()[-1]["code"] == "kicked"
    assert server.connect().refused("hello", name="ann", token=ann.token) == "members_only"


def test_who_kick_abort_and_a_disputed_game(host, server):
    host.enrol("late")
    ann, bob, room = server.pair(game="tictactoe", private=True)
    ann.call("move", move="5")
    assert bob.refused("move", move="5") == "occupied"
    assert bob.refused("move", move="=\x1b[2J") == "bad_move"
    who = {row["name"]: row for row in host.json("who")["connections"]}
    assert who["bob"]["error"].startswith("bad_move") and who["ann"]["error"] is None
    assert who["ann"]["rooms"] == [room]
    shown = host.run("who").stdout
    assert "not connected: late" in shown and "\x1b" not in shown

    match = ann.call("state")["match"]
    for _ in "in play", "finished":
        steps = rows(host.run("game", match, "--csv").stdout)
        assert [(step["name"], step["move"], step["refusal"]) for step in steps] == [
            ("ann", "5", ""), ("bob", "5", "occupied"), ("bob", "'=?[2J", "bad_move")]
        assert steps[0]["time"] <= steps[2]["time"]
        host.run("abort", room.lower(), status=None)
    assert bob.wait_for("state", status="over")["result"] == {"winner": 0, "reason": "aborted"}
    assert "nobody won (aborted)" in host.run("game", match).stdout

    host.run("kick", "BOB")
    assert bob.read_to_end()[-1]["code"] == "kicked"
    assert "Nobody called bob" in host.run("kick", "bob", status=1).stderr


def test_who_remembers_the_error_that_closed_a_connection(host, server):
    ann = server.hello("ann")
    ann.send("ping", padding="x" * 20000)
    ann.wait_for("error", code="line_too_long")
    gone = host.run("who").stdout.partition("Gone after an error")[2]
    assert "ann" in gone and "line_too_long" in gone
    host.enrol("late")
    who = host.json("who")
    assert who["missing"] == ["late"] and [row["name"] for row in who["departed"]] == ["ann"]


def test_who_comes_in_pages(host, server):
    names = [server.hello(f"p{number}").name for number in range(210)]
    assert [row["name"] for row in host.json("who")["connections"]][1:] == names


def test_csv_gets_the_mark_when_it_starts_a_file_and_needs_one(host, server, user):
    def saved(mode, *words):
        with open(user.home / "out.csv", mode) as file:
            subprocess.run([CLIENT, *map(str, host.words(*words))], stdout=file, env=user.env,
                           check=True)
        return (user.home / "out.csv").read_text()

    for number in range(210):
        server.hello(f"p{number}")
    assert saved("w", "who", "--csv").startswith("name,")
    host.members("Zoë")  # on the second page
    assert saved("w", "who", "--csv").startswith("\ufeffname,")
    assert saved("w", "roster", "list").startswith("\ufeffname,token\nZoë,")
    assert saved("a", "roster", "list").count("\ufeff") == 1
    assert host.run("roster", "list").stdout.startswith("name,")
    assert host.run("roster", "list", "--bom").stdout.startswith("\ufeffname,")


def test_a_name_cannot_forge_a_field_of_the_log(new_server, user):
    server = new_server("--log-level", "debug")
    host, name = Host(server, user), "x address=6.6.6.6"
    server.hello(name).call("register")
    host.enrol(name)
    assert "cannot be shown" in host.run("roster", "list", status=1).stderr
    host.call("admin_reset", name=name)
    host.call("admin_remove", name=name)
    for event in "hello", "registered", "token reset", "roster removed":
        server.log.wait_for(event + r'.* name="x address\\u003d6.6.6.6"')
    assert "address=6" not in server.log.text


def test_ratings_move_only_in_fair_games_between_registered_players(host, server, user):
    ann, bob = host.members("ann", "bob")
    guest = server.hello("guest")
    for loser, fields in [(guest, {}), (bob, {"private": True}), (bob, {"move_limit": 1}),
                          (bob, {"position": "XX./OO./... 1"}), (bob, {}), (bob, {})]:
        loser.call("join", room=ann.call("create", game="tictactoe", **fields)["room"])
        play(ann, loser, "1" if "move_limit" in fields else "1 2")
        loser.request("resign")
    assert host.ratings() == {"ann": (1676, 2), "bob": (1324, 2)}
    shown = user.run("leaderboard", server.address, "--game", "tictactoe", "--csv").stdout
    assert shown == "rank,name,rating,games,rating_error\n1,ann,1676,2,274\n2,bob,1324,2,274\n"
    assert json.loads(user.run("leaderboard", server.address, "--json").stdout)["players"] == []


@pytest.mark.parametrize("words, cause", [
    ("", "say what to do"),
    ("localhost whoo", "unknown action 'whoo'"),
    ("roster", "import, list, reset, remove"),
    ("roster import", "needs a FILE"),
    ("kick Ann Lee", "needs quotes"),
    ("game x", "MATCH takes a whole number"),
    ("who --rounds 3", "does not take"),
    ("tournament run --format knockout", "round-robin, swiss or ladder"),
    ("tournament run --clock soon", "--clock takes"),
    ("tournament run --wait=-1", "--wait takes"),
])
def test_wrong_usage_names_its_cause(user, words, cause):
    assert cause in user.run("admin", *words.split(), status=2).stderr
