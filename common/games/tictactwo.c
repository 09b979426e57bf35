/* Tic-Tac-Two, by the default rules and by the original ones. A position knows which it is under,
 * so the two games differ only in how they read one. */
#include "common/games/tictactwo.h"

#include <string.h>

#include "common/games/lines.h"
#include "common/rules/notation.h"

typedef TictactwoBoard Board;

enum { SIDE = 5, PIECES = 4, SLIDE = 2 * PIECES, MIDDLE = 5 };
static const char letters[] = "ABCDabcdm";

enum { LINE = REASON_OF_GAME, BOTH_LINES };
static const Ending endings[] = {{"line", "three in a row"}, {0}};
static const Ending original_endings[] = {
    {"line", "three in a row"}, {"both_lines", "the slide shows a line for both players"}, {0}};

/* By phone digit: how many cells a square lies past the grid's top left one. The grid's own places
 * are numbered the same way, so this is also the top left cell of each. */
static const uint8_t offset[10] = {0, 0, 1, 2, 5, 6, 7, 10, 11, 12};

static const SceneButton slides[] = {
    {"m1", "slide the grid up and left", -1, -1}, {"m2", "slide the grid up", 0, -1},
    {"m3", "slide the grid up and right", 1, -1}, {"m4", "slide the grid left", -1, 0},
    {"m6", "slide the grid right", 1, 0},         {"m7", "slide the grid down and left", -1, 1},
    {"m8", "slide the grid down", 0, 1},          {"m9", "slide the grid down and right", 1, 1},
};

static const SceneButton *slide_of(int digit) { return &slides[digit - 1 - (digit > MIDDLE)]; }

static Move make_move(int piece, int digit) { return (Move)(piece << 4 | digit); }

static int cell_of(const Board *board, int digit) { return offset[board->grid] + offset[digit]; }

/* Between board cells and the grid's nine squares. */
static unsigned squares_of(uint32_t cells, int grid) {
    cells >>= offset[grid];
    return (cells & 07) | (cells >> 2 & 070) | (cells >> 4 & 0700);
}
static uint32_t cells_under(int grid) { return 016347u << offset[grid]; }

static unsigned empty_squares(const Board *board) {
    return squares_of(~(board->cells[0] | board->cells[1]), board->grid);
}

static bool opening_is_over(const Board *board) {
    return (board->cells[0] & (board->cells[0] - 1)) && (board->cells[1] & (board->cells[1] - 1));
}

/* The digits of the slides that stay on the board, as bits from 0, by the grid's place. */
static const uint16_t slides_from[10] = {0, 0640, 0750, 0310, 0646, 0757, 0313, 046, 057, 013};

static bool stays_on_board(int grid, int digit) { return slides_from[grid] >> (digit - 1) & 1; }

static bool is_frozen(const Board *board, int piece) {
    return !board->original && !(cells_under(board->grid) >> (board->pieces[piece] - 1) & 1);
}

/* When a slide shows a line for both, the seat that made it wins, or by the original rules draws.
 */
static Result judge(const Position *position) {
    const Board *board = tictactwo_board(position);
    int next = position->seat, last = seat_other(next);
    bool next_has_line = lines_any(squares_of(board->cells[next - 1], board->grid));
    if (lines_any(squares_of(board->cells[last - 1], board->grid)))
        return next_has_line && board->original ? (Result){0, BOTH_LINES} : (Result){last, LINE};
    return next_has_line ? (Result){next, LINE} : (Result){0};
}

static int add_moves(Move *moves, int count, int piece, unsigned digits) {
    for (; digits; digits &= digits - 1)
        moves[count++] = make_move(piece, __builtin_ctz(digits) + 1);
    return count;
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    if (position->result.reason) return 0;
    const Board *board = tictactwo_board(position);
    int count = 0, first = (position->seat - 1) * PIECES;
    bool may_move = opening_is_over(board);
    for (int piece = first; piece < first + PIECES; piece++)
        if (!board->pieces[piece] || (may_move && !is_frozen(board, piece)))
            count = add_moves(moves, count, piece, empty_squares(board));
    if (!may_move) return count;
    return add_moves(moves, count, SLIDE, slides_from[board->grid] & ~(1u << board->barred >> 1));
}

static void play(Position *position, Move move) {
    Board *board = tictactwo_board(position);
    int piece = move >> 4, digit = move & 15;
    if (piece == SLIDE) {
        board->grid += digit - MIDDLE;
        board->barred = board->original ? 0 : 10 - digit;
    } else {
        int from = board->pieces[piece], to = cell_of(board, digit);
        board->cells[position->seat - 1] ^= (1u << from >> 1) | 1u << to;
        board->pieces[piece] = to + 1;
        board->barred = 0;
    }
    position->seat = seat_other(position->seat);
    position->result = judge(position);
}

/* Moves as text */

static const char *check_slide(const Board *board, int digit, Fault *why) {
    if (digit == MIDDLE)
        return REFUSE(why, REFUSAL_BAD_MOVE,
                      "m5 is not a move: a slide takes a direction, 1-9 except 5.");
    if (!opening_is_over(board))
        return REFUSE(why, "too_early",
                      "Too early to slide the grid: both players must first place two pieces.");
    if (!stays_on_board(board->grid, digit))
        return REFUSE(why, "off_board", "You cannot %s: it would go off the board.",
                      slide_of(digit)->title);
    if (digit == board->barred)
        return REFUSE(why, "slide_back",
                      "You cannot %s: that is straight back to where it just was.",
                      slide_of(digit)->title);
    return NULL;
}

static const char *check_piece(const Position *position, int piece, int digit, Fault *why) {
    const Board *board = tictactwo_board(position);
    char letter = letters[piece];
    if (piece / PIECES != position->seat - 1)
        return REFUSE(why, "not_your_piece", "%c is not your piece: yours are %s.", letter,
                      position->seat == 1 ? "A B C D" : "a b c d");
    if (board->pieces[piece] && !opening_is_over(board))
        return REFUSE(why, "too_early",
                      "Too early to move piece %c: both players must first place two pieces.",
                      letter);
    if (board->pieces[piece] && is_frozen(board, piece))
        return REFUSE(why, "outside_grid", "Piece %c is outside the grid, so it cannot move.",
                      letter);
    if (empty_squares(board) >> (digit - 1) & 1) return NULL;
    const uint8_t *holder = memchr(board->pieces, cell_of(board, digit) + 1, 2 * PIECES);
    return REFUSE(why, "occupied", "Square %d is occupied by %c: choose an empty one.", digit,
                  letters[holder - board->pieces]);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    char symbols[2];
    const char *letter = NULL;
    *move = 0;
    if (notation_read_symbols(text, symbols, 2) && symbols[1] >= '1' && symbols[1] <= '9')
        letter = strchr(letters, symbols[0] == 'M' ? 'm' : symbols[0]);
    if (!letter)
        return REFUSE(why, REFUSAL_BAD_MOVE,
                      "That is not a move: give a piece (%s) and a square from 1 to 9, or m and a "
                      "direction (not 5).",
                      position->seat == 1 ? "A-D" : "a-d");
    int piece = (int)(letter - letters), digit = symbols[1] - '0';
    *move = make_move(piece, digit);
    return piece == SLIDE ? check_slide(tictactwo_board(position), digit, why)
                          : check_piece(position, piece, digit, why);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    text[0] = letters[move >> 4];
    text[1] = (char)('0' + (move & 15));
    text[2] = '\0';
    return text + 2;
}

/* Positions as text */

static bool read_pieces(const char *cells, Board *board, Fault *fault) {
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        if (cells[cell] == '.') continue;
        const char *letter = memchr(letters, cells[cell], SLIDE);
        if (!letter)
            return FAIL(fault, "row %d has a cell that is not A-D, a-d or a dot", cell / SIDE + 1);
        int piece = (int)(letter - letters);
        if (board->pieces[piece]) return FAIL(fault, "piece %c is on the board twice", *letter);
        board->pieces[piece] = cell + 1;
        board->cells[piece / PIECES] |= 1u << cell;
    }
    return true;
}

/* The first four plies can only be placements in turn. Any other early position could leave a seat
 * with no move at all. */
static bool check_opening(const Board *board, int seat, Fault *fault) {
    int first = __builtin_popcount(board->cells[0]), second = __builtin_popcount(board->cells[1]);
    if (first - second != seat - 1)
        return FAIL(fault,
                    "with %d and %d pieces placed it cannot be seat %d's move: the first two "
                    "pieces each are placed in turn",
                    first, second, seat);
    if (board->grid != MIDDLE || board->barred ||
        ((board->cells[0] | board->cells[1]) & ~cells_under(MIDDLE)))
        return FAIL(fault, "until both seats have placed two pieces the grid is in the middle, "
                           "with every piece inside it and no slide barred");
    return true;
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    Board *board = tictactwo_board(position);
    char cells[SIDE * SIDE], fields[3];
    if (!notation_read_position(text, SIDE, SIDE, cells, 3, fields,
                                "the grid's place, the seat to move and the barred slide or -, "
                                "with blanks between them",
                                fault) ||
        !read_pieces(cells, board, fault) || !notation_read_seat(fields[1], position, fault))
        return false;
    if (fields[0] < '1' || fields[0] > '9') return FAIL(fault, "the grid's place must be 1-9");
    board->grid = fields[0] - '0';
    if (fields[2] != '-') {
        if (board->original)
            return FAIL(fault, "the original rules bar no slide, so the last part must be -");
        int digit = fields[2] - '0';
        if (digit < 1 || digit > 9 || digit == MIDDLE)
            return FAIL(fault, "the barred slide must be 1-4, 6-9 or -");
        if (!stays_on_board(board->grid, digit))
            return FAIL(fault, "slide %d cannot be barred: the grid cannot have come from there",
                        digit);
        board->barred = digit;
    }
    position->result = judge(position);
    return position->result.reason || opening_is_over(board) ||
           check_opening(board, position->seat, fault);
}

static bool read_original_position(const char *text, Position *position, Fault *fault) {
    tictactwo_board(position)->original = true;
    return read_position(text, position, fault);
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    const Board *board = tictactwo_board(position);
    char cells[1 + SIDE * SIDE]; /* the first takes the pieces in hand */
    memset(cells, '.', sizeof cells);
    for (int piece = 0; piece < 2 * PIECES; piece++) cells[board->pieces[piece]] = letters[piece];
    char fields[] = {'0' + board->grid, '0' + position->seat,
                     board->barred ? '0' + board->barred : '-', '\0'};
    return notation_write_position(cells + 1, SIDE, SIDE, fields, text);
}

/* The scene */

#define WORDS(prompt, advice)                                                                      \
    {                                                                                              \
        prompt, advice, "square", "outside the grid",                                              \
            "Your hand is empty: pick a piece to move, or slide the grid.", "Grid squares",        \
            "Slide the grid"                                                                       \
    }
#define PLACE(pieces) ", give a piece (" pieces ") and a square (1-9)"
#define OR_SLIDE(pieces) ", give piece (" pieces ") and square, or m and direction (1-9 except 5)"

/* Until sliding is allowed, not even the letter m appears in the prompt. */
static const SceneWords *words_for(const Board *board, int seat) {
    static const char place[] = "Place a piece on an empty square of the grid.",
                      any[] = "You can place a piece, move a piece or slide the grid.",
                      move[] = "You can move a piece or slide the grid.";
    static const SceneWords words[2][3] = {
        {WORDS(PLACE("A-D"), place), WORDS(OR_SLIDE("A-D"), any), WORDS(OR_SLIDE("A-D"), move)},
        {WORDS(PLACE("a-d"), place), WORDS(OR_SLIDE("a-d"), any), WORDS(OR_SLIDE("a-d"), move)}};
    bool all_placed = __builtin_popcount(board->cells[seat - 1]) == PIECES;
    return &words[seat - 1][opening_is_over(board) + all_placed];
}

static void add_grid(Scene *scene, FrameKind kind, int grid) {
    scene_add_frame(scene, kind, (grid - 1) / 3, (grid - 1) % 3, 3, 3);
}

static void scene(const Position *position, Move last, Scene *out) {
    const Board *board = tictactwo_board(position);
    scene_begin(out, SIDE, SIDE, words_for(board, position->seat));
    out->grid = board->grid;
    out->buttons = slides;
    out->button_count = COUNT_OF(slides);
    add_grid(out, FRAME_GRID, board->grid);
    for (int cell = 0; cell < SIDE * SIDE; cell++) out->cells[cell].idle = true;
    for (int digit = 1; digit <= 9; digit++) {
        SceneCell *cell = &out->cells[cell_of(board, digit)];
        cell->idle = false;
        *cell->key = (char)('0' + digit);
    }
    for (int piece = 0; piece < 2 * PIECES; piece++) {
        int place = board->pieces[piece];
        out->hands[piece / PIECES][piece % PIECES] = place ? '.' : letters[piece];
        if (!place) continue;
        SceneCell *cell = &out->cells[place - 1];
        cell->mark = *cell->piece = letters[piece];
        cell->seat = 1 + piece / PIECES;
    }
    int digit = last & 15, winner = position->result.winner;
    if (last >> 4 == SLIDE && digit != MIDDLE && stays_on_board(board->grid, 10 - digit)) {
        out->last_button = slide_of(digit);
        add_grid(out, FRAME_TRAIL, board->grid - digit + MIDDLE);
    } else if (last && last >> 4 != SLIDE) {
        out->cells[cell_of(board, digit)].last = true;
    }
    for (int seat = 1; seat <= 2 && position->result.reason; seat++)
        if (seat == winner || !winner)
            lines_show(squares_of(board->cells[seat - 1], board->grid), offset[board->grid], 1,
                       out);
}

#define LESSON_PLACE                                                                               \
    {                                                                                              \
        "Place",                                                                                   \
            "You have four pieces. Take turns to put one on an empty square of the grid. Until "   \
            "you have "                                                                            \
            "both placed two, that is the only move.",                                             \
            "...../...../..A../...../..... 5 2 -", "a3"                                            \
    }

static const Lesson lessons[] = {
    LESSON_PLACE,
    {"Move a piece", "Tap or drag one of yours that is inside the grid to any empty square of it.",
     "...../.B.a./..A../..b../..... 5 1 -", "B9"},
    {"Slide the grid",
     "An arrow slides it one step. The pieces stay where they are, and those left outside cannot "
     "move or count. No sliding straight back.",
     "...../...a./..A../..bB./..... 5 2 -", "m7"},
    {"Three in a row wins",
     "Across, down or diagonally, inside the grid. A slide that shows only your opponent's line "
     "wins for them; if it shows both, you win. With no winner after 100 moves it is a draw.",
     "...../.a.../..ABC/.b.c./..... 5 1 -", "m6"},
    {0}};

const Game game_tictactwo = {
    .name = "tictactwo",
    .title = "Tic-Tac-Two",
    .rules = "Get three of your pieces in a row inside the grid. Player 1 has A B C D,\n"
             "and Player 2 has a b c d. The grid's squares are numbered as on a phone.\n"
             "  A2   place piece A on square 2, or shift it there from within the grid\n"
             "  m1   slide the grid one step towards square 1: up and to the left\n"
             "Shifts and slides begin once both players have placed two pieces. Pieces\n"
             "stay put when the grid slides; outside it they cannot move and do not count.\n"
             "The grid may not leave the board, or slide straight back.\n",
    .lessons = lessons,
    .endings = endings,
    .start = "...../...../...../...../..... 5 1 -",
    .move_limit = 100,
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};

static const Lesson original_lessons[] = {
    LESSON_PLACE,
    {"Slide the grid",
     "An arrow slides it one step, even straight back. The pieces stay where they are, and those "
     "left outside do not count.",
     "...../...a./..A../..bB./..... 5 2 -", "m7"},
    {"Move a piece",
     "Tap or drag any of yours, inside the grid or outside it, to an empty square of the grid.",
     "...../...a./..A../..bB./..... 7 1 -", "B5"},
    {"Three in a row wins",
     "Across, down or diagonally, inside the grid. A slide that shows only your opponent's line "
     "wins for them; if it shows both, it is a draw. So is a game with no winner after 100 moves.",
     "...../.a.../..ABC/.b.c./..... 5 1 -", "m6"},
    {0}};

const Game game_tictactwo_original = {
    .name = "tictactwo-original",
    .title = "Tic-Tac-Two, original rules",
    .rules = "Get three of your pieces in a row inside the grid. Player 1 has A B C D,\n"
             "and Player 2 has a b c d. The grid's squares are numbered as on a phone.\n"
             "  A2   place piece A on square 2, or shift it there from anywhere\n"
             "  m1   slide the grid one step towards square 1: up and to the left\n"
             "Shifts and slides begin once both players have placed two pieces. Pieces\n"
             "stay put when the grid slides, and outside it they do not count. The grid\n"
             "may not leave the board. A slide that shows a line for both is a draw.\n",
    .lessons = original_lessons,
    .endings = original_endings,
    .start = "...../...../...../...../..... 5 1 -",
    .move_limit = 100,
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_original_position,
    .write_position = write_position,
    .scene = scene,
};
