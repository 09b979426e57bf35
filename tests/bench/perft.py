#!/usr/bin/env python3
"""Counts Reversi's games to a depth through the Python module, and through plain Python rules.

    tests/bench/perft.py [DEPTH]

Both sides run the same recursion, by turns, and the best of five rounds counts. The second count
takes the last ply from the number of legal moves, and does not play it.
"""
import importlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / os.environ.get("TICTACTWO_BUILD", "build") / "lib/tictactwo/python"),
                str(ROOT / "tests/e2e")]
tictactwo, plain = importlib.import_module("tictactwo"), importlib.import_module("plain_rules")


def through_module(position: Any, depth: int, bulk: bool) -> int:
    if depth == 0:
        return 1
    if bulk and depth == 1:
        return len(position.legal())
    total = 0
    for move in position.legal():
        total += through_module(position.play(move), depth - 1, bulk)
    return total


def through_plain(board: list[list[str]], seat: str, depth: int, bulk: bool) -> int:
    if depth == 0:
        return 1
    if bulk and depth == 1:
        return len(plain.reversi_legal(board, seat))
    total = 0
    for move in plain.reversi_legal(board, seat):
        total += through_plain(plain.reversi_play(board, seat, move), plain.OTHER[seat], depth - 1,
                               bulk)
    return total


def timed(count: Callable[..., int], *arguments: object) -> tuple[float, int]:
    started = time.process_time()
    leaves = count(*arguments)
    return time.process_time() - started, leaves


def main() -> None:
    depth = int(sys.argv[1]) if sys.argv[1:] else 7
    start = tictactwo.Position("reversi")
    board, seat = plain.read(str(start))
    print(f"Python {sys.version.split()[0]}, depth {depth}")
    for bulk in False, True:
        rounds = [(timed(through_module, start, depth, bulk),
                   timed(through_plain, board, seat, depth, bulk)) for _ in range(5)]
        fast, leaves = min(ours for ours, _ in rounds)
        slow, plain_leaves = min(theirs for _, theirs in rounds)
        assert leaves == plain_leaves
        print(f"last ply {'counted' if bulk else 'played '}: {leaves} games, module {fast:.4f} s, "
              f"plain {slow:.3f} s, {slow / fast:.0f} times as fast")


main()
