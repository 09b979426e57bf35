#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/load/report.h"

static const char help[] =
    "Usage: tictactwo load [SERVER] [OPTION]...\n"
    "Play many matches of random moves on a server of your own, and report its speed.\n"
    "The games are real, and the server keeps their records.\n"
    "\n"
    "Latency runs from when a move was due until the opponent has it. With --pace, a\n"
    "move that had to wait for the one before it counts that wait too.\n"
    "\n"
    "  --matches N         matches in play at once (default 100)\n"
    "  --rooms N           matches that share each pair of connections (default 1)\n"
    "  --pace N            moves a second in each match (default 0: no waiting)\n"
    "  --replies           give each move an id, as the clients for people do, and so\n"
    "                      ask for a reply at once; without it the moves are a bot's\n"
    "  --duration SECONDS  how long to measure (default 10); Ctrl-C ends it early\n"
    "  --warmup SECONDS    how long to play before that (default 1)\n"
    "  --game GAME         tictactwo (default) or tictactoe\n"
    "  --pid PID           also report this server process's CPU time and memory\n"
    "  --relay             SERVER is a bare relay, which pairs connections and sends\n"
    "                      both a line for each line: the floor to compare with\n"
    "  --json              print one line of JSON\n";

static bool read_pace(const char *text, int64_t *interval_ns) {
    char *end;
    double pace = strtod(text, &end);
    if (end != text && !*end && (pace == 0 || (pace >= 0.001 && pace <= 1000))) {
        *interval_ns = pace == 0 ? 0 : (int64_t)(1e9 / pace);
        return true;
    }
    command_misused("load", "--pace takes 0, or moves a second from 0.001 to 1000, not '%s'", text);
    return false;
}

static bool read_option(int option, LoadConfig *config) {
    switch (option) {
    case 'm':
        return option_int("load", "--matches", optarg, 1, LIMIT_ROOMS, &config->matches);
    case 'r':
        return option_int("load", "--rooms", optarg, 1, LIMIT_PLAYER_ROOMS, &config->rooms);
    case 'p':
        return read_pace(optarg, &config->interval_ns);
    case 'd':
        return option_seconds("load", "--duration", optarg, 1, &config->duration_ms);
    case 'w':
        return option_seconds("load", "--warmup", optarg, 0, &config->warmup_ms);
    case 'g':
        return option_game("load", optarg, &config->game);
    case 'P':
        return option_int("load", "--pid", optarg, 1, INT32_MAX, &config->pid);
    case 'i':
        return config->replies = true;
    case 'R':
        return config->relay = true;
    default:
        return false;
    }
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

static int run(int argc, char **argv) {
    static const struct option options[] = {{"matches", required_argument, NULL, 'm'},
                                            {"rooms", required_argument, NULL, 'r'},
                                            {"pace", required_argument, NULL, 'p'},
                                            {"duration", required_argument, NULL, 'd'},
                                            {"warmup", required_argument, NULL, 'w'},
                                            {"game", required_argument, NULL, 'g'},
                                            {"pid", required_argument, NULL, 'P'},
                                            {"relay", no_argument, NULL, 'R'},
                                            {"replies", no_argument, NULL, 'i'},
                                            {"json", no_argument, NULL, 'j'},
                                            {0}};
    LoadConfig config = {.game = game_list[0],
                         .matches = 100,
                         .rooms = 1,
                         .warmup_ms = 1000,
                         .duration_ms = 10000,
                         .on_playing = on_playing};
    bool json = false;
    for (int option; (option = command_option(argc, argv, options)) != -1;)
        if (option == 'j')
            json = true;
        else if (!read_option(option, &config))
            return EXIT_USAGE;

    if (argc - optind > 1)
        return command_misused("load", "unexpected argument '%s'", argv[optind + 1]);
    Fault fault;
    if (!server_address_parse(argv[optind], &config.address, &fault))
        return command_misused("load", "%s", fault.text);
    if (config.address.tls) return command_misused("load", "a load test needs plain TCP");
    if (config.relay && config.rooms > 1)
        return command_misused("load", "a relay has no rooms: leave out --rooms");
    return measure(&config, json);
}

const Command command_load = {"load", GROUP_HOST, "measure a server's speed with many matches",
                              help, run};
