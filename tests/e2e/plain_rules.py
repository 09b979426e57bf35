"""Every game's rules in plain Python, as an author might write them from docs/rules.md.

Run as a command, it answers `exam --rules`. The tests plant mistakes in a copy of this text, and
tests/bench/perft.py times its Reversi.
"""
import json
import sys

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
MARKS, OTHER = {"1": "X", "2": "O"}, {"1": "2", "2": "1"}


def read(text):
    rows, *fields = text.split()
    return [list(row) for row in rows.split("/")], *fields


def write(board, *fields):
    return " ".join(["/".join(map("".join, board)), *fields])


def put(board, mark, *cells):
    board = [row[:] for row in board]
    for row, column in cells:
        board[row][column] = mark
    return board


def square(row, column):
    return "abcdefghi"[column] + str(row + 1)


def three_by_three(top, left):
    return [(top + i // 3, left + i % 3) for i in range(9)]


def has_line(nine, marks):
    return any(nine[a] in marks and nine[b] in marks and nine[c] in marks for a, b, c in LINES)


def tictactoe(text):
    board, seat = read(text)
    if any(has_line(sum(board, []), mark) for mark in "XO"):
        return {}
    return {str(7 - 3 * r + c): write(put(board, MARKS[seat], (r, c)), OTHER[seat])
            for r, c in three_by_three(0, 0) if board[r][c] == "."}


def tictactwo(text, original=False):
    board, grid, seat, barred = read(text)
    top, left = divmod(int(grid) - 1, 3)
    cells, hands = three_by_three(top, left), {"1": "ABCD", "2": "abcd"}
    nine = [board[r][c] for r, c in cells]
    if any(has_line(nine, hand) for hand in hands.values()):
        return {}
    placed = {board[r][c]: (r, c) for r in range(5) for c in range(5)}
    opened = all(sum(piece in placed for piece in hand) >= 2 for hand in hands.values())
    moves = {}
    for piece in hands[seat]:
        if piece in placed and not (opened and (original or piece in nine)):
            continue
        lifted = put(board, ".", placed[piece]) if piece in placed else board
        for i, cell in enumerate(cells):
            if nine[i] == ".":
                moves[f"{piece}{i + 1}"] = write(put(lifted, piece, cell), grid, OTHER[seat], "-")
    for key, (down, right) in zip("12346789", DIRECTIONS):
        if opened and key != barred and 0 <= top + down <= 2 and 0 <= left + right <= 2:
            back = "-" if original else str(10 - int(key))
            moves[f"m{key}"] = write(board, str(int(grid) + 3 * down + right), OTHER[seat], back)
    return moves


FOURS = [[(r + i * down, c + i * right) for i in range(4)]
         for r in range(6) for c in range(7) for down, right in DIRECTIONS[4:]
         if r + 3 * down < 6 and 0 <= c + 3 * right < 7]


def connect4(text):
    board, seat = read(text)
    if any("".join([board[r][c] for r, c in four]) in ("XXXX", "OOOO") for four in FOURS):
        return {}
    landings = {c: r for r in range(6) for c in range(7) if board[r][c] == "."}
    return {str(c + 1): write(put(board, MARKS[seat], (r, c)), OTHER[seat])
            for c, r in landings.items()}


SMALL_BOARDS = [three_by_three(3 * r, 3 * c) for r, c in three_by_three(0, 0)]


def owner(board, small):
    """X or O for a small board that is won, # for one that is full, and otherwise a dot."""
    nine = [board[r][c] for r, c in SMALL_BOARDS[small]]
    return next((mark for mark in "XO" if has_line(nine, mark)), "." if "." in nine else "#")


def ultimate(text):
    board, seat, target = read(text)
    owners = [owner(board, small) for small in range(9)]
    if has_line(owners, "X") or has_line(owners, "O"):
        return {}
    moves = {}
    for small in range(9) if target == "-" else [int(target) - 1]:
        for place, (r, c) in enumerate(SMALL_BOARDS[small]):
            if owners[small] == "." and board[r][c] == ".":
                after = put(board, MARKS[seat], (r, c))
                state = owner(after, place) if place == small else owners[place]
                moves[square(r, c)] = write(after, OTHER[seat],
                                            str(place + 1) if state == "." else "-")
    return moves


def turned(board, seat, row, column):
    """The discs that one placed on this empty square would turn."""
    mine, theirs, discs = MARKS[seat], MARKS[OTHER[seat]], []
    for down, right in DIRECTIONS:
        r, c, run = row + down, column + right, []
        while 0 <= r < 8 and 0 <= c < 8 and board[r][c] == theirs:
            run.append((r, c))
            r, c = r + down, c + right
        if run and 0 <= r < 8 and 0 <= c < 8 and board[r][c] == mine:
            discs += run
    return discs


def placements(board, seat):
    return [(r, c) for r in range(8) for c in range(8)
            if board[r][c] == "." and turned(board, seat, r, c)]


def reversi_legal(board, seat):
    """Squares, or None for a pass."""
    return placements(board, seat) or ([None] if placements(board, OTHER[seat]) else [])


def reversi_play(board, seat, cell):
    return put(board, MARKS[seat], cell, *turned(board, seat, *cell)) if cell else board


def reversi(text):
    board, seat = read(text)
    return {square(*cell) if cell else "pass": write(reversi_play(board, seat, cell), OTHER[seat])
            for cell in reversi_legal(board, seat)}


RULES = {"tictactoe": tictactoe, "tictactwo": tictactwo, "connect4": connect4,
         "tictactwo-original": lambda text: tictactwo(text, original=True),
         "ultimate": ultimate, "reversi": reversi}

if __name__ == "__main__":
    for line in sys.stdin:
        question = json.loads(line)
        print(json.dumps(RULES[question["game"]](question["position"])), flush=True)
