/* Ultimate tic-tac-toe. A move holds its small board above the low four bits, and its place plus 1
 * in them. */
#include "common/games/ultimate.h"

#include "common/rules/notation.h"

typedef UltimateBoard Board;

enum { SIDE = 9, CELLS = SIDE * SIDE };

enum { LINE = REASON_OF_GAME, BOARD_FULL };
static const Ending endings[] = {
    {"line", "three small boards in a row"}, {"board_full", "every small board is closed"}, {0}};

static const char *const small_names[9] = {"top left",    "top middle",    "top right",
                                           "middle left", "centre",        "middle right",
                                           "bottom left", "bottom middle", "bottom right"};

static Move make_move(int small, int place) { return (Move)(small << 4 | (place + 1)); }
static int small_of(Move move) { return move >> 4; }
static int place_of(Move move) { return (move & 15) - 1; }
static int cell_of(Move move) { return ultimate_cell(small_of(move), place_of(move)); }

static Move move_at(int cell) {
    int row = cell / SIDE, column = cell % SIDE;
    return make_move(row / 3 * 3 + column / 3, row % 3 * 3 + column % 3);
}

static int seat_at(const Board *board, Move move) {
    return (board->places[0][small_of(move)] >> place_of(move) & 1) +
           2 * (board->places[1][small_of(move)] >> place_of(move) & 1);
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    if (position->result.reason) return 0;
    const Board *board = ultimate_board(position);
    int count = 0;
    for (unsigned smalls = board->playable; smalls; smalls &= smalls - 1) {
        int small = __builtin_ctz(smalls);
        unsigned empty = ultimate_empty(board, small);
        for (int place = 0; place < 9; place++) {
            moves[count] = make_move(small, place);
            count += (int)(empty >> place & 1);
        }
    }
    return count;
}

static void play(Position *position, Move move) {
    Board *board = ultimate_board(position);
    int side = position->seat - 1, small = small_of(move), place = place_of(move);
    unsigned wins = lines_any(board->places[side][small] |= 1u << place) != 0;
    board->won[side] |= wins << small;
    board->open &= ~((wins | !ultimate_empty(board, small)) << small);
    board->sent = board->open >> place & 1;
    board->playable = board->sent ? 1u << place : board->open;
    if (lines_any(board->won[side]))
        position->result = (Result){position->seat, LINE};
    else if (!board->open)
        position->result = (Result){0, BOARD_FULL};
    position->seat = seat_other(position->seat);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    return notation_write_square(cell_of(move), SIDE, text);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    const Board *board = ultimate_board(position);
    int cell = notation_read_square(text, SIDE, why);
    *move = cell < 0 ? 0 : move_at(cell);
    if (!*move) return REFUSAL_BAD_MOVE;
    char square[MOVE_TEXT_SIZE], first[MOVE_TEXT_SIZE], last[MOVE_TEXT_SIZE];
    write_move(*move, square);
    int small = small_of(*move), holder = seat_at(board, *move);
    if (board->playable >> small & 1)
        return !holder
                   ? NULL
                   : REFUSE(why, "occupied", "Square %s is occupied by %c: choose an empty one.",
                            square, ".XO"[holder]);
    if (!board->sent)
        return REFUSE(why, "wrong_board",
                      "Square %s is on the %s board, which is already %s: choose an open one.",
                      square, small_names[small],
                      (board->won[0] | board->won[1]) >> small & 1 ? "won" : "full");
    int target = __builtin_ctz(board->playable);
    write_move(make_move(target, 0), first);
    write_move(make_move(target, 8), last);
    return REFUSE(why, "wrong_board",
                  "Square %s is on the wrong board: you were sent to the %s one, %s to %s.", square,
                  small_names[target], first, last);
}

static bool read_small_boards(const char *cells, Board *board, Fault *fault) {
    for (int small = 0; small < 9; small++) {
        for (int place = 0; place < 9; place++) {
            char mark = cells[ultimate_cell(small, place)];
            if (mark != '.') board->places[mark == 'O'][small] |= 1u << place;
        }
        for (int side = 0; side < 2; side++)
            if (lines_any(board->places[side][small])) board->won[side] |= 1u << small;
        if (board->won[0] & board->won[1])
            return FAIL(fault, "both seats have a line on the %s board", small_names[small]);
        if (ultimate_empty(board, small)) board->open |= 1u << small;
    }
    board->open &= ~(board->won[0] | board->won[1]);
    return true;
}

static bool read_target(char field, Board *board, Fault *fault) {
    board->playable = board->open;
    if (field == '-') return true;
    if (field < '1' || field > '9') return FAIL(fault, "the board to play in must be 1-9 or -");
    board->sent = true;
    board->playable &= 1u << (field - '1');
    return board->playable ||
           FAIL(fault, "board %c is closed, so the board to play in must be another or -", field);
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    Board *board = ultimate_board(position);
    char cells[CELLS], fields[2];
    if (!notation_read_position(text, SIDE, SIDE, cells, 2, fields,
                                "the seat to move and the board to play in or -, with blanks "
                                "between them",
                                fault) ||
        !notation_read_seat(fields[0], position, fault) ||
        !notation_read_marks(cells, SIDE, SIDE, fault) || !read_small_boards(cells, board, fault) ||
        !read_target(fields[1], board, fault))
        return false;
    int waiting = seat_other(position->seat);
    if (lines_any(board->won[position->seat - 1]))
        return FAIL(fault, "seat %d is to move, but already has three small boards in a row",
                    position->seat);
    if (lines_any(board->won[waiting - 1]))
        position->result = (Result){waiting, LINE};
    else if (!board->open)
        position->result = (Result){0, BOARD_FULL};
    return notation_check_turn(cells, CELLS, position, fault);
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    const Board *board = ultimate_board(position);
    char cells[CELLS];
    for (int cell = 0; cell < CELLS; cell++) cells[cell] = ".XO"[seat_at(board, move_at(cell))];
    char fields[] = {'0' + position->seat, board->sent ? '1' + __builtin_ctz(board->playable) : '-',
                     '\0'};
    return notation_write_position(cells, SIDE, SIDE, fields, text);
}

#define WORDS(mark, where, squares)                                                                \
    {                                                                                              \
        " (" mark "), choose a square on " where " (" squares ")",                                 \
            "Choose an empty square on " where ".", "square", "on a closed board", .marks = "XO"   \
    }
#define WORDS_BY_TARGET(mark)                                                                      \
    {                                                                                              \
        WORDS(mark, "the top left board", "a1-c3"), WORDS(mark, "the top middle board", "d1-f3"),  \
            WORDS(mark, "the top right board", "g1-i3"),                                           \
            WORDS(mark, "the middle left board", "a4-c6"),                                         \
            WORDS(mark, "the centre board", "d4-f6"),                                              \
            WORDS(mark, "the middle right board", "g4-i6"),                                        \
            WORDS(mark, "the bottom left board", "a7-c9"),                                         \
            WORDS(mark, "the bottom middle board", "d7-f9"),                                       \
            WORDS(mark, "the bottom right board", "g7-i9"), WORDS(mark, "any open board", "a1-i9") \
    }

static void scene(const Position *position, Move last, Scene *out) {
    static const SceneWords words[2][10] = {WORDS_BY_TARGET("X"), WORDS_BY_TARGET("O")};
    const Board *board = ultimate_board(position);
    scene_begin(out, SIDE, SIDE,
                &words[position->seat - 1][board->sent ? __builtin_ctz(board->playable) : 9]);
    for (int small = 0; small < 9; small++) {
        SceneFrame *frame = scene_add_frame(out, FRAME_GRID, small / 3 * 3, small % 3 * 3, 3, 3);
        frame->seat = (board->won[0] >> small & 1) + 2 * (board->won[1] >> small & 1);
        frame->active = !position->result.reason && board->playable >> small & 1;
        for (int place = 0; place < 9; place++) {
            Move move = make_move(small, place);
            int seat = seat_at(board, move);
            SceneCell *cell = &out->cells[cell_of(move)];
            *cell = (SceneCell){".XO"[seat], seat, .idle = !(board->open >> small & 1),
                                .last = move == last};
            notation_write_square(cell_of(move), SIDE, cell->key);
        }
    }
    if (position->result.winner)
        lines_show(board->won[position->result.winner - 1], ultimate_cell(0, 4), 3, out);
}

#define THREE_ROWS "........./........./........."

static const Lesson lessons[] = {
    {"Your square sends your opponent",
     "Mark the top right square of a small board, and your opponent must play on the top right "
     "board. It is the same for every square. The first move may go anywhere.",
     THREE_ROWS "/" THREE_ROWS "/" THREE_ROWS " 1 -", "f4"},
    {"Win a small board",
     "Three in a row on a small board win it. A board that is won or full is closed.",
     ".......O./.O......./........./...X.X.../........./........./" THREE_ROWS " 1 5", "e4"},
    {"Sent to a closed board",
     "If your square names a closed board, your opponent may play on any open one.",
     ".......O./.O......./........./...XXX.../........./........./" THREE_ROWS " 2 2", "e2"},
    {"Three small boards in a row win",
     "Across, down or diagonally. A full board that nobody won counts for neither of you, and if "
     "every board closes without such a line, the game is a draw.",
     "X......../X...O..O./X.O....../.....X.../.O...X.O./.....X.../......XX./.O..O..../O........ 1 "
     "9",
     "i7"},
    {0}};

const Game game_ultimate = {
    .name = "ultimate",
    .title = "Ultimate tic-tac-toe",
    .rules = "Nine small boards make one large one. Three marks in a row win a small board,\n"
             "and three small boards in a row win the game. A move is a column from a to i\n"
             "and a row from 1 to 9, such as e5.\n"
             "Where you play on a small board sends your opponent to that place on the\n"
             "large one: after a top right square, they must play on the top right board.\n"
             "A board that is won or full is closed, and whoever is sent there may play on\n"
             "any open one. If all close without three in a row, the game is a draw.\n",
    .lessons = lessons,
    .endings = endings,
    .start = THREE_ROWS "/" THREE_ROWS "/" THREE_ROWS " 1 -",
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};
