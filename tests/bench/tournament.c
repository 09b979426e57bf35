/* What a round robin costs the server: the real core and store, with no sockets and no waiting for
 * the disk. Each game is resigned at once in a pass of its own, so the time is that of seating,
 * storing and rating it.
 *
 *     tournament NEW_FOLDER ENTRANTS OPENINGS [stop | absent]
 *
 * With `stop` the host stops it at once, and with `absent` nobody comes to play. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/rng.h"
#include "common/base/text.h"
#include "server/core/core.h"
#include "server/host/host.h"
#include "server/store/store.h"

typedef struct {
    Session *session;
    bool playing;
} Peer;

static Core *core;
static double longest_pass_ms;

/* The time that this thread has run, so that other programs do not count. */
static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static bool holds(Span lines, const char *text) {
    return memmem(lines.data, lines.size, text, strlen(text));
}

static void run_pass(Peer *speaker, const char *line) {
    double began_ms = cpu_ms();
    Fault fault;
    if (line) core_receive(core, speaker->session, line, strlen(line));
    core_expire(core);
    CHECK(core_commit(core, &fault));
    for (CoreOutput output; core_take_output(core, &output);) {
        Peer *peer = output.owner;
        CHECK(!holds(output.lines, "{\"type\":\"error\""));
        if (holds(output.lines, "\"status\":\"over\"")) peer->playing = false;
        if (holds(output.lines, "{\"type\":\"joined\"")) peer->playing = true;
    }
    double took_ms = cpu_ms() - began_ms;
    if (took_ms > longest_pass_ms) longest_pass_ms = took_ms;
}

static void say(Peer *peer, const char *format, ...) PRINTF_LIKE(2, 3);
static void say(Peer *peer, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!peer->session) peer->session = core_connect(core, peer, "bench");
    run_pass(peer, line);
    while (core_deadline(core) <= 0) run_pass(NULL, NULL);
}

static void report(const char *what) {
    printf("%s: the longest pass took %.1f ms\n", what, longest_pass_ms);
    longest_pass_ms = 0;
}

static void play(Peer *field, int entrants) {
    Rng rng = {1};
    double began_ms = cpu_ms();
    int games = 0;
    for (;; games++) {
        int first = (int)rng_below(&rng, entrants), tried = 0;
        while (tried < entrants && !field[(first + tried) % entrants].playing) tried++;
        if (tried == entrants) break;
        say(&field[(first + tried) % entrants], "{\"type\":\"resign\"}");
    }
    if (games) printf("%d games, %.0f us each\n", games, (cpu_ms() - began_ms) * 1000 / games);
}

int main(int argc, char **argv) {
    static Peer host, field[LIMIT_ENTRANTS];
    int64_t entrants, openings;
    Fault fault = {"usage: tournament NEW_FOLDER ENTRANTS OPENINGS [stop | absent]"};
    bool understood = argc >= 4 && text_to_int(argv[2], 2, LIMIT_ENTRANTS, &entrants) &&
                      text_to_int(argv[3], 0, LIMIT_OPENINGS, &openings);
    const char *twist = argc > 4 ? argv[4] : "";
    CoreConfig config = {.admin_token = "admin", .random_bytes = rng_system_bytes, &host_side};
    Store *store = understood ? store_open(argv[1], &fault) : NULL;
    core = store ? core_open(&config, store_storage(store), (Now){0, 1}, &fault) : NULL;
    if (!core) {
        fprintf(stderr, "%s\n", fault.text);
        return EXIT_FAILURE;
    }
    store_skip_syncs(store);
    say(&host, "{\"type\":\"hello\",\"admin\":\"admin\"}");
    for (int i = 0; i < entrants; i++) {
        if (!text_same(twist, "absent")) {
            say(&field[i], "{\"type\":\"hello\",\"name\":\"p%d\"}", i);
            say(&field[i], "{\"type\":\"register\"}");
        }
        say(&host, "{\"type\":\"admin_import\",\"names\":[\"p%d\"]}", i);
    }
    longest_pass_ms = 0;
    say(&host,
        "{\"type\":\"admin_start\",\"game\":\"tictactoe\",\"entrants\":\"roster\","
        "\"seed\":1,\"openings\":%d}",
        (int)openings);
    report("starting");
    if (text_same(twist, "stop")) say(&host, "{\"type\":\"admin_stop\"}");
    play(field, (int)entrants);
    report("ending");
    say(&host, "{\"type\":\"standings\"}");
    report("standings");
    core_close(core);
    store_close(store);
    return EXIT_SUCCESS;
}
