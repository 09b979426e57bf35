/* What `tictactwo admin` can do. An action prints its result, or leaves the cause of its failure in
 * the session. */
#pragma once

#include "client/admin/session.h"

/* A new tournament. What is NULL, negative or no clock is left to the server. */
typedef struct {
    const char *name, *format;
    const char *against; /* levels, between commas */
    const Game *game;
    TimeControl clock;
    int64_t rounds, openings, seed, parallel, wait_ms, rest_ms;
    int move_limit;
} NewTournament;

typedef struct HostAction HostAction;

typedef struct {
    Session session;
    const HostAction *action;
    const char *operand; /* NULL if an optional one was left out */
    int64_t match;       /* the operand, if it is a number */

    NewTournament settings;
    const char *entrants;     /* --entrants */
    const char *entrant_file; /* --entrants-file */
    const char *forfeits;     /* --forfeits */
} Task;

enum {
    TAKES_ID = 1,
    TAKES_SETTINGS = 2,
    TAKES_FORFEITS = 4,
    OPTIONAL_OPERAND = 8,
    PREFERS_CSV = 16
};

struct HostAction {
    const char *group; /* the first of two words, or NULL */
    const char *word;
    const char *operand; /* as the help calls it, or NULL */
    bool (*run)(Task *task);
    const char *request; /* the type that it sends */
    int flags;
};

/* Ends with {0}. */
extern const HostAction host_actions[];
