/* What a tournament costs the server: the real core and store, with no sockets and no waiting for
 * the disk. Each game is a move by each and a resignation, each in a pass of its own, so the time
 * is mostly that of seating, storing and rating it.
 *
 *     tournament NEW_FOLDER ENTRANTS OPENINGS [stop | absent]
 *     tournament NEW_FOLDER ENTRANTS ladder
 *
 * With `stop` the host stops a round robin at once, and with `absent` nobody comes to play. A
 * ladder is measured after 10,000 games and after 100,000. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/ai/rating.h"
#include "common/base/rng.h"
#include "common/base/text.h"
#include "server/core/core.h"
#include "server/host/host.h"
#include "server/store/store.h"

typedef struct {
    Session *session;
    bool playing;
    int players[2];
    char move[2]; /* a legal one, in its turn */
} Peer;

enum { MEASURED_GAMES = 5000, MEASURED_STANDINGS = 50 };

static Core *core;
static Now now = {1, 1};
static Peer host, field[LIMIT_ENTRANTS];
static int64_t entrants;
static double longest_pass_ms, loop_ms, jobs_ms;

/* The time that this thread has run, so that other programs do not count. */
static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

/* What follows the text in the lines, or NULL. */
static const char *after(Span lines, const char *text) {
    const char *found = memmem(lines.data, lines.size, text, strlen(text));
    return found ? found + strlen(text) : NULL;
}

static void hear(Peer *peer, Span lines) {
    CHECK(!after(lines, "{\"type\":\"error\"") && !after(lines, "{\"type\":\"rejected\""));
    if (peer == &host) return;
    if (after(lines, "\"status\":\"over\"")) peer->playing = false;
    const char *joined = after(lines, "{\"type\":\"joined\"");
    if (joined) {
        lines = (Span){joined, lines.size - (joined - lines.data)};
        char *second;
        *peer = (Peer){peer->session, true};
        peer->players[0] = (int)strtol(after(lines, "\"players\":[\"p"), &second, 10);
        peer->players[1] = (int)strtol(second + strlen("\",\"p"), NULL, 10);
    }
    if (after(lines, "\"yours\":true")) *peer->move = *after(lines, "\"legal\":[\"");
}

/* Jobs, which a server runs on other threads, are timed apart. */
static void run_pass(Peer *speaker, const char *line) {
    double began_ms = cpu_ms();
    Fault fault;
    if (line) core_receive(core, speaker->session, line, strlen(line));
    core_expire(core);
    CHECK(core_commit(core, &fault));
    double took_ms = cpu_ms() - began_ms;
    loop_ms += took_ms;
    longest_pass_ms = fmax(longest_pass_ms, took_ms);
    for (CoreOutput output; core_take_output(core, &output);) hear(output.owner, output.lines);
    for (Job *job; (job = core_take_job(core));) {
        began_ms = cpu_ms();
        job->run(job);
        core_finish_job(core, job);
        jobs_ms += cpu_ms() - began_ms;
    }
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
    while (core_deadline(core) <= now.ms) run_pass(NULL, NULL);
}

static void report(const char *what) {
    printf("%s: the longest pass took %.1f ms\n", what, longest_pass_ms);
    longest_pass_ms = 0;
}

/* The entrants' true ratings are spread evenly over 1,000 points. */
static void end_game(const int players[2], Rng *rng) {
    for (int side = 0; side < 2; side++)
        say(&field[players[side]], "{\"type\":\"move\",\"move\":\"%s\"}",
            field[players[side]].move);
    double share = rating_expected_score(1000.0 * (players[0] - players[1]) / (double)entrants, 0);
    say(&field[players[rng_below(rng, 1000000) < 1e6 * share]], "{\"type\":\"resign\"}");
}

/* Ends up to `most` games, a millisecond apart, and says what each cost. */
static void play(int most, bool quietly) {
    static Rng rng = {1};
    int games = 0;
    loop_ms = jobs_ms = longest_pass_ms = 0;
    for (; games < most; games++) {
        int first = (int)rng_below(&rng, entrants), tried = 0;
        while (tried < entrants && !field[(first + tried) % entrants].playing) tried++;
        if (tried == entrants) break;
        core_set_time(core, now = (Now){now.ms + 1, now.wall_ms + 1});
        Peer one = field[(first + tried) % entrants];
        end_game(one.players, &rng);
    }
    if (games && !quietly)
        printf("%d games: each took %.0f us on the loop, and %.0f us in jobs\n", games,
               loop_ms * 1000 / games, jobs_ms * 1000 / games);
}

static void time_answer(const char *request, int times) {
    loop_ms = jobs_ms = 0;
    for (int i = 0; i < times; i++) say(&host, "%s", request);
    printf("%s: %.2f ms on the loop, and %.2f ms in jobs\n", request, loop_ms / times,
           jobs_ms / times);
}

static void measure_ladder(void) {
    for (int played = 0, games = 10000; games <= 100000; played = games, games *= 10) {
        printf("up to %d games\n", games);
        play(games - played - MEASURED_GAMES, true);
        play(MEASURED_GAMES, false);
        report("playing");
        time_answer("{\"type\":\"standings\"}", MEASURED_STANDINGS);
        time_answer("{\"type\":\"entrant\",\"name\":\"p0\"}", 5);
        time_answer("{\"type\":\"leaderboard\",\"game\":\"tictactoe\"}", 5);
    }
}

int main(int argc, char **argv) {
    int64_t openings = 0;
    Fault fault = {"usage: tournament NEW_FOLDER ENTRANTS {OPENINGS [stop | absent] | ladder}"};
    bool ladder = argc == 4 && text_same(argv[3], "ladder");
    bool understood = argc >= 4 && text_to_int(argv[2], 2, LIMIT_ENTRANTS, &entrants) &&
                      (ladder || text_to_int(argv[3], 0, LIMIT_OPENINGS, &openings));
    const char *twist = argc > 4 ? argv[4] : "";
    CoreConfig config = {.admin_token = "admin", .random_bytes = rng_system_bytes, &host_side};
    Store *store = understood ? store_open(argv[1], &fault) : NULL;
    core = store ? core_open(&config, store_storage(store), now, &fault) : NULL;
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
        "{\"type\":\"admin_start\",\"game\":\"tictactoe\",\"entrants\":\"roster\",\"seed\":1,"
        "\"rest_ms\":0,\"openings\":%d,\"format\":\"%s\"}",
        (int)openings, ladder ? "ladder" : "round-robin");
    report("starting");
    if (text_same(twist, "stop")) {
        say(&host, "{\"type\":\"admin_stop\"}");
        report("stopping");
    } else if (ladder) {
        measure_ladder();
    } else if (!text_same(twist, "absent")) {
        play(INT32_MAX, false);
        report("playing");
    }
    longest_pass_ms = 0;
    say(&host, "{\"type\":\"standings\"}");
    report("standings");
    core_close(core);
    store_close(store);
    return EXIT_SUCCESS;
}
