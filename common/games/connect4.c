/* Four in a Row. A move is its column, from 1. */
#include "common/games/connect4.h"

#include "common/rules/notation.h"

enum { ROWS = CONNECT4_ROWS, COLUMNS = CONNECT4_COLUMNS, STRIDE = CONNECT4_STRIDE };
enum { CELLS = ROWS * COLUMNS };

enum { LINE = REASON_OF_GAME, BOARD_FULL };
static const Ending endings[] = {
    {"line", "four in a row"}, {"board_full", "the board is full"}, {0}};

static uint64_t column_of(Move move) { return CONNECT4_COLUMN << (move - 1) * STRIDE; }

static uint64_t taken(const Position *position) {
    return connect4_board(position)->discs[0] | connect4_board(position)->discs[1];
}

static int seat_at(const Position *position, int cell) {
    const uint64_t *discs = connect4_board(position)->discs;
    return (int)((discs[0] >> connect4_bit(cell) & 1) + 2 * (discs[1] >> connect4_bit(cell) & 1));
}

/* Only the seat that has just moved can have a line. */
static Result judge(const Position *position) {
    int seat = seat_other(position->seat);
    if (connect4_lines(connect4_board(position)->discs[seat - 1])) return (Result){seat, LINE};
    return (Result){0, taken(position) == CONNECT4_CELLS ? BOARD_FULL : REASON_NONE};
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    if (position->result.reason) return 0;
    uint64_t free_tops = ~taken(position) >> (ROWS - 1);
    int count = 0;
    for (int column = 0; column < COLUMNS; column++) {
        moves[count] = (Move)(column + 1);
        count += (int)(free_tops >> column * STRIDE & 1);
    }
    return count;
}

static void play(Position *position, Move move) {
    uint64_t disc = connect4_landings(taken(position)) & column_of(move);
    connect4_board(position)->discs[position->seat - 1] |= disc;
    position->seat = seat_other(position->seat);
    position->result = judge(position);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    char digit;
    *move = 0;
    if (!notation_read_symbols(text, &digit, 1) || digit < '0' || digit > '9')
        return REFUSE(why, REFUSAL_BAD_MOVE, "That is not a move: give a column from 1 to 7.");
    if (digit < '1' || digit > '0' + COLUMNS)
        return REFUSE(why, REFUSAL_BAD_MOVE, "There is no column %c: give one from 1 to 7.", digit);
    *move = (Move)(digit - '0');
    if (~taken(position) & column_of(*move)) return NULL;
    return REFUSE(why, "column_full", "Column %c is full: choose another.", digit);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    return stpcpy(text, (char[]){(char)('0' + move), '\0'});
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    uint64_t *discs = connect4_board(position)->discs;
    char cells[CELLS], seat;
    if (!notation_read_position(text, ROWS, COLUMNS, cells, 1, &seat,
                                "a blank and the seat to move", fault) ||
        !notation_read_seat(seat, position, fault) ||
        !notation_read_marks(cells, ROWS, COLUMNS, fault))
        return false;
    for (int cell = 0; cell < CELLS; cell++) {
        if (cells[cell] == '.') continue;
        if (cell + COLUMNS < CELLS && cells[cell + COLUMNS] == '.')
            return FAIL(fault, "a disc in column %d floats above an empty cell",
                        cell % COLUMNS + 1);
        discs[cells[cell] == 'O'] |= UINT64_C(1) << connect4_bit(cell);
    }
    if (connect4_lines(discs[position->seat - 1]))
        return FAIL(fault, "seat %d is to move, but already has four in a row", position->seat);
    position->result = judge(position);
    return notation_check_turn(cells, CELLS, position, fault);
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    char cells[CELLS];
    for (int cell = 0; cell < CELLS; cell++) cells[cell] = ".XO"[seat_at(position, cell)];
    return notation_write_position(cells, ROWS, COLUMNS, position->seat == 1 ? "1" : "2", text);
}

static int cell_of(int bit) { return (ROWS - 1 - bit % STRIDE) * COLUMNS + bit / STRIDE; }

/* Five or more in a row are one line. */
static void show_lines(uint64_t discs, int step, Scene *scene) {
    uint64_t fours = connect4_fours(discs, step);
    for (uint64_t firsts = fours & ~(fours << step); firsts; firsts &= firsts - 1) {
        int first = __builtin_ctzll(firsts), last = first;
        while (discs >> (last + step) & 1) last += step;
        scene_add_line(scene, cell_of(first), cell_of(last));
    }
}

static void scene(const Position *position, Move last, Scene *out) {
    static const char advice[] = "Drop a disc into a column.";
    static const SceneWords words = {", choose a column (1-7)", advice, "column", .marks = "XO"};
    scene_begin(out, ROWS, COLUMNS, &words);
    out->pieces = PIECES_FALLING_DISCS;
    scene_add_frame(out, FRAME_GRID, 0, 0, ROWS, COLUMNS);
    for (int cell = 0; cell < CELLS; cell++) {
        int seat = seat_at(position, cell);
        out->cells[cell] = (SceneCell){".XO"[seat], seat, .key = {(char)('1' + cell % COLUMNS)}};
    }
    uint64_t column = last ? taken(position) & column_of(last) : 0;
    if (column) out->cells[cell_of(63 - __builtin_clzll(column))].last = true;
    if (!position->result.winner) return;
    static const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        show_lines(connect4_board(position)->discs[position->result.winner - 1], steps[i], out);
}

static const Lesson lessons[] = {
    {"Drop a disc",
     "Take turns to choose a column. Your disc falls to the lowest free place in it.",
     "......./......./......./......./...O.../...XX.. 2", "4"},
    {"Four in a row wins",
     "A line may go across, up or diagonally. A full board without one is a draw.",
     "......./......./......./...XO../..XOX../.XOOXO. 1", "5"},
    {"Block", "When your opponent has three in a row, take the fourth place before they do.",
     "......./......./......./......./..O..../.OXXX.. 2", "6"},
    {0}};

const Game game_connect4 = {
    .name = "connect4",
    .title = "Four in a Row",
    .rules = "Take turns to drop a disc into a column, where it falls to the lowest free\n"
             "place. Four of your discs in a row, column or diagonal win, and a full board\n"
             "without them is a draw. A move is the column's number, from 1 to 7.\n",
    .lessons = lessons,
    .endings = endings,
    .start = "......./......./......./......./......./....... 1",
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};
