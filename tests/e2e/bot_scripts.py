"""Commands for `tictactwo bot` to run, sound and faulty, and ways to look at what it started."""
import os
import sys
from pathlib import Path

from harness import ROOT

EXAMPLES = ROOT / "client/examples"


def script(body, before=""):
    """A Python bot that runs `body` for each `turn`, where `move` is the first legal one."""
    return [sys.executable, "-Ic", f"import json, os, subprocess, sys, time\n{before}\n"
            "for line in sys.stdin:\n    turn = json.loads(line); move = turn['legal'][0]\n"
            f"    {body}"]


ANSWER = "print(move, flush=True)"
FIRST_LEGAL = script(ANSWER)


def start_bot(user, address, *flags, name="bot", command=FIRST_LEGAL, **options):
    """Returns once it has been welcomed."""
    bot = user.start("bot", address, "--name", name, "--game", "tictactoe", *flags,
                     *(["--", *command] if command else []), **options)
    bot.out.wait_for(f"Connected as {name}")
    return bot


def play_out(client, room=None):
    """Plays the first legal moves until a game is over, and returns its last state."""
    while True:
        message = client.next()
        assert message, client.seen[-5:]
        if room and message.get("room") != room:
            continue
        if message["type"] == "turn" and message["yours"]:
            client.send("move", room=message["room"], move=message["legal"][0])
        elif message["type"] == "state" and message["status"] == "over":
            return message


def processes_of(user):
    """The ids of the live processes that have this user's home."""
    found, home = [], f"HOME={user.home}".encode()
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            if home in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"):
                found.append(int(pid))
        except OSError:
            pass
    return found
