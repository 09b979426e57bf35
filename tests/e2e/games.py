"""A short whole game of each of the larger games, for the tests of the displays."""

WHOLE_GAMES = {
    "connect4": ("4 5 4 5 4 5 4", "four in a row"),
    "ultimate": ("c3 i9 g9 b8 e5 f6 g7 a1 c1 i3 h7 e2 e6 d7 c2 g4 i7 h2 e4",
                 "three small boards in a row"),
    "reversi": ("e6 f4 e3 f6 g5 d6 e7 f5 c5", "more discs"),
    "tictactwo-original": ("A1 a4 B2 b5 m6 m4 C3", "three in a row"),
}

# After these moves of Reversi, the first player cannot place a disc.
BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1".split()
