/* Tic-tac-toe. A move is its digit, laid out as on a numeric keypad. */
#include "common/base/text.h"
#include "common/rules/lines.h"
#include "common/rules/notation.h"

static int cell_of(int digit) { return (2 - (digit - 1) / 3) * 3 + (digit - 1) % 3; }

static bool is_taken(const Position *position, int digit) {
    return (position->cells[0] | position->cells[1]) >> cell_of(digit) & 1;
}

static Outcome judge(const Position *position) {
    if (lines_complete(position->cells[0])) return OUTCOME_SEAT_1;
    if (lines_complete(position->cells[1])) return OUTCOME_SEAT_2;
    return (position->cells[0] | position->cells[1]) == 0777 ? OUTCOME_BOARD_FULL : OUTCOME_OPEN;
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    int count = 0;
    for (int digit = 1; digit <= 9 && !position->outcome; digit++)
        if (!is_taken(position, digit)) moves[count++] = (Move)digit;
    return count;
}

static void play(Position *position, Move move) {
    position->cells[position->seat - 1] |= 1u << cell_of(move);
    position->seat = seat_other(position->seat);
    position->outcome = judge(position);
}

static Refusal read_move(const Position *position, const char *text, Move *move) {
    char digit;
    *move = 0;
    if (!notation_read_symbols(text, &digit, 1) || digit < '1' || digit > '9')
        return REFUSAL_BAD_MOVE;
    *move = (Move)(digit - '0');
    return is_taken(position, *move) ? REFUSAL_OCCUPIED : REFUSAL_NONE;
}

static void write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    text[0] = (char)('0' + move);
    text[1] = '\0';
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    char cells[9], seat;
    *position = (Position){0};
    if (!notation_read_position(text, 3, cells, 1, &seat, "a blank and the seat to move", fault) ||
        !notation_read_seat(seat, position, fault))
        return false;
    for (int cell = 0; cell < 9; cell++) {
        char mark = text_upper(cells[cell]);
        if (mark == 'X' || mark == 'O')
            position->cells[mark == 'O'] |= 1u << cell;
        else if (mark != '.')
            return FAIL(fault, "row %d has a cell that is not X, O or a dot", cell / 3 + 1);
    }
    position->outcome = judge(position);
    int xs = __builtin_popcount(position->cells[0]), os = __builtin_popcount(position->cells[1]);
    return position->outcome || xs - os == position->seat - 1 ||
           FAIL(fault,
                "with %d X and %d O it cannot be seat %d's move: X starts and turns alternate", xs,
                os, position->seat);
}

static void picture(const Position *position, Picture *out) {
    *out =
        (Picture){.line = lines_complete(position->cells[0]) | lines_complete(position->cells[1])};
    for (int cell = 0; cell < 9; cell++) {
        out->rows[cell / 3][cell % 3] =
            ".XO"[(position->cells[0] >> cell & 1) + 2 * (position->cells[1] >> cell & 1)];
        out->squares[cell] = (uint8_t)cell_of(cell + 1);
    }
}

static void write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    Picture board;
    picture(position, &board);
    notation_write_position(&board, 3, position->seat == 1 ? "1" : "2", text);
}

const Game game_tictactoe = {
    .name = "tictactoe",
    .title = "Tic-tac-toe",
    .move_help = "That is not a move: give one digit from 1 to 9, as on a numeric keypad.",
    .side = 3,
    .move_limit = 100,
    .start = {.seat = 1},
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .picture = picture,
};
