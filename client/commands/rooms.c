/* tictactwo rooms: list a server's public rooms. */
#include <inttypes.h>

#include "client/cli/command.h"
#include "client/model/words.h"
#include "client/term/arguments.h"
#include "client/term/records.h"
#include "proto/writer.h"

/* The names come last, where no width of theirs can upset the columns. */
static void print_room(const PushRoom *room, bool is_first) {
    if (is_first) puts("ROOM        GAME       STATUS   MOVES  CLOCK   WATCHING  PLAYERS");
    bool full = *room->players[0] && *room->players[1];
    printf("%-11s %-10s %-8s %5d  %-7s %8" PRId64 "  %s%s%s\n", room->room, room->game->name,
           room->status == PUSH_WAITING ? "waiting" : "playing", room->ply,
           words_clock(room->clock).text, room->spectators, room->players[0], full ? " v " : "",
           room->players[1]);
}

/* Prints the page after *after, and leaves there the next one's mark, or 0. */
static bool print_page(Ask *ask, const Game *game, int64_t *after, size_t *count, Fault *fault) {
    Buf request = {0};
    write_message(&request, "list");
    write_int(&request, "limit", LIMIT_PAGE);
    if (game) write_text(&request, "game", game->name);
    if (*after) write_int(&request, "after", *after);
    Push reply;
    bool listed = ask_for(ask, &request, PUSH_ROOMS, &reply, fault);
    for (size_t i = 0; listed && i < reply.rooms.count; i++)
        print_room(&reply.rooms.rooms[i], (*count)++ == 0);
    *after = listed && reply.rooms.next > *after ? reply.rooms.next : 0;
    push_free(&reply);
    return listed;
}

static int run(const CommandLine *line) {
    LinkConfig link = {0};
    const Game *game = NULL;
    bool plain;
    Option options[] = {option_game(&game, "only %s"),
                        OPTIONS_ONLOOKER(&link),
                        option_switch("--plain", &plain, NULL), /* the output is always plain */
                        option_server_note(),
                        {0}};
    options_server(line, *options_read(line, options, 1), &link);
    Fault fault;
    Ask *ask = records_connect(&link, &fault);
    int64_t after = 0;
    size_t count = 0;
    bool listed = ask != NULL;
    while (listed && (listed = print_page(ask, game, &after, &count, &fault)) && after) continue;
    ask_close(ask);
    if (!listed) return command_failed("%s", fault.text);
    if (!count) puts("No rooms are open. 'tictactwo play' opens one.");
    return EXIT_DONE;
}

const Command command_rooms = {
    "rooms", GROUP_PLAY, "list a server's rooms",
    "Usage: tictactwo rooms [SERVER] [OPTION]...\n"
    "List the public rooms, oldest first. Join a waiting one with 'play --room CODE',\n"
    "or follow any with 'watch --room CODE'.\n",
    run};
