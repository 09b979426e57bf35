#!/usr/bin/python3
"""Start-up time and memory with 1,000 games in play, as the archive of finished games grows."""
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BUILD, Server, User  # noqa: E402

SIZES, LIVE_GAMES, STARTS = (0, 100_000, 1_000_000), 1000, 9


def prepare(server: Server, size: int) -> None:
    server.stop()
    subprocess.run([BUILD / "tests/bench/fill_archive", server.data, str(size)], check=True)
    server.start()
    ann, bob = server.hello("ann"), server.hello("bob")
    for client, type, move in (ann, "create", None), (bob, "join", None), (ann, "move", "A5"):
        for room in range(LIVE_GAMES):
            client.send(type, room=str(room), move=move)
        client.skip()
    server.kill()


def forget_cached_pages(folder: Path) -> None:
    for path in folder.iterdir():
        with open(path) as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(server: Server) -> tuple[float, float]:
    """From starting the process, after kill -9 and with nothing cached, to its first welcome."""
    forget_cached_pages(server.data)
    started = time.perf_counter()
    server.start()
    client = server.hello()
    elapsed = time.perf_counter() - started
    assert client.call("list", status="playing")["total"] == LIVE_GAMES
    resident = server.resident_mib
    server.kill()
    return elapsed * 1000, resident


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        servers = [stack.enter_context(contextlib.closing(Server(User(Path(folder) / str(size)))))
                   for size in SIZES]
        for server, size in zip(servers, SIZES):
            prepare(server, size)
        # In alternation, so that a change in the machine's load falls on all sizes alike.
        rounds = [[measure(server) for server in servers] for _ in range(STARTS)]
        print(f"finished games  database MiB  start-up ms  resident MiB   (medians of {STARTS})")
        for size, server, samples in zip(SIZES, servers, zip(*rounds)):
            start_ms, resident = map(statistics.median, zip(*samples))
            disk = (server.data / "tictactwo.db").stat().st_size / 2**20
            print(f"{size:14,} {disk:13.1f} {start_ms:12.1f} {resident:13.1f}")


if __name__ == "__main__":
    main()
