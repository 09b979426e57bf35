/* A bot that speaks the protocol itself, and plays at random.
 *
 *     cc socket_bot.c -ljansson -o socket_bot && ./socket_bot HOST PORT NAME [GAME]
 *
 * With a GAME it seeks one game and ends. With none it stays and plays what it is given, as in a
 * tournament. Put the token of a registered name in $TICTACTWO_TOKEN. */
#include <err.h>
#include <jansson.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *choose(const json_t *turn) {
    const json_t *legal = json_object_get(turn, "legal");
    return json_array_get(legal, (size_t)random() % json_array_size(legal));
}

static int connect_to(const char *host, const char *port) {
    struct addrinfo *found;
    int link = -1,
        error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error) errx(1, "%s: %s", host, gai_strerror(error));
    for (const struct addrinfo *at = found; at && link < 0; at = at->ai_next) {
        link = socket(at->ai_family, SOCK_STREAM, 0);
        if (link < 0 || !connect(link, at->ai_addr, at->ai_addrlen)) continue;
        close(link);
        link = -1;
    }
    if (link < 0) err(1, "%s:%s", host, port);
    freeaddrinfo(found);
    setsockopt(link, IPPROTO_TCP, TCP_NODELAY, &(int){1},
               sizeof(int)); /* or writes can wait 40 ms */
    return link;
}

static void send_message(int link, json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
    if (!text || dprintf(link, "%s\n", text) < 0) errx(1, "cannot send a message");
    free(text);
    json_decref(message);
}

static bool has(const json_t *message, const char *key, const char *value) {
    const char *text = json_string_value(json_object_get(message, key));
    return text && !strcmp(text, value);
}

/* Returns whether to go on. */
static bool handle(int link, const json_t *message, const char *game) {
    bool yours = json_is_true(json_object_get(message, "yours"));
    if (has(message, "type", "welcome") && game) {
        send_message(link, json_pack("{ss ss}", "type", "seek", "game", game));
    } else if (has(message, "type", "turn") && yours) {
        json_t *move = json_pack("{ss sO}", "type", "move", "move", choose(message));
        json_object_set(move, "room", json_object_get(message, "room"));
        json_object_set(move, "match", json_object_get(message, "match"));
        json_object_set(move, "ply", json_object_get(message, "ply"));
        send_message(link, move);
    } else if (has(message, "type", "state") && has(message, "status", "over")) {
        json_dumpf(json_object_get(message, "result"), stdout, 0);
        putchar('\n');
        return !game;
    } else if (has(message, "type", "rejected") && yours) {
        warnx("%s", json_string_value(json_object_get(message, "message")));
    } else if (has(message, "type", "error")) {
        errx(1, "%s", json_string_value(json_object_get(message, "message")));
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 4 || argc > 5) errx(2, "usage: socket_bot HOST PORT NAME [GAME]");
    srandom((unsigned)getpid());
    setvbuf(stdout, NULL, _IOLBF, 0);
    int link = connect_to(argv[1], argv[2]);
    send_message(link, json_pack("{ss ss ss?}", "type", "hello", "name", argv[3], "token",
                                 getenv("TICTACTWO_TOKEN")));
    FILE *input = fdopen(link, "r");
    for (bool going = true; going;) {
        json_t *message = json_loadf(input, JSON_DISABLE_EOF_CHECK, NULL);
        if (!message) errx(1, "the server closed the connection");
        going = handle(link, message, argv[4]);
        json_decref(message);
    }
    return fclose(input);
}
