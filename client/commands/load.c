#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/load/load.h"

static const char about[] =
    "Usage: tictactwo load [SERVER] [OPTION]...\n"
    "Play many matches of random moves on a server of your own, and report its speed.\n"
    "The games are real, and the server keeps their records.\n"
    "Its guests have no secrets, so it sends plain lines, as socket bots do, unless\n"
    "SERVER starts with tls:// or has a key.\n"
    "\n"
    "Latency runs from when a move was due until both players have it, and a match\n"
    "makes no move before they do. With --pace, a move that had to wait for the one\n"
    "before it counts that wait too.\n";

static bool read_pace(const Argument *argument) {
    char *end;
    double pace = strtod(argument->text, &end);
    if (end == argument->text || *end || !(pace == 0 || (pace >= 0.001 && pace <= 1000)))
        return false;
    *(int64_t *)argument->option->target = pace == 0 ? 0 : (int64_t)(1e9 / pace);
    return true;
}

static void on_playing(void) { fputs("All matches have begun.\n", stderr); }

static int measure(const LoadConfig *config, bool json) {
    LoadReport report = {0};
    Fault fault;
    if (!load_run(config, &report, &fault)) return command_failed("%s", fault.text);
    Buf out = {0};
    (json ? load_write_json : load_write_text)(config, &report, &out);
    command_print(&out);
    return EXIT_DONE;
}

static int run(const CommandLine *line) {
    LoadConfig config = {.game = game_list[0],
                         .matches = 100,
                         .rooms = 1,
                         .warmup_ms = 1000,
                         .duration_ms = 10000,
                         .on_playing = on_playing};
    bool json = false;
    Option options[] = {
        option_int64("--matches N", &config.matches, 1, LIMIT_ROOMS,
                     "matches in play at once (default 100)"),
        option_int64("--rooms N", &config.rooms, 1, LIMIT_PLAYER_ROOMS,
                     "matches that share each pair of connections (default 1)"),
        {"--pace N", "moves a second in each match (default 0: no waiting)", read_pace,
         &config.interval_ns, "0, or moves a second from 0.001 to 1000"},
        option_switch("--replies", &config.replies,
                      "give each move an id, as the clients for people do, and so "
                      "ask for a reply at once; without it the moves are a bot's"),
        option_seconds("--duration SECONDS", &config.duration_ms, 1,
                       "how long to measure (default 10); Ctrl-C ends it early"),
        option_seconds("--warmup SECONDS", &config.warmup_ms, 0,
                       "how long to play before that (default 1)"),
        option_game(&config.game, NULL),
        option_int64("--pid PID", &config.pid, 1, INT32_MAX,
                     "also report this server process's CPU time and memory"),
        option_switch("--relay", &config.relay,
                      "SERVER is a bare relay, which pairs connections and sends "
                      "both a line for each line: the floor to compare with"),
        option_switch("--websocket", &config.websocket, "connect as the web page does"),
        option_text("--ca FILE", &config.ca,
                    "use TLS, and check the server against this certificate"),
        option_switch("--json", &json, "print one line of JSON"),
        {0}};
    Fault fault;
    if (!server_address_parse(*options_read(line, options, 1), &config.address, &fault))
        options_misused(line, "%s", fault.text);
    config.tls =
        config.ca || config.address.security == SECURITY_CERTIFICATE || *config.address.key.text;
    if (config.relay && (config.tls || config.websocket))
        options_misused(line, "--relay needs plain TCP");
    if (config.relay && config.rooms > 1)
        options_misused(line, "a relay has no rooms: leave out --rooms");
    return measure(&config, json);
}

const Command command_load = {"load", GROUP_HOST, "measure a server's speed with many matches",
                              about, run};
