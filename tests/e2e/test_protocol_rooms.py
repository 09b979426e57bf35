"""Making, finding, entering and leaving rooms."""
from harness import play

CLOCK = {"initial_ms": 600000, "increment_ms": 1000}


def test_create_join_and_watch(server):
    ann, bob, cat = (server.hello(name) for name in ("ann", "bob", "cat"))
    assert ann.call("create", room="Den-1", seat=2)["seat"] == 2
    waiting = ann.next()
    assert waiting["room"] == "Den-1"
    assert (waiting["status"], waiting["players"]) == ("waiting", [None, "ann"])
    assert (waiting["game"], waiting["clock_ms"]) == ("tictactwo", None)
    assert ann.refused("move", move="a1") == "not_playing"
    assert bob.refused("create", room="DEN-1") == "room_exists"
    assert bob.refused("join", room="den-2") == "no_such_room"
    assert ann.call("join", room="den-1")["seat"] == 2
    assert bob.call("join", room="den-1")["seat"] == 1
    assert cat.refused("join", room="den-1") == "room_full"
    assert cat.call("watch", room="den-1")["seat"] == 0
    for client in ann, bob, cat:
        assert client.wait_for("state", status="playing")["players"] == ["bob", "ann"]
    for request in "move", "resign", "draw", "rematch", "chat":
        assert cat.refused(request, room="den-1", move="A1", text="hi") == "not_seated"


def test_unfit_fields_are_refused_with_their_name(server):
    client = server.hello()
    for field, values in {
        "room": ["", "a b", "é", "x" * 33, ["a"]], "seat": [0, 3, "one", 1.5, 2**32 + 1],
        "move_limit": [0, 1001, 2**32 + 5], "opponent": ["genius", 1], "private": ["yes"],
        "clock": [5, {}, {"initial_ms": 0}, {"initial_ms": 2**62},
                  {"initial_ms": 1000, "increment_ms": -1}],
    }.items():
        for value in values:
            reply = client.request("create", **{field: value})
            assert reply.get("code") == "bad_request", (field, value)
            named = field
            if field == "clock" and isinstance(value, dict) and value:
                named = list(value)[-1]
            start = "A room's code" if field == "room" and isinstance(value, str) else f'"{named}" '
            assert reply["message"].startswith(start), (field, value)
    assert client.refused("create", game="chess") == "unknown_game"
    assert client.refused("seek", game="chess") == "unknown_game"
    assert client.call("list")["total"] == 0


def test_a_game_can_start_from_a_position(server):
    start = "...../..A../..Dc./..b../..... 1 2 9"
    ann, bob, _ = server.pair(position=start)
    assert bob.seen[-1].items() >= {"yours": True, "position": start, "ply": 0}.items()
    assert bob.refused("move", move="m9") == "slide_back"
    causes = set()
    for position in "XXX/OO./... 2", "X../... 1", "Z../.../... 1", "XX./.../... 1", start:
        reply = ann.request("create", game="tictactoe", position=position)
        assert reply["code"] == "bad_position"
        causes.add(reply["message"])
    assert len(causes) >= 4


def test_seekers_meet_the_oldest_match(server):
    ann, bob, cat, dan = (server.hello() for _ in range(4))
    invited = dan.call("create")["room"]
    older, newer = (ann.call("seek")["room"] for _ in range(2))
    timed, small = bob.call("seek", clock=CLOCK)["room"], bob.call("seek", game="tictactoe")["room"]
    assert len({invited, older, newer, timed, small}) == 5
    assert [cat.call("seek")["room"] for _ in range(2)] == [older, newer]
    assert cat.call("seek", clock=CLOCK | {"increment_ms": 0})["room"] != timed
    assert cat.call("seek", clock=CLOCK)["room"] == timed
    assert cat.call("seek", game="tictactoe")["room"] == small


def test_the_list_is_paged_and_leaves_out_private_rooms(server):
    ann, bob, hidden = server.pair(private=True)
    rooms = [ann.call("create", game="tictactoe" if i % 2 else "tictactwo")["room"]
             for i in range(7)]
    bob.call("join", room=rooms[1])
    first = bob.call("list", limit=3)
    assert first["total"] == 7
    ann.call("leave", room=rooms[2])  # the cursor's own room goes away
    second = bob.call("list", limit=4, after=first["next"])
    assert [room["room"] for room in first["rooms"] + second["rooms"]] == rooms
    assert second["next"] is None
    assert [room["room"] for room in bob.call("list", status="playing")["rooms"]] == [rooms[1]]
    assert bob.call("list", game="tictactoe")["total"] == 3
    assert server.hello().call("watch", room=hidden)["seat"] == 0


def test_a_bot_that_seeks_ahead_still_moves_without_naming_the_room(server):
    ann, _, room = server.pair(game="tictactoe")
    ann.call("seek")
    ann.call("move", move="5")
    assert ann.call("state", room=room)["last"] == "5"
    assert ann.refused("leave") == "bad_request"


def test_a_null_character_is_refused_in_plain_words(server):
    ann = server.hello()
    ann.send("create", room="a\0")
    assert "cannot hold" in ann.wait_for("error", code="bad_json")["message"]


def test_room_may_be_left_out_unless_several_games_are_unfinished(server):
    assert server.hello().refused("move", move="5") == "not_seated"
    ann, bob, first = server.pair(game="tictactoe")
    second = ann.call("create", game="tictactoe")["room"]
    bob.call("join", room=second)
    assert ann.refused("move", move="5") == "bad_request"
    bob.call("resign", room=second)
    ann.call("move", move="5")
    assert ann.call("state").items() >= {"room": first, "last": "5"}.items()


def test_leaving_resigns_and_an_empty_room_goes_away(server):
    ann, bob, room = server.pair()
    ann.call("leave")
    assert bob.wait_for("state")["result"] == {"winner": 2, "reason": "resigned"}
    assert bob.refused("rematch") == "not_allowed"
    bob.call("leave")
    assert bob.refused("watch", room=room) == "no_such_room"
    bob.call("create", room=room)
    ann.call("watch", room=room)
    bob.call("leave")
    ann.wait_for("closed", room=room)


def test_one_connection_plays_200_games_at_once(server):
    ann, bob = server.hello("ann"), server.hello("bob")
    firsts = "A1 A2 A3 A4 A5 A6 A7 A8 A9".split()
    games = {f"R{i}": [firsts[i % 9], "abcd"[i % 4] + str((i % 9 + 1 + i // 36) % 9 + 1)]
             for i in range(200)}
    for room in games:
        ann.send("create", room=room)
    ann.drain()
    for room in games:
        bob.send("join", room=room)
    bob.drain()
    for ply, client in enumerate((ann, bob)):
        for room, moves in reversed(games.items()):
            client.send("move", room=room, move=moves[ply])
        client.drain()
    ann.drain()
    for client in ann, bob:
        moves, turns = {room: [] for room in games}, {room: [] for room in games}
        for message in client.seen:
            if message["type"] == "state" and message["last"]:
                moves[message["room"]].append(message["last"])
            if message["type"] == "turn":
                turns[message["room"]].append(message["ply"])
        assert moves == games
        assert turns == {room: [0, 1, 2] for room in games}


def test_sixty_players_share_one_address(server):
    pairs = [server.pair((None, None), game="tictactoe") for _ in range(30)]
    for first, second, _ in pairs:
        play(first, second, "1 4 2 5 3")
        second.call("register")
    assert len({client.name for pair in pairs for client in pair[:2]}) == 60
