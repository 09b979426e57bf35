/* Kalah with four pits a side and three seeds a pit. A move is a pit's number: seat 1 has 1-4, and
 * seat 2 has 5-8. */
#include <string.h>

#include "common/rules/notation.h"
#include "tests/support/games.h"

enum { PITS = 4, SIDE = PITS + 1, HOLES = 2 * SIDE, COLUMNS = PITS + 2, SEEDS = 24 };

typedef POSITION_STRUCT {
    uint8_t seeds[HOLES]; /* in the order of sowing: seat 1's pits and store, then seat 2's */
}
Board;

enum { MORE_SEEDS = REASON_OF_GAME, EVEN };
static const Ending endings[] = {
    {"more_seeds", "more seeds"}, {"even", "the stores are even"}, {0}};

static const char numerals[] = "0123456789abcdefghijklmno";
static const int cell_of[HOLES] = {7, 8, 9, 10, 11, 4, 3, 2, 1, 0};

static uint8_t *seeds_of(const Position *position) { return ((Board *)position->bytes)->seeds; }
static int owner_of(int pit) { return 1 + (pit > PITS); }
static int hole_of(int pit) { return pit - (pit <= PITS); }
static int store_of(int seat) { return seat * SIDE - 1; }

static Result judge(const uint8_t *seeds) {
    int in_pits[2] = {0};
    for (int pit = 1; pit <= 2 * PITS; pit++) in_pits[owner_of(pit) - 1] += seeds[hole_of(pit)];
    if (in_pits[0] && in_pits[1]) return (Result){0};
    int lead = 2 * (in_pits[0] + seeds[store_of(1)]) - SEEDS;
    return lead ? (Result){lead > 0 ? 1 : 2, MORE_SEEDS} : (Result){0, EVEN};
}

static int legal(const Position *position, Move moves[GAME_MAX_MOVES]) {
    int count = 0;
    for (int pit = 1; pit <= 2 * PITS && !position->result.reason; pit++)
        if (owner_of(pit) == position->seat && seeds_of(position)[hole_of(pit)])
            moves[count++] = (Move)pit;
    return count;
}

static void play(Position *position, Move move) {
    uint8_t *seeds = seeds_of(position);
    int seat = position->seat, hole = hole_of(move), in_hand = seeds[hole];
    for (seeds[hole] = 0; in_hand;) {
        hole = (hole + 1) % HOLES;
        if (hole == store_of(seat_other(seat))) continue;
        seeds[hole]++;
        in_hand--;
    }
    if (hole != store_of(seat)) position->seat = seat_other(seat);
    position->result = judge(seeds);
}

static const char *read_move(const Position *position, const char *text, Move *move, Fault *why) {
    char digit;
    *move = 0;
    if (!notation_read_symbols(text, &digit, 1) || digit < '1' || digit > '0' + 2 * PITS)
        return REFUSE(why, REFUSAL_BAD_MOVE, "That is not a move: give a pit from 1 to 8.");
    *move = (Move)(digit - '0');
    if (owner_of(*move) != position->seat)
        return REFUSE(why, "not_your_pit", "Pit %c is not yours.", digit);
    if (seeds_of(position)[hole_of(*move)]) return NULL;
    return REFUSE(why, "empty_pit", "Pit %c is empty.", digit);
}

static char *write_move(Move move, char text[MOVE_TEXT_SIZE]) {
    return stpcpy(text, (char[]){numerals[move], '\0'});
}

static bool read_position(const char *text, Position *position, Fault *fault) {
    char cells[2 * COLUMNS], seat;
    if (!notation_read_position(text, 2, COLUMNS, cells, 1, &seat, "the seat to move", fault) ||
        !notation_read_seat(seat, position, fault))
        return false;
    int total = 0;
    for (int hole = 0; hole < HOLES; hole++) {
        const char *numeral = strchr(numerals, cells[cell_of[hole]]);
        if (!numeral) return FAIL(fault, "a count must be 0-9 or a-o");
        total += seeds_of(position)[hole] = (uint8_t)(numeral - numerals);
    }
    position->result = judge(seeds_of(position));
    return total == SEEDS || FAIL(fault, "there must be %d seeds", SEEDS);
}

static char *write_position(const Position *position, char text[POSITION_TEXT_SIZE]) {
    char cells[2 * COLUMNS];
    memset(cells, '.', sizeof cells);
    for (int hole = 0; hole < HOLES; hole++)
        cells[cell_of[hole]] = numerals[seeds_of(position)[hole]];
    return notation_write_position(cells, 2, COLUMNS, position->seat == 1 ? "1" : "2", text);
}

static void scene(const Position *position, Move last, Scene *out) {
    static const SceneWords words = {", choose a pit", "Choose one of your pits.", "pit"};
    const uint8_t *seeds = seeds_of(position);
    scene_begin(out, 2, COLUMNS, &words);
    scene_add_frame(out, FRAME_GRID, 0, 1, 2, PITS);
    out->cells[COLUMNS - 1].idle = out->cells[COLUMNS].idle = true;
    for (int hole = 0; hole < HOLES; hole++) out->cells[cell_of[hole]].count = seeds[hole];
    for (int pit = 1; pit <= 2 * PITS; pit++) {
        SceneCell *cell = &out->cells[cell_of[hole_of(pit)]];
        *cell->key = numerals[pit];
        cell->last = pit == last;
    }
}

const Game sample_kalah = {
    .name = "kalah",
    .title = "Kalah",
    .rules = "Sow a pit's seeds one by one. If the last lands in your store, move again.\n"
             "When one side's pits are empty, the side with more seeds wins.\n",
    .lessons = (const Lesson[]){{"Move again", "End in your store.", "03333./.33330 1", "2"}, {0}},
    .endings = endings,
    .start = "03333./.33330 1",
    .legal = legal,
    .play = play,
    .read_move = read_move,
    .write_move = write_move,
    .read_position = read_position,
    .write_position = write_position,
    .scene = scene,
};
