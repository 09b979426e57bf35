/* How fast random games are played, against a textbook program and against the rules. Each line is
 * the best of several rounds, taken in turn so that a busy moment hurts all alike. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/ai/instructions.h"
#include "common/ai/parallel.h"
#include "common/ai/selfplay.h"
#include "common/games/list.h"

enum { ROUNDS = 5 };

static bool textbook_wins(const char board[9], char mark) {
    static const int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                    {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
    for (int i = 0; i < 8; i++)
        if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark)
            return true;
    return false;
}

/* An array for a board, and rand() until it names an empty square. */
static void by_textbook(const Game *game UNUSED, uint64_t games, Tally *tally) {
    while (games--) {
        char board[9] = {0}, winner = 0;
        int plies = 0;
        while (plies < 9 && !winner) {
            int square = rand() % 9;
            if (board[square]) continue;
            board[square] = (char)(1 + plies++ % 2);
            if (textbook_wins(board, board[square])) winner = board[square];
        }
        tally->games[plies][(int)winner]++;
    }
}

static void by_selfplay(const Game *game, uint64_t games, Tally *tally, int threads, bool rules) {
    /* Alternating the players of random games changes nothing but the path taken. */
    selfplay_run(&(Selfplay){.game = game,
                             .starts = (Position[]){game_start(game)},
                             .start_count = 1,
                             .alternate = rules,
                             .move_limit = game->move_limit,
                             .threads = threads,
                             .games = games},
                 tally);
}

static void by_rules(const Game *game, uint64_t games, Tally *tally) {
    by_selfplay(game, games, tally, 1, true);
}

static void by_portable(const Game *game, uint64_t games, Tally *tally) {
    instructions_ceiling = INSTRUCTIONS_PORTABLE;
    by_selfplay(game, games, tally, 1, false);
    instructions_ceiling = INSTRUCTIONS_AVX512;
}

static void by_one_thread(const Game *game, uint64_t games, Tally *tally) {
    by_selfplay(game, games, tally, 1, false);
}

static void by_all_cores(const Game *game, uint64_t games, Tally *tally) {
    by_selfplay(game, games, tally, parallel_cores(), false);
}

static const struct {
    const Game *game;
    const char *name;
    void (*play)(const Game *game, uint64_t games, Tally *tally);
    uint64_t games;
} ways[] = {
    /* Each game's first way is its yardstick. The textbook goes first of all: rand() takes a lock
     * once a process has had threads. */
    {&game_tictactoe, "textbook", by_textbook, 500000},
    {&game_tictactoe, "the rules", by_rules, 500000},
    {&game_tictactoe, "simulate, portable", by_portable, 50000000},
    {&game_tictactoe, "simulate, one thread", by_one_thread, 100000000},
    {&game_tictactoe, "simulate, all cores", by_all_cores, 200000000},
    {&game_tictactwo, "the rules", by_rules, 50000},
    {&game_tictactwo, "simulate, one thread", by_one_thread, 500000},
    {&game_tictactwo, "simulate, all cores", by_all_cores, 1000000},
};

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void) {
    static Tally tallies[COUNT_OF(ways)];
    double rates[COUNT_OF(ways)] = {0}, yardstick = 1;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            double started_s = now_s();
            ways[i].play(ways[i].game, ways[i].games, &tallies[i]);
            double rate = (double)ways[i].games / (now_s() - started_s);
            if (rate > rates[i]) rates[i] = rate;
        }
    printf("%-12s %-21s %15s %7s %11s\n", "game", "played by", "million games/s", "ratio",
           "mean plies");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (!i || ways[i].game != ways[i - 1].game) yardstick = rates[i];
        printf("%-12s %-21s %15.2f %7.1f %11.2f\n", ways[i].game->name, ways[i].name,
               rates[i] / 1e6, rates[i] / yardstick, tally_mean_length(&tallies[i]));
    }
    return 0;
}
