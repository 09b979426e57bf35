/* Plays many games between two players, on several threads. Each game's chances come from the seed
 * and the game's number alone, so the number of threads changes nothing. */
#pragma once

#include "common/ai/level.h"
#include "common/ai/tally.h"
#include "common/rules/match.h"

typedef struct {
    int worker;      /* the asking thread, from 0 */
    int player;      /* 0 for the first, 1 for the second */
    Match *match;    /* numbered from 1; for `ask` to read, and to give a `why` */
    int64_t took_ms; /* for `ask` to set */
} SelfplayTurn;

typedef struct {
    Level level;
    /* If set, plays in the level's place: returns a legal move, or 0 to forfeit the game. */
    Move (*ask)(void *context, SelfplayTurn *turn);
} SelfplayPlayer;

typedef struct {
    const Game *game;
    const Table *table; /* if a level needs it */
    SelfplayPlayer players[2];
    const Position *starts; /* taken in turn */
    int start_count;
    /* The first player makes the first move; with `alternate`, each start is played twice running,
     * and the second time the second player does. */
    bool alternate;
    int move_limit;    /* 0 for none */
    TimeControl clock; /* runs only for players that are asked */
    int threads;
    uint64_t games, seed;

    /* Optional; called on the caller's thread ten times a second. Returning false stops the run,
     * and games that it cuts short are not counted. */
    bool (*progress)(void *context, uint64_t played);
    /* Optional; called on the worker's thread with each finished game, which it may take for its
     * own. Returning false stops the run. */
    bool (*finished)(void *context, int worker, Match *match, int first_seat);
    void *context;
} Selfplay;

/* Adds the results to `tally`, unless they go to `finished`. */
void selfplay_run(const Selfplay *selfplay, Tally *tally);
