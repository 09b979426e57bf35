#!/usr/bin/env python3
"""A bot that speaks the protocol itself, and plays at random.

    python3 socket_bot.py HOST PORT NAME [GAME]

With a GAME it seeks one game and ends. With none it stays and plays what it is given, as in a
tournament. Put the token of a registered name in $TICTACTWO_TOKEN.
"""
import json
import os
import random
import socket
import sys
from typing import Any, Optional


def choose(turn: dict[str, Any]) -> str:
    legal: list[str] = turn["legal"]
    return random.choice(legal)


def play(host: str, port: str, name: str, game: Optional[str] = None) -> None:
    link = socket.create_connection((host, int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small writes can wait 40 ms

    def send(**message: object) -> None:
        link.sendall(json.dumps(message).encode() + b"\n")

    send(type="hello", name=name, token=os.environ.get("TICTACTWO_TOKEN"))
    for line in link.makefile("rb"):
        message = json.loads(line)
        if message["type"] == "welcome" and game:
            send(type="seek", game=game)
        elif message["type"] == "turn" and message["yours"]:
            send(type="move", move=choose(message),
                 room=message["room"], match=message["match"], ply=message["ply"])
        elif message["type"] == "state" and message["status"] == "over":
            print(message["players"], message["result"], flush=True)
            if game:
                return
        elif message["type"] == "rejected" and message["yours"]:
            print(message["message"], file=sys.stderr)
        elif message["type"] == "error":
            sys.exit(message["message"])
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    try:
        play(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"{sys.argv[1]}:{sys.argv[2]}: {error}")
