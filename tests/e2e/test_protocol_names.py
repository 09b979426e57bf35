"""Names, tokens, resuming and records."""
import socket

from harness import play, wait_until


def test_names_are_checked(server):
    client = server.connect()
    for name in "", "x" * 33, "李" * 33, " ann", "ann ", "a\nb", "\x1b[2J", "a\x85", "a\u202eb":
        assert client.refused("hello", name=name) == "bad_name", name
    assert client.refused("hello", name="Computer (Easy)") in ("bad_name", "name_taken")
    for name in "🙂" * 32, "Zoë O'Neil", '"; DROP TABLE players; --', "%s%n", "É", "E":
        assert server.hello(name).call("register")["name"] == name


def test_a_name_is_held_in_any_case_and_freed_with_its_guest(server):
    ann, other = server.hello("Ann"), server.connect()
    assert other.refused("hello", name="aNN") == "name_taken"
    assert other.refused("hello", name="Ann", token="0" * 32) == "name_taken"
    ann.socket.shutdown(socket.SHUT_WR)
    ann.read_to_end()
    wait_until(lambda: other.request("hello", name="ann", token=ann.token)["type"] == "welcome")


def test_a_new_connection_takes_over_from_one_that_looks_open(server):
    ann, bob, room = server.pair()
    ann.call("move", move="A5"), bob.call("move", move="a1"), ann.drain(), bob.drain()
    again = server.connect()
    assert again.hello("ANN", token=ann.token)["rooms"] == [room]
    assert again.token == ann.token
    assert [(m["type"], m["ply"]) for m in again.drain()] == [("state", 2), ("turn", 2)]
    assert [message["code"] for message in ann.read_to_end()] == ["replaced"]
    ann.close()
    again.call("move", move="B2")
    assert bob.call("details")["present"] == [True, True]
    assert [m["ply"] for m in bob.drain() if m["type"] == "turn"] == [3]


def test_the_link_drops_at_each_ply_in_turn(server):
    *players, room = server.pair()
    for ply, move in enumerate("A2 c6 D5 b8 m1 m8 B1 a2".split()):
        for seat, gone in enumerate(players):
            other = players[1 - seat]
            other.drain()
            gone.close()
            other.wait_for("presence", seat=seat + 1, present=False, grace_ms=60000)
            players[seat] = server.hello(gone.name, token=gone.token)
            state, turn = players[seat].drain()
            assert (state["ply"], turn["ply"], turn["yours"]) == (ply, ply, ply % 2 == seat)
            assert [(m["type"], m["present"]) for m in other.drain()] == [("presence", True)]
        players[ply % 2].call("move", move=move, room=room, ply=ply)


def test_staying_away_loses_and_all_agree_on_why(new_server):
    server = new_server("--grace", "1")
    ann, bob, room = server.pair()
    cat = server.hello()
    cat.call("watch", room=room)
    bob.close()
    finals = [client.wait_for("state", status="over") for client in (ann, cat)]
    finals.append(server.hello("bob", token=bob.token).next())
    finals.append(cat.call("record", match=finals[0]["match"]))
    assert [final["result"] for final in finals] == [{"winner": 1, "reason": "abandoned"}] * 4


def test_tokens_are_neither_stored_nor_logged(new_server):
    server = new_server("--log-level", "debug")
    ann, bob, _ = server.pair()
    assert ann.call("register")["token"] == ann.token != bob.token
    server.connect().refused("hello", name="ann", token=bob.token)
    server.connect().request(f"hello {ann.token}")
    garbled = server.connect()
    garbled.send_bytes(b'{"type":"hello","token" "%s"}\n' % ann.token[:16].encode())
    garbled.next()
    server.kill()
    kept = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
    kept += server.log.wait_for_end().encode()
    for token in ann.token, bob.token:
        assert token[:16].encode() not in kept and bytes.fromhex(token) not in kept
    server.start()
    assert server.connect().refused("hello", name="ANN") == "name_taken"
    assert server.connect().hello("ann", token=ann.token)["registered"]


def test_history_is_paged_newest_first_with_totals(server):
    ann, bob, _ = server.pair(game="tictactoe")
    ann.call("register")
    matches = []
    for enders in [bob], [ann], [ann, bob], [bob], [bob]:
        matches.insert(0, ann.call("state")["match"])
        assert ann.refused("record", match=matches[0]) in ("no_such_match", "not_allowed")
        for client in enders:
            client.call("draw" if len(enders) == 2 else "resign")
        ann.call("rematch"), bob.call("rematch")
    server.restart()
    cat = server.hello()
    first = cat.call("history", name="ANN", limit=3)
    second = cat.call("history", name="ann", limit=2, before=first["next"])
    assert first["totals"] == second["totals"] == {"wins": 3, "losses": 1, "draws": 1}
    games = first["games"] + second["games"]
    assert [game["match"] for game in games] == matches and second["next"] is None
    assert [game["seat"] for game in games] == [1, 2, 1, 2, 1]
    assert cat.call("history", name="ann", game="tictactwo")["games"] == []


def test_a_record_gives_the_whole_game(server):
    ann, bob, room = server.pair(game="tictactoe", position=".../.X./... 2")
    ann.refused("move", move="1")
    play(bob, ann, "2 1 8 9")
    states = [message for message in ann.drain() if message["type"] == "state"]
    assert server.hello().call("record", match=states[0]["match"]).items() >= {
        "room": room, "game": "tictactoe", "players": ["ann", "bob"], "start": ".../.X./... 2",
        "moves": list("2189"), "positions": [state["position"] for state in states],
        "result": {"winner": 1, "reason": "line"}}.items()


def test_a_private_game_is_for_its_players_alone(server):
    ann, bob, _ = server.pair(game="tictactoe", private=True)
    match = ann.seen[-1]["match"]
    ann.call("register"), bob.call("resign"), bob.call("leave")
    server.restart()
    ann, stranger = server.hello("ann", token=ann.token), server.hello("bob")
    assert ann.call("record", match=match)["private"]
    assert [game["match"] for game in ann.call("history")["games"]] == [match]
    for request in "record", "review":
        assert stranger.refused(request, match=match) == "no_such_match"
    for name in "ann", "bob":
        history = stranger.call("history", name=name)
        assert history["games"] == [] and not any(history["totals"].values())
