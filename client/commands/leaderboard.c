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

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"game", required_argument, NULL, 'g'},
        {"limit", required_argument, NULL, 'l'},
        DESK_OPTIONS,
        DESK_MEMBER_OPTIONS,
        {0},
    };
    Desk desk = {0};
    const Game *game = game_list[0];
    int64_t limit = DEFAULT_PAGE;
    for (int option; (option = command_option(argc, argv, options)) != -1;) {
        bool good = desk_take_option(&desk, option, optarg);
        if (option == 'g') good = option_game(argv[0], optarg, &game);
        if (option == 'l') good = option_int(argv[0], "--limit", optarg, 1, LIMIT_PAGE, &limit);
        if (!good) return EXIT_USAGE;
    }
    if (argc - optind > 1)
        return command_misused(argv[0], "unexpected argument '%s'", argv[optind + 1]);
    int status = desk_prepare(&desk, argv[0], argv[optind], false);
    if (!status) status = show(&desk, game, limit);
    desk_close(&desk);
    return status;
}

const Command command_leaderboard = {
    "leaderboard",
    GROUP_HOST,
    "list a server's registered players by Elo rating",
    "Usage: tictactwo leaderboard [SERVER] [OPTION]...\n"
    "List the registered players by Elo rating. Each game has its own ratings.\n\n" HELP_GAME
    "  --limit N          how many, up to 200 (default 50)\n" DESK_HELP DESK_MEMBER_HELP
    "\n" HELP_SERVER,
    run,
};
