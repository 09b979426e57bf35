/* The part of the Storage that rosters, ratings and tournaments need. The same rules hold. */
#pragma once

#include <limits.h>

#include "server/core/core.h"
#include "server/tournament/tournament.h"

/* Stored together, so that the largest tournament is a few thousand writes. */
enum { FIXTURES_IN_A_PAGE = 32 };

typedef struct {
    char text[NAME_SIZE];
} Name;

typedef struct {
    Name name;
    double value;
    int64_t games;
} Rating;

/* A tournament's line in a list. The settings hold only its name, game and format. */
typedef struct {
    int64_t id;
    TournamentSettings settings;
    TournamentStatus status;
    int entrants, played, total;
} TournamentSummary;

typedef struct HostStorage {
    /* Each list fills its array with at most `limit` items, and returns how many. */
    int (*list_members)(Storage *storage, Name *names, int limit);
    /* What a name's token was derived from, or 0. */
    int64_t (*find_salt)(Storage *storage, const char *name);
    void (*save_salt)(Storage *storage, const char *name, int64_t salt);

    /* Leaves the rating as it is if the name has none. */
    void (*find_rating)(Storage *storage, const Game *game, Rating *rating);
    void (*save_rating)(Storage *storage, const Game *game, const Rating *rating);
    int (*list_ratings)(Storage *storage, const Game *game, Rating *best, int limit);

    int64_t (*last_tournament)(Storage *storage);
    /* Newest first. */
    int (*list_tournaments)(Storage *storage, bool unfinished, TournamentSummary *list, int limit);
    /* The caller frees a tournament that was found. */
    bool (*find_tournament)(Storage *storage, int64_t id, Tournament *tournament);
    /* All but its entrants and fixtures. */
    void (*save_tournament)(Storage *storage, const Tournament *tournament);
    void (*save_entrant)(Storage *storage, const Tournament *tournament, int index);
    void (*save_fixtures)(Storage *storage, const Tournament *tournament, int page);

    /* Copies all that is committed to a new file, and gives its path. Unlike the rest it may be
     * called on any thread, and reports its own failure. */
    bool (*back_up)(const Storage *storage, int64_t wall_ms, char path[PATH_MAX], Fault *fault);
} HostStorage;
