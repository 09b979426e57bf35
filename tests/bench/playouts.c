/* How fast random games of the three larger games are played on one thread, against textbook
 * programs: an array for the board, a list of the legal moves, and rand(). Each line is the best of
 * several rounds, taken in turn so that a busy moment hurts all alike. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/ai/extras.h"
#include "common/ai/instructions.h"
#include "common/ai/selfplay.h"
#include "common/games/list.h"

enum { ROUNDS = 5, MCTS_PLAYOUTS = 10000 };

/* Each textbook plays one game, and returns its winner. */

typedef struct {
    int rows, columns;
    char seats[8][8];
} Grid;

static int seat_at(const Grid *grid, int row, int column) {
    bool inside = row >= 0 && row < grid->rows && column >= 0 && column < grid->columns;
    return inside ? grid->seats[row][column] : 0;
}

/* How many of a seat's discs follow a cell in a direction. */
static int run_of(const Grid *grid, int seat, int row, int column, int down, int across) {
    int length = 0;
    while (seat_at(grid, row += down, column += across) == seat) length++;
    return length;
}

static int textbook_connect4(int *plies) {
    Grid grid = {6, 7};
    for (int seat = 1; *plies < 42; seat = seat_other(seat)) {
        int columns[7], count = 0, row = 5;
        for (int column = 0; column < 7; column++)
            if (!grid.seats[0][column]) columns[count++] = column;
        int column = columns[rand() % count];
        while (grid.seats[row][column]) row--;
        grid.seats[row][column] = (char)seat;
        ++*plies;
        for (int way = 0; way < 4; way++) {
            int down = way / 3 - 1, across = way % 3 - 1;
            if (run_of(&grid, seat, row, column, down, across) +
                    run_of(&grid, seat, row, column, -down, -across) >=
                3)
                return seat;
        }
    }
    return 0;
}

static bool has_three(const char seats[9], int seat) {
    static const int starts[] = {0, 3, 6, 0, 1, 2, 0, 2}, steps[] = {1, 1, 1, 3, 3, 3, 4, 2};
    for (int i = 0; i < 8; i++) {
        const char *first = &seats[starts[i]];
        if (*first == seat && first[steps[i]] == seat && first[2 * steps[i]] == seat) return true;
    }
    return false;
}

static int textbook_ultimate(int *plies) {
    char seats[9][9] = {{0}}, owners[9] = {0}, filled[9] = {0};
    for (int seat = 1, target = -1;; seat = seat_other(seat)) {
        int moves[81], count = 0;
        for (int small = 0; small < 9; small++) {
            if (owners[small] || (target >= 0 && small != target)) continue;
            for (int place = 0; place < 9; place++)
                if (!seats[small][place]) moves[count++] = small * 9 + place;
        }
        if (!count) return 0;
        int move = moves[rand() % count], small = move / 9, place = move % 9;
        seats[small][place] = (char)seat;
        filled[small]++;
        ++*plies;
        if (has_three(seats[small], seat)) {
            owners[small] = (char)seat;
            if (has_three(owners, seat)) return seat;
        }
        target = owners[place] || filled[place] == 9 ? -1 : place;
    }
}

/* Whether a disc on that cell encloses any; with `turn`, it turns them. */
static bool encloses(Grid *grid, int seat, int row, int column, bool turn) {
    bool any = false;
    for (int way = 0; way < 9 && (turn || !any); way++) {
        int down = way / 3 - 1, across = way % 3 - 1;
        int length = way == 4 ? 0 : run_of(grid, seat_other(seat), row, column, down, across);
        if (!length ||
            seat_at(grid, row + (length + 1) * down, column + (length + 1) * across) != seat)
            continue;
        any = true;
        for (; turn && length; length--)
            grid->seats[row + length * down][column + length * across] = (char)seat;
    }
    return any;
}

static int textbook_reversi(int *plies) {
    Grid grid = {8, 8, {[3] = {[3] = 2, 1}, [4] = {[3] = 1, 2}}};
    for (int seat = 1, passes = 0; passes < 2; seat = seat_other(seat), ++*plies) {
        int moves[64], count = 0;
        for (int cell = 0; cell < 64; cell++)
            if (!grid.seats[cell / 8][cell % 8] && encloses(&grid, seat, cell / 8, cell % 8, false))
                moves[count++] = cell;
        passes = count ? 0 : passes + 1;
        if (!count) continue;
        int cell = moves[rand() % count];
        encloses(&grid, seat, cell / 8, cell % 8, true);
        grid.seats[cell / 8][cell % 8] = (char)seat;
    }
    *plies -= 2;
    int discs[3] = {0};
    for (int cell = 0; cell < 64; cell++) discs[(int)grid.seats[cell / 8][cell % 8]]++;
    return (discs[1] > discs[2]) + 2 * (discs[1] < discs[2]);
}

typedef struct {
    const Game *game;
    int (*textbook)(int *plies);
    uint64_t games; /* that take the textbook about a tenth of a second */
} Subject;

static const Subject subjects[] = {{&game_connect4, textbook_connect4, 50000},
                                   {&game_ultimate, textbook_ultimate, 12000},
                                   {&game_reversi, textbook_reversi, 1000}};

static void by_textbook(const Subject *subject, uint64_t games, Tally *tally) {
    while (games--) {
        int plies = 0, winner = subject->textbook(&plies);
        tally->games[plies][winner]++;
    }
}

static void by_rollout(const Subject *subject, uint64_t games, Tally *tally) {
    const Position start = game_start(subject->game);
    const Extras *extras = extras_of(subject->game);
    for (Rng rng = {1}; games--;) {
        int plies_left = GAME_MAX_PLIES, winner = extras->rollout(&start, &plies_left, &rng);
        tally->games[GAME_MAX_PLIES - plies_left][winner]++;
    }
}

static void by_simulate(const Subject *subject, uint64_t games, Tally *tally) {
    selfplay_run(&(Selfplay){.game = subject->game,
                             .starts = (Position[]){game_start(subject->game)},
                             .start_count = 1,
                             .threads = 1,
                             .games = games},
                 tally);
}

/* Each playout counts as a game, and none is tallied. */
static void by_mcts(const Subject *subject, uint64_t games, Tally *tally UNUSED) {
    const Position start = game_start(subject->game);
    for (Rng rng = {1}; games; games -= MCTS_PLAYOUTS)
        level_choose(subject->game, NULL, level_mcts(MCTS_PLAYOUTS), &start, GAME_MAX_PLIES, &rng);
}

static const struct {
    const char *name;
    void (*play)(const Subject *subject, uint64_t games, Tally *tally);
    Instructions instructions;
    int scale; /* of the textbook's games */
} ways[] = {
    {"textbook", by_textbook, INSTRUCTIONS_PORTABLE, 1},
    {"rollout, the rules", by_rollout, INSTRUCTIONS_PORTABLE, 4},
    {"rollout, AVX2", by_rollout, INSTRUCTIONS_AVX2, 16},
    {"mcts:10000, portable", by_mcts, INSTRUCTIONS_PORTABLE, 10},
    {"mcts:10000, AVX2", by_mcts, INSTRUCTIONS_AVX2, 10},
    {"simulate, portable", by_simulate, INSTRUCTIONS_PORTABLE, 16},
    {"simulate, AVX2", by_simulate, INSTRUCTIONS_AVX2, 64},
    {"simulate, AVX-512", by_simulate, INSTRUCTIONS_AVX512, 64},
};

/* The processor time of all threads, so that other programs do not count. */
static double used_s(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(void) {
    static Tally tallies[COUNT_OF(subjects)][COUNT_OF(ways)];
    double rates[COUNT_OF(subjects)][COUNT_OF(ways)] = {{0}};
    Instructions usable = instructions_usable();
    for (int round = 0; round < ROUNDS; round++)
        for (size_t way = 0; way < COUNT_OF(ways); way++)
            for (size_t i = 0; i < COUNT_OF(subjects) && ways[way].instructions <= usable; i++) {
                instructions_ceiling = ways[way].instructions;
                uint64_t games = subjects[i].games * ways[way].scale;
                double started_s = used_s();
                ways[way].play(&subjects[i], games, &tallies[i][way]);
                double rate = (double)games / (used_s() - started_s);
                if (rate > rates[i][way]) rates[i][way] = rate;
            }
    printf("%-9s %-20s %11s %7s %11s %11s\n", "game", "played by", "games/s", "ratio", "mean plies",
           "first wins");
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            const Tally *tally = &tallies[i][way];
            if (!rates[i][way]) continue;
            printf("%-9s %-20s %11.0f %7.1f", subjects[i].game->name, ways[way].name, rates[i][way],
                   rates[i][way] / rates[i][0]);
            double games = (double)tally_total(tally);
            if (games > 0)
                printf(" %11.2f %10.1f%%", tally_mean_length(tally),
                       100 * (double)tally_of_kind(tally, TALLY_FIRST) / games);
            putchar('\n');
        }
    return 0;
}
