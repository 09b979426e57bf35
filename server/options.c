#include "server/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "server/net/http.h"
#include "server/net/logger.h"

typedef enum {
    FLAG_LISTEN,
    FLAG_DATA,
    FLAG_GRACE,
    FLAG_MEMBERS_ONLY,
    FLAG_MAX_CONNECTIONS,
    FLAG_TLS_CERT,
    FLAG_TLS_KEY,
    FLAG_REQUIRE_TLS,
    FLAG_PUBLIC_URL,
    FLAG_TRUSTED_PROXY,
    FLAG_ALLOW_ORIGIN,
    FLAG_LOG_LEVEL,
    FLAG_HELP, /* this and what follows have no variable */
    FLAG_VERSION,
    FLAG_COUNT
} Flag;

static const struct {
    const char *name, *value, *help;
    const char *expected; /* for the message about a wrong value */
} flags[FLAG_COUNT] = {
    {"listen", "HOST:PORT", "default :7332, all addresses; port 0 picks one",
     "HOST:PORT, [IPV6]:PORT or :PORT, with a port up to 65535"},
    {"data", "DIR", "default $XDG_STATE_HOME/tictactwo", "a folder"},
    {"grace", "SECONDS", "how long an absent player's games wait; default 60",
     "a number of seconds from 0 to 2592000"},
    {"members-only", NULL, "admit only the names of the imported roster", "yes or no"},
    {"max-connections", "N", "default 50000, or what the descriptor limit allows",
     "a whole number from 1 to 1000000"},
    {"tls-cert", "FILE", "also take TLS, with this PEM certificate and chain", "a file"},
    {"tls-key", "FILE", "the certificate's PEM key", "a file"},
    {"require-tls", NULL, "refuse players who come without TLS", "yes or no"},
    {"public-url", "URL", "the page's address, for invitations and the Origin check",
     "a URL such as https://games.example.org/"},
    {"trusted-proxy", "IP,...", "believe the X-Forwarded-For header from these",
     "IP addresses with commas between"},
    {"allow-origin", "URL,...", "let the pages of these sites open a WebSocket",
     "origins such as https://example.org, with no path and commas between"},
    {"log-level", "LEVEL", "debug, info (the default), warn or error",
     "debug, info, warn or error"},
    {"help", NULL, "show this text"},
    {"version", NULL, "show the version"},
};

enum { FIRST_OPTION = 256, LONGEST_GRACE_S = 30 * 24 * 60 * 60, MOST_CONNECTIONS = 1000000 };

void options_print_help(void) {
    puts("Usage: tictactwo-server [OPTION]...\n"
         "Host Tic-Tac-Two and tic-tac-toe for terminals, browsers and bots, on one port.\n\n"
         "Options:");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        char usage[32];
        snprintf(usage, sizeof usage, "%s %s", flags[flag].name,
                 flags[flag].value ? flags[flag].value : "");
        printf("  --%-20s  %s\n", usage, flags[flag].help);
    }
    puts("\nEach option can also be set in the environment: --tls-cert is TICTACTWO_TLS_CERT,\n"
         "and --members-only is TICTACTWO_MEMBERS_ONLY=yes. The command line wins.\n\n"
         "SIGINT and SIGTERM stop the server, and games go on when it is started again.\n"
         "SIGHUP reloads the certificate. The host's token is the file DIR/admin-token.");
}

static bool read_switch(const char *text, bool *on) {
    *on = http_list_holds("1,yes,true,on", text);
    return *on || http_list_holds("0,no,false,off", text);
}

static bool read_listen(const char *text, Address *address) {
    int64_t port;
    Fault fault;
    if (text[strspn(text, "0123456789")]) return address_parse(text, DEFAULT_PORT, address, &fault);
    if (!text_to_int(text, 0, 65535, &port)) return false;
    *address = (Address){.port = (int)port};
    return true;
}

static bool read_grace(const char *text, int64_t *grace_ms) {
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0 && seconds <= LONGEST_GRACE_S)) return false;
    *grace_ms = (int64_t)(seconds * 1000);
    return true;
}

static bool is_origin(const char *text) {
    HttpUrl url;
    return http_parse_url(text, &url) && !*url.path;
}

static bool is_list_of(const char *text, bool (*fits)(const char *item)) {
    char *copy = mem_copy_text(text);
    bool all = true;
    for (char *rest = copy; rest && all;) all = fits(text_trim(strsep(&rest, ",")));
    free(copy);
    return all;
}

static bool apply(Flag flag, const char *text, ServerConfig *config) {
    HttpUrl url;
    switch (flag) {
    case FLAG_LISTEN:
        return read_listen(text, &config->listen);
    case FLAG_DATA:
        config->data = text;
        return true;
    case FLAG_GRACE:
        return read_grace(text, &config->grace_ms);
    case FLAG_MEMBERS_ONLY:
        return read_switch(text, &config->members_only);
    case FLAG_MAX_CONNECTIONS:
        return text_to_int(text, 1, MOST_CONNECTIONS, &config->max_connections);
    case FLAG_TLS_CERT:
        config->tls_cert = text;
        return true;
    case FLAG_TLS_KEY:
        config->tls_key = text;
        return true;
    case FLAG_REQUIRE_TLS:
        return read_switch(text, &config->require_tls);
    case FLAG_PUBLIC_URL:
        return http_parse_url(config->public_url = text, &url);
    case FLAG_TRUSTED_PROXY:
        return is_list_of(config->trusted_proxies = text, address_is_number);
    case FLAG_ALLOW_ORIGIN:
        return is_list_of(config->allowed_origins = text, is_origin);
    default:
        return logger_find_level(text, &config->log_level);
    }
}

/* `given` is the command line's value, or NULL to look in the environment. */
static bool settle(Flag flag, const char *given, ServerConfig *config, Fault *fault) {
    char source[40];
    snprintf(source, sizeof source, given ? "--%s" : "TICTACTWO_%s", flags[flag].name);
    if (!given) {
        for (char *at = source; *at; at++) *at = *at == '-' ? '_' : text_upper(*at);
        given = getenv(source);
        if (!given || !*given) return true;
    }
    return (*given && apply(flag, given, config)) ||
           FAIL(fault, "%s takes %s, not '%s'", source, flags[flag].expected, given);
}

static bool read_command_line(int argc, char **argv, const char **given, Fault *fault) {
    struct option options[FLAG_COUNT + 1] = {0};
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        options[flag] =
            (struct option){flags[flag].name, flags[flag].value != NULL, NULL, FIRST_OPTION + flag};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == ':') return FAIL(fault, "%s needs a value", argv[optind - 1]);
        if (option == '?' && optopt >= FIRST_OPTION)
            return FAIL(fault, "--%s takes no value", flags[optopt - FIRST_OPTION].name);
        if (option == '?' && optopt) return FAIL(fault, "unknown option -%c", optopt);
        if (option == '?') return FAIL(fault, "unknown option %s", argv[optind - 1]);
        given[option == 'h' ? FLAG_HELP : option - FIRST_OPTION] = optarg ? optarg : "yes";
    }
    return optind >= argc || FAIL(fault, "unexpected argument '%s'", argv[optind]);
}

static bool check_tls(const ServerConfig *config, Fault *fault) {
    if (!config->tls_cert != !config->tls_key)
        return FAIL(fault, "--tls-cert and --tls-key go together");
    return config->tls_cert || !config->require_tls ||
           FAIL(fault, "--require-tls needs --tls-cert and --tls-key");
}

OptionsVerdict options_read(int argc, char **argv, ServerConfig *config, Fault *fault) {
    const char *given[FLAG_COUNT] = {0};
    if (!read_command_line(argc, argv, given, fault)) return OPTIONS_WRONG;
    if (given[FLAG_HELP]) return OPTIONS_HELP;
    if (given[FLAG_VERSION]) return OPTIONS_VERSION;
    *config = (ServerConfig){.listen.port = DEFAULT_PORT,
                             .grace_ms = DEFAULT_GRACE_MS,
                             .max_connections = LIMIT_CONNECTIONS,
                             .log_level = LOG_INFO};
    for (Flag flag = 0; flag < FLAG_HELP; flag++)
        if (!settle(flag, given[flag], config, fault)) return OPTIONS_WRONG;
    return check_tls(config, fault) ? OPTIONS_RUN : OPTIONS_WRONG;
}
