#include <stdio.h>

#include "client/admin/desk.h"

static const Column table[] = {
    {"#"}, {"Name", "name"}, {"Rating", "rating"}, {"Games", "games"}, {0}};
static const Column csv[] = {
    {"rank"}, {"name", "name"}, {"rating", "rating"}, {"games", "games"}, {0}};

static int show(Desk *desk, const Game *game, int64_t limit) {
    Buf *request = desk_begin(desk, "leaderboard");
    write_text(request, "game", game->name);
    write_int(request, "limit", limit);
    if (!desk_call(desk)) return EXIT_FAILED;
    if (desk->form == OUTPUT_TABLE && !reply_size(reply_at(desk->reply, "players")))
        printf("No two registered players have finished a game of %s yet.\n", game->title);
    else
        desk_print(desk, "players", table, csv);
    return EXIT_DONE;
}

static int run(const CommandLine *line) {
    Desk desk = {0};
    const Game *game = game_list[0];
    int64_t limit = DEFAULT_PAGE;
    Option options[] = {
        option_game(&game, NULL),
        option_int64("--limit N", &limit, 1, LIMIT_PAGE, "how many, up to 200 (default 50)"),
        OPTIONS_DESK(&desk),
        OPTIONS_MEMBER(&desk),
        option_server_note(),
        {0}};
    int status = desk_prepare(&desk, line, *options_read(line, options, 1), false);
    if (!status) status = show(&desk, game, limit);
    desk_close(&desk);
    return status;
}

const Command command_leaderboard = {
    "leaderboard",
    GROUP_HOST,
    "list a server's registered players by Elo rating",
    "Usage: tictactwo leaderboard [SERVER] [OPTION]...\n"
    "List the registered players by Elo rating. Each game has its own ratings.\n",
    run,
};
