/* tictactwo history: a player's finished games and totals. */
#include <inttypes.h>
#include <time.h>

#include "client/cli/command.h"
#include "client/model/words.h"
#include "client/term/arguments.h"
#include "client/term/records.h"
#include "proto/writer.h"

enum { USUAL_LIMIT = 20 };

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

static bool show_history(Ask *ask, const char *name, const Arguments *arguments, Fault *fault) {
    Buf request = {0};
    write_message(&request, "history");
    write_text(&request, "name", name);
    write_int(&request, "limit", arguments->limit ? arguments->limit : USUAL_LIMIT);
    if (arguments->app.setup.game) write_text(&request, "game", arguments->app.setup.game->name);
    if (arguments->before) write_int(&request, "before", arguments->before);
    Push reply;
    bool found = ask_for(ask, &request, PUSH_HISTORY, &reply, fault);
    if (found) print_history(&reply.history);
    push_free(&reply);
    return found;
}

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv, " name token game limit before ca plain ", &arguments) ||
        !arguments_read_server(argv[0], &arguments))
        return EXIT_USAGE;
    const LinkConfig *link = &arguments.app.link;
    Identity latest;
    identity_take(&latest, IDENTITY_ONLOOKER, &link->address, NULL);
    identity_release(&latest);
    if (!link->name && !*latest.name)
        return command_failed("say whose games to list, with --name NAME");
    Fault fault;
    Ask *ask = records_connect(link, &fault);
    bool shown =
        ask && show_history(ask, link->name ? link->name : latest.name, &arguments, &fault);
    ask_close(ask);
    return shown ? EXIT_DONE : command_failed("%s", fault.text);
}

const Command command_history = {
    "history", GROUP_STUDY, "list a player's finished games and totals",
    "Usage: tictactwo history [SERVER] [OPTION]...\n"
    "List a player's finished games, newest first, with their totals. See one again\n"
    "with 'tictactwo replay --match NUMBER'.\n\n"
    "  --name NAME        whose games (default: the name that you last played under)\n"
    "  --token TOKEN      the name's token, if it is not saved: shows private games\n"
    "  --game GAME        only tictactwo or tictactoe\n"
    "  --limit N          how many games (20)\n"
    "  --before NUMBER    go on from an earlier page\n" HELP_CA "\n" HELP_SERVER,
    run};
