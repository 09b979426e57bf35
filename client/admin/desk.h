/* The host's side of a conversation with a server: the options that say how to reach it, one
 * request at a time, and printing the answers. A function that fails has already said why on
 * standard error. The holder calls desk_close. */
#pragma once

#include "client/admin/sheet.h"
#include "client/cli/options.h"
#include "client/link/ask.h"
#include "proto/writer.h"

typedef enum { OUTPUT_TABLE, OUTPUT_JSON, OUTPUT_CSV } OutputForm;

typedef struct {
    LinkConfig config;
    const char *data, *token_file; /* where the admin token is */
    OutputForm form;
    bool bom;           /* CSV starts with a byte-order mark */
    int64_t tournament; /* 0 for the newest */

    const char *spare_token; /* the admin token, tried if an onlooker is turned away */
    Buf token, request;
    Ask *ask;
    Reply *reply; /* the latest */
} Desk;

Option option_output(const char *form, Desk *desk, OutputForm output, const char *help);

/* Several rows each. */
#define OPTIONS_DESK(desk)                                                                         \
    option_output("--json", desk, OUTPUT_JSON, "print JSON"),                                      \
        option_output("--csv", desk, OUTPUT_CSV, "print CSV"),                                     \
        option_output("--bom", desk, OUTPUT_CSV, "print CSV that is marked as UTF-8, for Excel"),  \
        option_text("--data DIR", &(desk)->data,                                                   \
                    "the server's data folder, which holds the admin token"),                      \
        option_text("--token-file FILE", &(desk)->token_file,                                      \
                    "a copy of that token; or set TICTACTWO_ADMIN_TOKEN"),                         \
        option_ca(&(desk)->config)
#define OPTIONS_MEMBER(desk)                                                                       \
    option_name(&(desk)->config.name, "a member's name, which a members-only server needs if you " \
                                      "lack the admin token; a bot of that name plays on"),        \
        option_token(&(desk)->config)
#define OPTION_TOURNAMENT(desk)                                                                    \
    option_int64("--tournament ID", &(desk)->tournament, 1, INT32_MAX,                             \
                 "which one (default: the newest)")

/* Reads SERVER, or NULL for this machine, and finds the admin token. Returns an exit status. */
int desk_prepare(Desk *desk, const CommandLine *line, const char *server, bool token_required);

/* Starts a request, to which the caller may add fields. It names the desk's tournament, if any. */
Buf *desk_begin(Desk *desk, const char *type);
/* Sends it, connecting if need be, and puts the answer in desk->reply. */
bool desk_call(Desk *desk);
/* The same for a request that is safe to repeat: it waits out a lost link or a restart. */
bool desk_call_patiently(Desk *desk);

/* Prints the reply in the desk's form: all of it as JSON, or else the list at `path`. */
void desk_print(const Desk *desk, const char *path, const Column *table, const Column *csv);
/* Asks for every page of a list, and prints each as it comes. JSON also gets the last page's fields
 * that `also` names, up to a NULL; it may be NULL itself. */
bool desk_print_pages(Desk *desk, const char *type, const char *path, const Column *table,
                      const Column *csv, const char *const *also);

void desk_close(Desk *desk);
