"""Whatever a client has seen is still true after the server dies."""
import contextlib
import random
import resource
import select
import signal
import subprocess
import threading

import pytest

from harness import PATIENCE

GAMES = 20


class Club:
    """Two players who keep many games going, and remember all that they are told."""

    def __init__(self, server, seed):
        self.server, self.random = server, random.Random(seed)
        self.tokens = {"ann": None, "bob": None}
        self.states = {}  # the latest of each match
        self.moves = {}  # by match and ply
        self.lock = threading.Lock()
        self.moved = threading.Semaphore(0)
        self.failures = []
        self.connect()
        for client in self.clients:
            client.call("register")

    def connect(self):
        self.clients = [self.server.hello(name, token=token) for name, token in self.tokens.items()]
        self.tokens = {client.name: client.token for client in self.clients}

    def note(self, state):
        with self.lock:
            key = state["match"], state["ply"]
            assert self.moves.setdefault(key, state["last"]) == state["last"]
            known = self.states.setdefault(state["match"], state)
            if not known["result"] and state["ply"] >= known["ply"]:
                self.states[state["match"]] = state

    def answer(self, client):
        """Plays as fast as it can until the server is gone."""
        try:
            for _ in range(GAMES - len(client.seen[0]["rooms"])):
                client.send("seek", game=self.random.choice(["tictactwo", "tictactoe"]))
            while message := client.next():
                assert message["type"] not in ("error", "rejected"), message
                if message["type"] == "state" and message["status"] != "waiting":
                    self.note(message)
                    if message["result"]:
                        client.send("seek", game=message["game"])
                elif message["type"] == "turn" and message["yours"]:
                    client.send("move", room=message["room"], ply=message["ply"],
                                move=self.random.choice(message["legal"]))
                    self.moved.release()
        except ConnectionError:
            pass
        except AssertionError as failure:
            self.failures.append(failure)

    @contextlib.contextmanager
    def playing(self):
        threads = [threading.Thread(target=self.answer, args=(client,), daemon=True)
                   for client in self.clients]
        for thread in threads:
            thread.start()
        yield
        for thread in threads:
            thread.join()
        assert self.failures == []

    def check_nothing_is_lost(self):
        self.connect()
        ann = self.clients[0]
        for match, seen in self.states.items():
            now = ann.request("record", match=match)
            if now["type"] == "error":
                assert not seen["result"], f"the result of match {match} is lost"
                now = ann.call("details", room=seen["room"])
            elif seen["result"]:
                assert (now["result"], len(now["moves"])) == (seen["result"], seen["ply"])
            assert now["match"] == match and len(now["moves"]) >= seen["ply"]
            for ply, move in enumerate(now["moves"], 1):
                assert self.moves.setdefault((match, ply), move) == move


def test_kill_9_at_random_moments_loses_nothing(server):
    seed = random.randrange(1 << 32)
    print("seed", seed)
    club, moments = Club(server, seed), random.Random(seed)
    for _ in range(8):
        club.moved = threading.Semaphore(0)
        with club.playing():
            for _ in range(moments.randrange(20, 150)):
                assert club.moved.acquire(timeout=PATIENCE), club.failures
            select.select([], [], [], moments.random() / 200)  # not in step with the traffic
            server.kill()
        server.start()
        club.check_nothing_is_lost()
    assert any(state["result"] for state in club.states.values())
    assert not all(state["result"] for state in club.states.values())


def play_until_it_stops(server, club, cause):
    with club.playing():
        result = server.process.wait()
    assert result.returncode == 1 and cause in result.stderr and club.states


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", disk],
                      capture_output=True).returncode:
        pytest.skip("only root can mount a small disk; the file-size test stands in")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_stops_the_server_before_anything_is_announced(small_disk, new_server):
    server = new_server(data=small_disk / "data")
    club = Club(server, 1)
    play_until_it_stops(server, club, "full")
    subprocess.run(["mount", "-o", "remount,size=32m", small_disk], check=True)
    server.start()
    club.check_nothing_is_lost()


def test_a_file_size_limit_stops_it_in_the_same_way(server):
    club = Club(server, 2)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    play_until_it_stops(server, club, str(server.data))
    server.start()
    club.check_nothing_is_lost()


def test_a_timely_move_beats_its_deadline_in_a_frozen_server(server):
    ann, bob, _ = server.pair(clock={"initial_ms": 1500, "increment_ms": 0})
    server.process.signal(signal.SIGSTOP)
    ann.send("move", move="A5")
    assert select.select([bob.socket], [], [], 2)[0] == []
    server.process.signal(signal.SIGCONT)
    assert bob.wait_for("state").items() >= {"ply": 1, "status": "playing"}.items()
    assert ann.wait_for("state", status="over")["result"] == {"winner": 1, "reason": "timeout"}
