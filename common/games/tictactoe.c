/* Tic-tac-toe. A move is its digit, laid out as on a numeric keypad. */
#include "common/games/tictactoe.h"

#include "common/games/lines.h"
#include "common/rules/notation.h"

typedef TictactoeBoard Board;

enum { LINE = REASON_OF_GAME, BOARD_FULL };
static const Ending endings[] = {
    {"line", "three in a row"}, {"board_full", "cat's game, the board is full"}, {0}};

static int cell_of(int digit) { return (2 - (digit - 1) / 3) * 3 + (digit - 1) % 3; }

static int seat_at(const Position *position, int cell) {
    const Board *board = tictactoe_board(position);
    return (board->cells[0] >> cell & 1) + 2 * (board->cells[1] >> cell & 1);
}

static Result judge(const Board *board) {
    for (int seat = 1; seat <= 2; seat++)
        if (lines_complete(board->cells[seat - 1])) return (Result){seat, LINE};
    return (Result){0, (board->cells[0] | board->cells[1]) == 0777 ? BOARD_FULL : REASON_NONE};
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    int count = 0;
    for (int digit = 1; digit <= 9 && !position->result.reason; digit++)
        if (!seat_at(position, cell_of(digit))) moves[count++] = (Move)digit;
    return count;
}

static void play(Position *position, Move move) {
    Board *board = tictactoe_board(position);
    board->cells[position->seat - 1] |= 1u << cell_of(move);
    position->seat = seat_other(position->seat);
    position->result = judge(board);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    char digit;
    *move = 0;
    if (!notation_read_symbols(text, &digit, 1) || digit < '1' || digit > '9')
        return REFUSE(why, REFUSAL_BAD_MOVE,
                      "That is not a move: give one digit from 1 to 9, as on a numeric keypad.");
    *move = (Move)(digit - '0');
    int holder = seat_at(position, cell_of(*move));
    if (!holder) return NULL;
    return REFUSE(why, "occupied", "Square %c is occupied by %c: choose an empty one.", digit,
                  ".XO"[holder]);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    return stpcpy(text, (char[]){(char)('0' + move), '\0'});
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    Board *board = tictactoe_board(position);
    char cells[9], seat;
    if (!notation_read_position(text, 3, 3, cells, 1, &seat, "a blank and the seat to move",
                                fault) ||
        !notation_read_seat(seat, position, fault) || !notation_read_marks(cells, 3, 3, fault))
        return false;
    for (int cell = 0; cell < 9; cell++)
        if (cells[cell] != '.') board->cells[cells[cell] == 'O'] |= 1u << cell;
    position->result = judge(board);
    return notation_check_turn(cells, 9, position, fault);
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    char cells[9];
    for (int cell = 0; cell < 9; cell++) cells[cell] = ".XO"[seat_at(position, cell)];
    return notation_write_position(cells, 3, 3, position->seat == 1 ? "1" : "2", text);
}

static void scene(const Position *position, Move last, Scene *out) {
    static const SceneWords words[2] = {
        {" (X), choose a square", "Choose an empty square.", "square", .marks = "XO"},
        {" (O), choose a square", "Choose an empty square.", "square", .marks = "XO"}};
    scene_begin(out, 3, 3, &words[position->seat - 1]);
    scene_add_frame(out, FRAME_GRID, 0, 0, 3, 3);
    for (int digit = 1; digit <= 9; digit++) {
        int cell = cell_of(digit), seat = seat_at(position, cell);
        out->cells[cell] = (SceneCell){".XO"[seat], seat, .last = digit == last};
        *out->cells[cell].key = (char)('0' + digit);
    }
    for (int i = 0; i < 2; i++) lines_show(tictactoe_board(position)->cells[i], 0, 1, out);
}

static const Lesson lessons[] = {
    {"Three in a row wins",
     "Take turns to mark an empty square. A line may go across, down or diagonally, and a full "
     "board without one is a draw.",
     "X.O/.X./O.. 1", "3"},
    {0}};

const Game game_tictactoe = {
    .name = "tictactoe",
    .title = "Tic-tac-toe",
    .rules = "Take turns to mark a square. Three in a row, column or diagonal win.\n"
             "A move is the square's digit, laid out as on a numeric keypad.\n",
    .lessons = lessons,
    .endings = endings,
    .start = ".../.../... 1",
    .move_limit = 100,
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};
