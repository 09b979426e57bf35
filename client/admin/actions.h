/* What `tictactwo admin` can do. An action prints its result or the cause of its failure. */
#pragma once

#include <stdio.h>

#include "client/admin/desk.h"

/* A new tournament. What is NULL, negative or no clock is left to the server. */
typedef struct {
    const char *name, *format;
    const Game *game;
    PushClock clock;
    int64_t rounds, openings, seed, parallel, wait_ms, rest_ms;
    int move_limit;
} Settings;

typedef struct {
    Desk desk;
    const char *request; /* the type that the action sends */
    const char *operand; /* NULL if an optional one was left out */
    int64_t match;       /* the operand, if it is a number */

    Settings settings;
    const char *entrants;     /* --entrants */
    const char *entrant_file; /* --entrants-file */
    const char *forfeits;     /* --forfeits */
} Order;

/* roster_actions.c */
bool action_import(Order *order);
bool action_show_tokens(Order *order);
/* Sends a file's names, or those of a list with commas, ahead of the request that takes them.
 * Returns how many, or 0 on failure. */
int action_send_file(Desk *desk, const char *path);
int action_send_list(Desk *desk, const char *list);

/* server_actions.c */
bool action_on_name(Order *order);
bool action_who(Order *order);
/* Lists the members whom a `who` reply lacks, if there are any. */
void action_print_missing(FILE *out, const char *label, const Reply *who);
bool action_abort(Order *order);
bool action_steps(Order *order);
bool action_backup(Order *order);

/* tournament_actions.c */
bool action_start(Order *order);
bool action_run(Order *order);
bool action_wait(Order *order);
bool action_steer(Order *order);
bool action_replay(Order *order);
bool action_list(Order *order);
bool action_games(Order *order);
