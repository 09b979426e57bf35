/* What ratings and tournaments need kept. The rules of server/core/storage.h hold. */
#pragma once

#include "server/core/storage.h"
#include "server/tournament/tournament.h"

typedef struct {
    char name[NAME_SIZE];
    double value;
    int64_t games;
} Rating;

/* A tournament's line in a list. */
typedef struct {
    int64_t id;
    TournamentSettings settings;
    TournamentStatus status;
    int entrants, played, total;
} TournamentSummary;

enum { ALL_FIXTURES = INT32_MAX };

typedef struct HostStorage {
    /* The rating, or `otherwise`, of an account whose game is being stored. A failure fails the
     * commit, so that no result is ever kept without its ratings. */
    double (*rating_to_change)(Storage *storage, const Game *game, int64_t account,
                               double otherwise);
    /* Sets the rating, and adds to the number of its games. */
    void (*save_rating)(Storage *storage, const Game *game, int64_t account, double value,
                        int games);

    /* All but its entrants and fixtures. */
    void (*save_tournament)(Storage *storage, const Tournament *tournament);
    void (*save_entrant)(Storage *storage, const Tournament *tournament, int index);
    void (*save_fixture)(Storage *storage, const Tournament *tournament, int index);
    /* Ends all of its waiting fixtures as aborted. */
    void (*abort_waiting)(Storage *storage, const Tournament *tournament);

    /* These belong to the archive: use them in a job that reads it, or while the core opens. */

    /* Gives the newest tournament's id or 0, and those of the unfinished, oldest first. */
    bool (*load)(Archive *archive, int64_t *newest, int64_t unfinished[LIMIT_TOURNAMENTS],
                 Fault *fault);
    /* Appends at most `limit` of Rating, best first. */
    bool (*list_ratings)(Archive *archive, const Game *game, int limit, Buf *ratings, Fault *fault);
    /* Appends at most `limit` of TournamentSummary, newest first. */
    bool (*list_tournaments)(Archive *archive, int limit, Buf *summaries, Fault *fault);
    /* With at most `limit` of its fixtures, from index `first`. The caller frees one that is
     * found. */
    Read (*find_tournament)(Archive *archive, int64_t id, int first, int limit,
                            Tournament *tournament, Fault *fault);
} HostStorage;
