#!/usr/bin/env python3
"""A bot that plays every game. Make it stronger by changing `choose`."""
import json
import random
import sys

from tictactwo import Position  # is there whenever `tictactwo` starts this program


def choose(position: Position) -> str:
    """Wins at once if it can, and otherwise plays at random."""
    moves = position.legal()
    winning = [move for move in moves if position.play(move).winner == position.seat]
    return random.choice(winning or moves)


for line in sys.stdin:
    turn = json.loads(line)
    if turn["type"] == "turn":
        # Only moves go to standard output. For debug text, use print(..., file=sys.stderr).
        print(choose(Position(turn["game"], turn["position"])), flush=True)
