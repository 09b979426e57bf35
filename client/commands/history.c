/* tictactwo history: a player's finished games and totals. */
#include <inttypes.h>
#include <time.h>

#include "client/cli/options.h"
#include "client/model/words.h"
#include "client/term/records.h"
#include "proto/writer.h"

typedef struct {
    const Game *game; /* NULL: all */
    int64_t limit, before;
} Query;

static void print_game(const PushPastGame *game) {
    time_t seconds = game->ended_at / 1000;
    struct tm parts;
    char ended[32] = "";
    if (localtime_r(&seconds, &parts)) strftime(ended, sizeof ended, "%F %R", &parts);
    const char *outcome = game->result.winner == game->seat ? "won" : "lost";
    if (!game->result.winner) outcome = game->result.reason == REASON_ABORTED ? "-" : "draw";
    printf("%7" PRId64 "  %-16s  %-9s  %4d  %5d  %-6s  %-10s  %s\n", game->match, ended,
           game->game->name, game->seat, game->plies, outcome, reason_code(game->result.reason),
           game->players[game->seat == 1]);
}

static void print_history(const PushHistory *history) {
    printf("%s: %s\n", history->name,
           words_score(history->wins, history->losses, history->draws).text);
    if (!history->count) return;
    puts("\n  MATCH  ENDED             GAME       SEAT  MOVES  RESULT  REASON      OPPONENT");
    for (size_t i = 0; i < history->count; i++) print_game(&history->games[i]);
    if (history->next) printf("\nFor older games, add --before %" PRId64 ".\n", history->next);
}

static bool show_history(Ask *ask, const char *name, const Query *query, Fault *fault) {
    Buf request = {0};
    write_message(&request, "history");
    write_text(&request, "name", name);
    write_int(&request, "limit", query->limit);
    if (query->game) write_text(&request, "game", query->game->name);
    if (query->before) write_int(&request, "before", query->before);
    Push reply;
    bool found = ask_for(ask, &request, PUSH_HISTORY, &reply, fault);
    if (found) print_history(&reply.history);
    push_free(&reply);
    return found;
}

static int run(const CommandLine *line) {
    LinkConfig link = {0};
    Query query = {.limit = 20};
    bool plain;
    Option options[] = {
        option_name(&link.name, "whose games (default: the name that you last played under); its "
                                "token shows the private ones too"),
        option_token(&link),
        option_game(&query.game, "only %s"),
        option_int64("--limit N", &query.limit, 1, LIMIT_PAGE, "how many games (default 20)"),
        option_int64("--before NUMBER", &query.before, 1, INT64_MAX, "go on from an earlier page"),
        option_ca(&link),
        option_switch("--plain", &plain, NULL), /* the output is always plain */
        option_server_note(),
        {0}};
    options_server(line, *options_read(line, options, 1), &link);
    Identity latest;
    identity_take(&latest, IDENTITY_ONLOOKER, &link.address, NULL);
    identity_release(&latest);
    if (!link.name && !*latest.name)
        return command_failed("say whose games to list, with --name NAME");
    Fault fault;
    Ask *ask = records_connect(&link, &fault);
    bool shown = ask && show_history(ask, link.name ? link.name : latest.name, &query, &fault);
    ask_close(ask);
    return shown ? EXIT_DONE : command_failed("%s", fault.text);
}

const Command command_history = {
    "history", GROUP_STUDY, "list a player's finished games and totals",
    "Usage: tictactwo history [SERVER] [OPTION]...\n"
    "List a player's finished games, newest first, with their totals. See one again\n"
    "with 'tictactwo replay --match NUMBER'.\n",
    run};
