/* Reversi. A move is its cell plus 1, or PASS. */
#include "common/games/reversi.h"

#include "common/base/text.h"
#include "common/rules/notation.h"

typedef ReversiBoard Board;

enum { SIDE = 8, CELLS = SIDE * SIDE, PASS = CELLS + 1 };

enum { COUNT = REASON_OF_GAME };
static const Ending endings[] = {{"count", "more discs", "equal numbers of discs"}, {0}};

static const SceneButton pass = {"pass", "pass", .notice = "could not place a disc, and passed"};

static int seat_at(const Board *board, int cell) {
    return (int)((board->discs[0] >> cell & 1) + 2 * (board->discs[1] >> cell & 1));
}

/* Finds the placements of the seat to move, and ends the game if neither seat has any. */
static void begin_turn(Position *position) {
    Board *board = reversi_board(position);
    uint64_t mine = board->discs[position->seat - 1], theirs = board->discs[2 - position->seat];
    board->placements = reversi_placements(mine, theirs);
    if (!board->placements && !reversi_placements(theirs, mine))
        position->result = (Result){reversi_leader(board->discs[0], board->discs[1]), COUNT};
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    int count = 0;
    for (uint64_t cells = reversi_board(position)->placements; cells; cells &= cells - 1)
        moves[count++] = (Move)(__builtin_ctzll(cells) + 1);
    if (!count && !position->result.reason) moves[count++] = PASS;
    return count;
}

static void play(Position *position, Move move) {
    uint64_t *mine = &reversi_board(position)->discs[position->seat - 1];
    uint64_t *theirs = &reversi_board(position)->discs[2 - position->seat];
    if (move != PASS) {
        uint64_t disc = UINT64_C(1) << (move - 1), turned = reversi_turned(disc, *mine, *theirs);
        *mine |= disc | turned;
        *theirs ^= turned;
    }
    position->seat = seat_other(position->seat);
    begin_turn(position);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    return move == PASS ? stpcpy(text, pass.key) : notation_write_square(move - 1, SIDE, text);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    const Board *board = reversi_board(position);
    char word[MOVE_TEXT_SIZE] = "", example[MOVE_TEXT_SIZE];
    if (board->placements) notation_write_square(__builtin_ctzll(board->placements), SIDE, example);
    if (notation_read_symbols(text, word, 4) && text_same(word, pass.key)) {
        *move = PASS;
        if (!board->placements) return NULL;
        return REFUSE(why, "must_move", "You cannot pass while you have a move, such as %s.",
                      example);
    }
    int cell = notation_read_square(text, SIDE, why);
    *move = (Move)(cell + 1);
    if (!*move) return REFUSAL_BAD_MOVE;
    if (board->placements >> cell & 1) return NULL;
    write_move(*move, word);
    if (seat_at(board, cell))
        return REFUSE(why, "occupied", "Square %s already has a disc: choose an empty one.", word);
    if (!board->placements)
        return REFUSE(why, "no_flip",
                      "A disc on %s would turn nothing, and nor would any other: you must pass.",
                      word);
    return REFUSE(why, "no_flip",
                  "A disc on %s would turn nothing: it must enclose a run of your opponent's, as "
                  "one on %s does.",
                  word, example);
}

/* The rules hold for any arrangement of discs, so none is refused. */
static bool read_position(const char *text, Position *position, Fault *fault) {
    char cells[CELLS], seat;
    if (!notation_read_position(text, SIDE, SIDE, cells, 1, &seat, "a blank and the seat to move",
                                fault) ||
        !notation_read_seat(seat, position, fault) ||
        !notation_read_marks(cells, SIDE, SIDE, fault))
        return false;
    for (int cell = 0; cell < CELLS; cell++)
        if (cells[cell] != '.')
            reversi_board(position)->discs[cells[cell] == 'O'] |= UINT64_C(1) << cell;
    begin_turn(position);
    return true;
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    char cells[CELLS];
    for (int cell = 0; cell < CELLS; cell++)
        cells[cell] = ".XO"[seat_at(reversi_board(position), cell)];
    return notation_write_position(cells, SIDE, SIDE, position->seat == 1 ? "1" : "2", text);
}

static void scene(const Position *position, Move last, Scene *out) {
    static const char advice[] = "Place a disc so that it encloses a run of your opponent's.";
    static const SceneWords words = {", choose a square (a1-h8)", advice, "square", .marks = "XO"};
    const Board *board = reversi_board(position);
    scene_begin(out, SIDE, SIDE, &words);
    out->pieces = PIECES_TURNING_DISCS;
    out->counted = "discs";
    scene_add_frame(out, FRAME_GRID, 0, 0, SIDE, SIDE);
    for (int cell = 0; cell < CELLS; cell++) {
        int seat = seat_at(board, cell);
        out->cells[cell] = (SceneCell){".XO"[seat], seat, .last = cell + 1 == last};
        notation_write_square(cell, SIDE, out->cells[cell].key);
        if (seat) out->counts[seat - 1]++;
    }
    out->buttons = &pass;
    out->button_count = 1;
    if (last == PASS) out->last_button = &pass;
    if (!board->placements && !position->result.reason) out->forced_button = &pass;
}

static const Lesson lessons[] = {
    {"Enclose and turn",
     "Place a disc so that a straight run of your opponent's lies between it and another of "
     "yours. That run turns over and becomes yours. A move that turns nothing is not allowed.",
     "......../......../......../...OX.../...XO.../......../......../........ 1", "f5"},
    {"Every run turns",
     "One disc turns every run that it encloses: across, down and diagonally, all at once.",
     "......../......../..X..X../...O.O../....OO../..XOO.../......../........ 1", "f6"},
    {"No move, no turn",
     "If you cannot place a disc, you pass and your opponent moves again. You may not pass "
     "otherwise.",
     "OOOX..../OOX...../OX....../......../......../......../......../........ 1", "pass"},
    {"More discs win",
     "The game ends when neither of you can place a disc, usually on a full board. Whoever has "
     "more discs then wins, and equal numbers draw.",
     "XXXXXXXX/OOOXXXOX/OOXOXOOX/OXOXOXOX/OXXOOXOX/OXOXXOOX/OOXXXXOX/XXXOOOO. 1", "h8"},
    {0}};

const Game game_reversi = {
    .name = "reversi",
    .title = "Reversi",
    .rules = "Take turns to place a disc so that a straight run of your opponent's lies\n"
             "between it and another of yours. Every run that it encloses turns over and\n"
             "becomes yours. A move is a column from a to h and a row from 1 to 8, such as\n"
             "d3. If you have no such move, you pass. When neither of you has one, whoever\n"
             "has more discs wins.\n",
    .lessons = lessons,
    .endings = endings,
    .start = "......../......../......../...OX.../...XO.../......../......../........ 1",
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};
