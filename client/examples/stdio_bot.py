#!/usr/bin/env python3
"""A bot that needs no network code. Start here, and improve `choose`.

    tictactwo bot SERVER --name NAME --vs easy -- python3 stdio_bot.py
"""
import json
import random
import sys
from typing import Any


def choose(turn: dict[str, Any]) -> str:
    """Takes the grid's middle square if it can, and otherwise any legal move."""
    legal: list[str] = turn["legal"]
    middle = [move for move in legal if move.endswith("5")]
    # Seeding by the turn makes `tictactwo simulate --seed` and `exam` repeatable.
    return random.Random(f"{turn['match']} {turn['ply']}").choice(middle or legal)


for line in sys.stdin:
    # Only moves go to standard output. For debug text, use print(..., file=sys.stderr).
    print(choose(json.loads(line)), flush=True)
