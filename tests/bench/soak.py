#!/usr/bin/python3
"""Memory and descriptors over 100,000 games among ever new guests, and then a clean shutdown.

With TICTACTWO_BUILD=build-checked the shutdown also shows that nothing has leaked.
"""
import contextlib
import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import Client, Server, User  # noqa: E402

GAMES, GAMES_A_VISIT = 100_000, 50


def visit(server: Server, number: int) -> None:
    """Two guests and a spectator come, see their games through, and go without leaving."""
    ann, bob, cat = clients = [Client(server.port) for _ in range(3)]
    for client in clients:
        client.hello()
    script = [(ann, "create", None), (bob, "join", None), (cat, "watch", None)]
    script += zip([ann, bob] * 3, ["move"] * 5, "A1 a4 B2 b5 C3".split())
    for client, type, move in script:
        client.send_bytes("".join(
            json.dumps({"type": type, "room": f"{number}-{i}", "move": move}) + "\n"
            for i in range(GAMES_A_VISIT)).encode())
        client.skip()
    assert ann.call("history", limit=1)["totals"]["wins"] == GAMES_A_VISIT
    for client in clients:
        client.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(Server(User(Path(folder) / "home"))) as server:
            print("  games  resident MiB  descriptors")
            for played in range(GAMES_A_VISIT, GAMES + 1, GAMES_A_VISIT):
                visit(server, played)
                if played % (GAMES // 10) == 0:
                    with contextlib.closing(Client(server.port)) as client:
                        client.call("ping")  # the server has seen the others go
                        descriptors = len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))
                    print(f"{played:7,} {server.resident_mib:13.1f} {descriptors:12}", flush=True)
    print("The server ended cleanly.")


if __name__ == "__main__":
    main()
