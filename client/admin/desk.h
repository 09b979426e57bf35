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

/* Rows for a command's table of options, which desk_take_option handles. */
enum {
    DESK_CA = 1000,
    DESK_DATA,
    DESK_TOKEN_FILE,
    DESK_NAME,
    DESK_TOKEN,
    DESK_JSON,
    DESK_CSV,
    DESK_BOM
};
// clang-format off
#define DESK_OPTIONS                                          \
    {"ca", required_argument, NULL, DESK_CA},                 \
    {"data", required_argument, NULL, DESK_DATA},             \
    {"token-file", required_argument, NULL, DESK_TOKEN_FILE}, \
    {"json", no_argument, NULL, DESK_JSON},                   \
    {"csv", no_argument, NULL, DESK_CSV},                     \
    {"bom", no_argument, NULL, DESK_BOM}
#define DESK_MEMBER_OPTIONS                                   \
    {"name", required_argument, NULL, DESK_NAME},             \
    {"token", required_argument, NULL, DESK_TOKEN}
// clang-format on
#define DESK_MEMBER_HELP                                                                           \
    "\nA server with --members-only needs the admin token, or a member's --name and\n"             \
    "--token. A bot that is running under that name plays on.\n"
#define DESK_HELP                                                                                  \
    "  --json, --csv      print JSON or CSV; --bom marks CSV as UTF-8, for Excel\n"                \
    "  --data DIR         the server's data folder, which holds the admin token\n"                 \
    "  --token-file FILE  a copy of that token; or set TICTACTWO_ADMIN_TOKEN\n" HELP_CA

/* False if the option is not one of those. */
bool desk_take_option(Desk *desk, int option, const char *value);

/* Reads SERVER, or NULL for this machine, and finds the admin token. Returns an exit status. */
int desk_prepare(Desk *desk, const char *command, const char *server, bool token_required);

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
