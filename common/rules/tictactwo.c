/* Tic-Tac-Two. A move holds its piece (0-3 for A-D, 4-7 for a-d, or SLIDE) in the high four bits
 * and its digit in the low four. */
#include <string.h>

#include "common/rules/lines.h"
#include "common/rules/notation.h"

enum { SIDE = 5, PIECES = 4, SLIDE = 2 * PIECES, MIDDLE = 5 };

static const char letters[] = "ABCDabcdm";

/* By phone digit: how many cells a square lies past the grid's top left one. The grid's own places
 * are numbered the same way, so this is also the top left cell of each. */
static const uint8_t offset[10] = {0, 0, 1, 2, 5, 6, 7, 10, 11, 12};

static Move make_move(int piece, int digit) { return (Move)(piece << 4 | digit); }

static int cell_of(const Position *position, int digit) {
    return offset[position->grid] + offset[digit];
}

/* Between board cells and the grid's nine squares. */
static unsigned squares_of(uint32_t cells, int grid) {
    cells >>= offset[grid];
    return (cells & 07) | (cells >> 2 & 070) | (cells >> 4 & 0700);
}

static uint32_t cells_of(unsigned squares, int grid) {
    return ((squares & 07) | (squares & 070) << 2 | (squares & 0700) << 4) << offset[grid];
}

static unsigned empty_squares(const Position *position) {
    return squares_of(~(position->cells[0] | position->cells[1]), position->grid);
}

static bool opening_is_over(const Position *position) {
    return (position->cells[0] & (position->cells[0] - 1)) &&
           (position->cells[1] & (position->cells[1] - 1));
}

static bool stays_on_board(int grid, int digit) {
    int row = (grid - 1) / 3 + (digit - 1) / 3 - 1, column = (grid - 1) % 3 + (digit - 1) % 3 - 1;
    return row >= 0 && row < 3 && column >= 0 && column < 3;
}

static Refusal check_slide(const Position *position, int digit) {
    if (digit == MIDDLE) return REFUSAL_BAD_MOVE;
    if (!opening_is_over(position)) return REFUSAL_TOO_EARLY;
    if (!stays_on_board(position->grid, digit)) return REFUSAL_OFF_BOARD;
    return digit == position->barred ? REFUSAL_SLIDE_BACK : REFUSAL_NONE;
}

static Refusal check_piece(const Position *position, int piece) {
    if (piece / PIECES != position->seat - 1) return REFUSAL_NOT_YOUR_PIECE;
    if (!position->pieces[piece]) return REFUSAL_NONE;
    if (!opening_is_over(position)) return REFUSAL_TOO_EARLY;
    bool inside = cells_of(0777, position->grid) >> (position->pieces[piece] - 1) & 1;
    return inside ? REFUSAL_NONE : REFUSAL_OUTSIDE_GRID;
}

static unsigned line_of(const Position *position, int seat) {
    return lines_complete(squares_of(position->cells[seat - 1], position->grid));
}

/* When a slide shows a line for both, the seat that made it wins. */
static Outcome judge(const Position *position) {
    int mover = seat_other(position->seat);
    if (line_of(position, mover)) return (Outcome)mover;
    return line_of(position, position->seat) ? (Outcome)position->seat : OUTCOME_OPEN;
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    if (position->outcome) return 0;
    int count = 0, first = (position->seat - 1) * PIECES;
    unsigned empty = empty_squares(position);
    for (int piece = first; piece < first + PIECES; piece++) {
        if (check_piece(position, piece)) continue;
        for (unsigned rest = empty; rest; rest &= rest - 1)
            moves[count++] = make_move(piece, __builtin_ctz(rest) + 1);
    }
    for (int digit = 1; digit <= 9; digit++)
        if (!check_slide(position, digit)) moves[count++] = make_move(SLIDE, digit);
    return count;
}

static void play(Position *position, Move move) {
    int piece = move >> 4, digit = move & 15;
    if (piece == SLIDE) {
        position->grid += digit - MIDDLE;
        position->barred = 10 - digit;
    } else {
        int from = position->pieces[piece], to = cell_of(position, digit);
        position->cells[position->seat - 1] ^= (1u << from >> 1) | 1u << to;
        position->pieces[piece] = to + 1;
        position->barred = 0;
    }
    position->seat = seat_other(position->seat);
    position->outcome = judge(position);
}

static Refusal read_move(const Position *position, const char *text, Move *move) {
    char symbols[2];
    *move = 0;
    if (!notation_read_symbols(text, symbols, 2)) return REFUSAL_BAD_MOVE;
    const char *letter = strchr(letters, symbols[0] == 'M' ? 'm' : symbols[0]);
    int digit = symbols[1] - '0';
    if (!letter || digit < 1 || digit > 9) return REFUSAL_BAD_MOVE;
    int piece = (int)(letter - letters);
    *move = make_move(piece, digit);
    if (piece == SLIDE) return check_slide(position, digit);
    Refusal refusal = check_piece(position, piece);
    if (refusal) return refusal;
    return empty_squares(position) >> (digit - 1) & 1 ? REFUSAL_NONE : REFUSAL_OCCUPIED;
}

static void write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    text[0] = letters[move >> 4];
    text[1] = (char)('0' + (move & 15));
    text[2] = '\0';
}

static bool read_pieces(const char *cells, Position *position, Fault *fault) {
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        if (cells[cell] == '.') continue;
        const char *letter = memchr(letters, cells[cell], SLIDE);
        if (!letter)
            return FAIL(fault, "row %d has a cell that is not A-D, a-d or a dot", cell / SIDE + 1);
        int piece = (int)(letter - letters);
        if (position->pieces[piece]) return FAIL(fault, "piece %c is on the board twice", *letter);
        position->pieces[piece] = cell + 1;
        position->cells[piece / PIECES] |= 1u << cell;
    }
    return true;
}

/* The first four plies can only be placements in turn. Any other early position could leave a seat
 * with no move at all. */
static bool check_opening(const Position *position, Fault *fault) {
    int first = __builtin_popcount(position->cells[0]);
    int second = __builtin_popcount(position->cells[1]);
    if (first - second != position->seat - 1)
        return FAIL(fault,
                    "with %d and %d pieces placed it cannot be seat %d's move: the first two "
                    "pieces each are placed in turn",
                    first, second, position->seat);
    if (position->grid != MIDDLE || position->barred ||
        ((position->cells[0] | position->cells[1]) & ~cells_of(0777, MIDDLE)))
        return FAIL(fault, "until both seats have placed two pieces the grid is in the middle, "
                           "with every piece inside it and no slide barred");
    return true;
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    char cells[SIDE * SIDE], fields[3];
    *position = (Position){0};
    if (!notation_read_position(text, SIDE, cells, 3, fields,
                                "the grid's place, the seat to move and the barred slide or -, "
                                "with blanks between them",
                                fault) ||
        !read_pieces(cells, position, fault) || !notation_read_seat(fields[1], position, fault))
        return false;
    if (fields[0] < '1' || fields[0] > '9') return FAIL(fault, "the grid's place must be 1-9");
    position->grid = fields[0] - '0';
    if (fields[2] != '-') {
        int digit = fields[2] - '0';
        if (digit < 1 || digit > 9 || digit == MIDDLE)
            return FAIL(fault, "the barred slide must be 1-4, 6-9 or -");
        if (!stays_on_board(position->grid, digit))
            return FAIL(fault, "slide %d cannot be barred: the grid cannot have come from there",
                        digit);
        position->barred = digit;
    }
    position->outcome = judge(position);
    return position->outcome || opening_is_over(position) || check_opening(position, fault);
}

static void picture(const Position *position, Picture *out) {
    *out = (Picture){.rows = {".....", ".....", ".....", ".....", "....."},
                     .may_slide = opening_is_over(position)};
    int held[2] = {0};
    for (int piece = 0; piece < 2 * PIECES; piece++) {
        int cell = position->pieces[piece] - 1, side = piece / PIECES;
        if (cell < 0)
            out->hands[side][held[side]++] = letters[piece];
        else
            out->rows[cell / SIDE][cell % SIDE] = letters[piece];
    }
    for (int digit = 1; digit <= 9; digit++) out->squares[digit - 1] = cell_of(position, digit);
    if (position->outcome)
        out->line = cells_of(line_of(position, position->outcome), position->grid);
}

static void write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    Picture board;
    picture(position, &board);
    char fields[] = {'0' + position->grid, '0' + position->seat,
                     position->barred ? '0' + position->barred : '-', '\0'};
    notation_write_position(&board, SIDE, fields, text);
}

const Game game_tictactwo = {
    .name = "tictactwo",
    .title = "Tic-Tac-Two",
    .move_help = "That is not a move: give a piece's letter and a square from 1 to 9, or m and a "
                 "direction (not 5).",
    .side = SIDE,
    .has_grid = true,
    .move_limit = 100,
    .start = {.grid = MIDDLE, .seat = 1},
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .picture = picture,
};
