/* What `tictactwo admin` can do. An action prints its result, or leaves the cause of its failure in
 * the session. */
#pragma once

#include <stdio.h>

#include "client/admin/session.h"

/* A new tournament. What is NULL, negative or no clock is left to the server. */
typedef struct {
    const char *name, *format;
    const Game *game;
    TimeControl clock;
    int64_t rounds, openings, seed, parallel, wait_ms, rest_ms;
    int move_limit;
} NewTournament;

typedef struct {
    Session session;
    const char *request; /* the type that the action sends */
    const char *operand; /* NULL if an optional one was left out */
    int64_t match;       /* the operand, if it is a number */

    NewTournament settings;
    const char *entrants;     /* --entrants */
    const char *entrant_file; /* --entrants-file */
    const char *forfeits;     /* --forfeits */
} Task;

/* roster_actions.c */
bool action_import(Task *task);
bool action_show_tokens(Task *task);
/* Sends a file's names, or those of a list with commas, ahead of the request that takes them.
 * Returns how many, or 0 on failure. */
int action_send_file(Session *session, const char *path);
int action_send_list(Session *session, const char *list);

/* server_actions.c */
bool action_on_name(Task *task);
bool action_who(Task *task);
/* Lists the members whom a `who` reply lacks, if there are any. */
void action_print_missing(FILE *out, const char *label, const Json *who);
bool action_abort(Task *task);
bool action_steps(Task *task);
bool action_backup(Task *task);

/* tournament_actions.c */
bool action_start(Task *task);
bool action_run(Task *task);
bool action_wait(Task *task);
/* Any request that is answered with the standings. */
bool action_standings(Task *task);
bool action_replay(Task *task);
bool action_list(Task *task);
bool action_games(Task *task);
