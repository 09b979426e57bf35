/* Reads the command line of `tictactwo admin`; client/admin does the work. */
#include "client/admin/actions.h"
#include "common/base/text.h"
#include "proto/tournament.h"

#define NAME "admin"
#define ACTION_WORDS "roster, who, kick, abort, game, backup, tournament or export"

enum {
    TAKES_ID = 1,
    TAKES_SETTINGS = 2,
    TAKES_FORFEITS = 4,
    OPTIONAL_OPERAND = 8,
    PREFERS_CSV = 16
};

typedef struct {
    const char *group; /* the first of two words, or NULL */
    const char *word;
    const char *operand; /* as the help calls it, or NULL */
    bool (*run)(Order *order);
    const char *request;
    int flags;
} Action;

static const Action actions[] = {
    {"roster", "import", "FILE", action_import, "admin_import"},
    {"roster", "list", NULL, action_show_tokens, "admin_roster"},
    {"roster", "reset", "NAME", action_show_tokens, "admin_reset"},
    {"roster", "remove", "NAME", action_on_name, "admin_remove"},
    {NULL, "who", NULL, action_who, "admin_who"},
    {NULL, "kick", "NAME", action_on_name, "admin_kick"},
    {NULL, "abort", "ROOM", action_abort, "admin_abort"},
    {NULL, "game", "MATCH", action_steps, "admin_steps"},
    {NULL, "backup", "FILE", action_backup, "admin_backup", OPTIONAL_OPERAND},
    {"tournament", "run", NULL, action_run, "admin_start", TAKES_SETTINGS},
    {"tournament", "start", NULL, action_start, "admin_start", TAKES_SETTINGS},
    {"tournament", "wait", NULL, action_wait, "standings", TAKES_ID},
    {"tournament", "list", NULL, action_list, "tournaments"},
    {"tournament", "standings", NULL, action_steer, "standings", TAKES_ID},
    {"tournament", "games", NULL, action_games, "admin_games", TAKES_ID},
    {"tournament", "pause", NULL, action_steer, "admin_pause", TAKES_ID},
    {"tournament", "resume", NULL, action_steer, "admin_resume", TAKES_ID},
    {"tournament", "stop", NULL, action_steer, "admin_stop", TAKES_ID},
    {"tournament", "withdraw", "NAME", action_steer, "admin_withdraw", TAKES_ID},
    {"tournament", "replay", "MATCH", action_replay, "admin_replay", TAKES_ID | TAKES_FORFEITS},
    {"export", "standings", NULL, action_steer, "standings", TAKES_ID | PREFERS_CSV},
    {"export", "games", NULL, action_games, "admin_games", TAKES_ID | PREFERS_CSV},
};

static const struct option options[] = {
    {"tournament", required_argument, NULL, 't'},
    {"forfeits", required_argument, NULL, 'x'},
    {"name", required_argument, NULL, 'n'},
    {"game", required_argument, NULL, 'g'},
    {"format", required_argument, NULL, 'f'},
    {"rounds", required_argument, NULL, 'r'},
    {"entrants", required_argument, NULL, 'e'},
    {"entrants-file", required_argument, NULL, 'E'},
    {"openings", required_argument, NULL, 'o'},
    {"seed", required_argument, NULL, 's'},
    {"clock", required_argument, NULL, 'c'},
    {"move-limit", required_argument, NULL, 'm'},
    {"parallel", required_argument, NULL, 'p'},
    {"wait", required_argument, NULL, 'w'},
    {"rest", required_argument, NULL, 'b'},
    DESK_OPTIONS,
    {0},
};

static bool set_int(Order *order, const char *option, const char *key, int64_t min, int64_t max) {
    int64_t value;
    if (!option_int(NAME, option, optarg, min, max, &value)) return false;
    write_int(&order->settings, key, value);
    return true;
}

static bool set_duration(Order *order, const char *option, const char *key) {
    int64_t ms;
    if (!option_seconds(NAME, option, optarg, 0, &ms)) return false;
    write_int(&order->settings, key, ms);
    return true;
}

static bool set_clock(Order *order) {
    PushClock clock;
    if (!option_clock(NAME, optarg, &clock)) return false;
    write_object(&order->settings, "clock");
    write_int(&order->settings, "initial_ms", clock.initial_ms);
    write_int(&order->settings, "increment_ms", clock.increment_ms);
    write_object_end(&order->settings);
    return true;
}

static bool take_setting(Order *order, int option) {
    const Game *game;
    switch (option) {
    case 'n':
        write_text(&order->settings, "name", optarg);
        return true;
    case 'g':
        write_text(&order->settings, "game", optarg);
        return option_game(NAME, optarg, &game);
    case 'f':
        write_text(&order->settings, "format", optarg);
        return tournament_format_find(optarg) != FORMAT_COUNT ||
               !command_misused(NAME, "unknown format '%s': choose round-robin or swiss", optarg);
    case 'e':
        order->entrants = optarg;
        return true;
    case 'E':
        order->entrant_file = optarg;
        return true;
    case 'r':
        return set_int(order, "--rounds", "rounds", 1, LIMIT_ENTRANTS / 2);
    case 'o':
        return set_int(order, "--openings", "openings", 0, LIMIT_OPENINGS);
    case 's':
        return set_int(order, "--seed", "seed", 0, TOURNAMENT_MAX_SEED);
    case 'm':
        return set_int(order, "--move-limit", "move_limit", 1, GAME_MAX_PLIES);
    case 'p':
        return set_int(order, "--parallel", "parallel", 1, LIMIT_PARALLEL);
    case 'c':
        return set_clock(order);
    case 'w':
        return set_duration(order, "--wait", "wait_ms");
    case 'b':
        return set_duration(order, "--rest", "rest_ms");
    default:
        return false;
    }
}

/* Notes in *used which TAKES_ flags the options call for. */
static bool read_options(int argc, char **argv, Order *order, int *used) {
    bool good = true, seen[128] = {0};
    for (int option; good && (option = command_option(argc, argv, options)) != -1;) {
        if (desk_take_option(&order->desk, option, optarg)) continue;
        *used |= option == 't' ? TAKES_ID : option == 'x' ? TAKES_FORFEITS : TAKES_SETTINGS;
        if (seen[option])
            good = !command_misused(NAME, "the option with the value '%s' is given twice", optarg);
        else if (option == 't')
            good = option_int(NAME, "--tournament", optarg, 1, INT32_MAX, &order->desk.tournament);
        else if (option == 'x')
            order->forfeits = optarg;
        else
            good = take_setting(order, option);
        seen[option] = true;
    }
    return good;
}

static const char *first_word(const Action *action) {
    return action->group ? action->group : action->word;
}

static bool starts_action(const char *word) {
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (!strcmp(first_word(&actions[i]), word)) return true;
    return false;
}

/* `words` ends with NULL. Reports the misuse if they name no action. */
static const Action *find_action(char **words) {
    Buf choices = {0};
    const Action *found = NULL;
    for (const Action *action = actions; *words && action < actions + COUNT_OF(actions); action++) {
        if (strcmp(first_word(action), words[0]) != 0) continue;
        if (!action->group || (words[1] && !strcmp(action->word, words[1]))) found = action;
        buf_printf(&choices, "%s%s", choices.size ? ", " : "", action->word);
    }
    if (!found && choices.size)
        command_misused(NAME, "'%s' takes one of: %s", words[0], choices.data);
    else if (!found && *words)
        command_misused(NAME, "unknown action '%s': choose " ACTION_WORDS, *words);
    else if (!found)
        command_misused(NAME, "say what to do: " ACTION_WORDS);
    buf_free(&choices);
    return found;
}

static int read_operand(const Action *action, char **words, int used, Order *order) {
    bool takes = action->operand && !order->forfeits;
    if (used & ~action->flags)
        return command_misused(NAME, "'%s' does not take %s", action->word,
                               used & ~action->flags & TAKES_SETTINGS ? "a new tournament's options"
                               : used & ~action->flags & TAKES_ID     ? "--tournament"
                                                                      : "--forfeits");
    if (takes && !*words && !(action->flags & OPTIONAL_OPERAND))
        return command_misused(NAME, "'%s' needs a %s", action->word, action->operand);
    if (*words && words[takes])
        return command_misused(NAME, "unexpected '%s' (a name with blanks needs quotes)",
                               words[takes]);
    order->operand = *words;
    bool numeric = takes && *words && !strcmp(action->operand, "MATCH");
    return numeric && !option_int(NAME, "MATCH", *words, 1, INT64_MAX, &order->match) ? EXIT_USAGE
                                                                                      : EXIT_DONE;
}

static int obey(int argc, char **argv, Order *order) {
    int used = 0;
    if (!read_options(argc, argv, order, &used)) return EXIT_USAGE;
    char **words = argv + optind;
    const char *server = *words && !starts_action(*words) ? *words++ : NULL;
    const Action *action = find_action(words);
    if (!action) return EXIT_USAGE;
    int status = read_operand(action, words + (action->group ? 2 : 1), used, order);
    if (!status) status = desk_prepare(&order->desk, NAME, server, true);
    if (status) return status;
    if (action->flags & PREFERS_CSV && order->desk.form == OUTPUT_TABLE)
        order->desk.form = OUTPUT_CSV;
    order->request = action->request;
    return action->run(order) ? EXIT_DONE : EXIT_FAILED;
}

static int run(int argc, char **argv) {
    Order order = {0};
    buf_add_char(&order.settings, ' '); /* so that the first field gets its comma too */
    int status = obey(argc, argv, &order);
    desk_close(&order.desk);
    buf_free(&order.settings);
    return status;
}

const Command command_admin = {
    NAME,
    GROUP_HOST,
    "run a server's roster, tournaments and backups",
    "Usage: tictactwo admin [SERVER] [OPTION]... ACTION\n"
    "Run a class's server. With no SERVER or --data it is the one on this machine.\n\n"
    "  roster import FILE        register a class, and print name,token as CSV\n"
    "  roster list               print the names and tokens again\n"
    "  roster reset NAME         give a name a new token\n"
    "  roster remove NAME        take a name off the roster\n"
    "  who                       list the connections, each with its last error\n"
    "  kick NAME                 disconnect a player\n"
    "  abort ROOM                end a game, so that it counts for nobody\n"
    "  game MATCH                list a game's moves and refusals with their times\n"
    "  backup [FILE]             copy the live database\n"
    "  tournament run            start a tournament, wait, and print the standings\n"
    "  tournament start | wait   the two halves of run\n"
    "  tournament list | standings | games\n"
    "  tournament pause | resume | stop\n"
    "  tournament withdraw NAME  give an entrant's remaining games to the opponents\n"
    "  tournament replay MATCH   play a game again; or all of --forfeits NAME\n"
    "  export standings | games  print them as CSV, or with --json\n\n"
    "  --tournament ID    which one (default: the newest)\n" DESK_HELP
    "\nOptions of tournament run and start:\n"
    "  --name TEXT        its title\n" HELP_GAME
    "  --format FORMAT    round-robin (default) or swiss\n"
    "  --rounds N         Swiss rounds (default: enough to find a winner)\n"
    "  --entrants WHO     connected (default: the registered players who are),\n"
    "                     roster, or names between commas; or --entrants-file FILE\n"
    "  --openings N       drawn openings that each pair plays from both seats\n"
    "                     (default 2); 0 plays from the empty board\n"
    "  --seed N           chooses the openings and the first Swiss round\n"
    "  --clock MIN+SEC    time and increment (default 1+1); or as in 10s+100ms\n"
    "  --move-limit N     plies until a draw (default 100)\n"
    "  --parallel N       games at once for each entrant (default 1)\n"
    "  --wait TIME        for an absent entrant (default: the server's --grace)\n"
    "  --rest TIME        between an entrant's games (default 0s)\n\n" HELP_SERVER,
    run,
};
