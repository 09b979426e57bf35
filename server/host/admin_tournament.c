/* The host's requests that start and steer tournaments. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/text.h"
#include "server/core/lookup.h"
#include "server/host/commands.h"
#include "server/host/namelist.h"
#include "server/host/results.h"
#include "server/tournament/pairing.h"
#include "server/tournament/standings.h"

enum { RANDOM_SEEDS = 1000000 }; /* short enough to type again */

static void conclude(Session *session, Event *event) {
    director_advance(session->core, event);
    results_reply_standings(session, event);
}

static void read_settings(Core *core, Request *request, TournamentSettings *settings) {
    const char *name = request_text(request, "name"), *format = request_text(request, "format");
    const Game *game = request_game(request, game_list[0]);
    TimeControl clock = request_clock(request);
    if (!clock.initial_ms)
        clock = (TimeControl){DEFAULT_TOURNAMENT_INITIAL_MS, DEFAULT_TOURNAMENT_INCREMENT_MS};
    *settings = (TournamentSettings){
        .game = game,
        .format = format ? tournament_format_find(format) : FORMAT_ROUND_ROBIN,
        .rounds = request_int(request, "rounds", 1, LIMIT_ENTRANTS / 2, 0),
        .openings = request_int(request, "openings", 0, LIMIT_OPENINGS, DEFAULT_OPENINGS),
        .seed = request_int(request, "seed", 0, TOURNAMENT_MAX_SEED,
                            rng_below(&core->rng, RANDOM_SEEDS)),
        .initial_ms = clock.initial_ms,
        .increment_ms = clock.increment_ms,
        .move_limit = request_int(request, "move_limit", 1, GAME_MAX_PLIES, game->move_limit),
        .parallel = request_int(request, "parallel", 1, LIMIT_PARALLEL, 1),
        .wait_ms = request_int(request, "wait_ms", 0, LIMIT_CLOCK_MS, core->config.grace_ms),
        .rest_ms = request_int(request, "rest_ms", 0, LIMIT_CLOCK_MS, 0),
    };
    if (settings->format == FORMAT_COUNT)
        request_refuse(request, ERROR_BAD_REQUEST, "\"format\" must be round-robin or swiss.");
    long length = name ? text_printable_length(name) : 0;
    if (length < 0 || length > LIMIT_NAME_CHARACTERS)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "A tournament's name has at most %d characters, on one line.",
                       LIMIT_NAME_CHARACTERS);
    if (name) text_copy(settings->name, sizeof settings->name, name);
}

static void enter(Tournament *tournament, Request *request, const Player *player) {
    if (tournament->entrant_count == LIMIT_ENTRANTS) {
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "A tournament has at most %d entrants. List those who are to play.",
                       LIMIT_ENTRANTS);
        return;
    }
    Entrant entrant = {0};
    text_copy(entrant.name, sizeof entrant.name, player->name);
    tournament_add_entrant(tournament, &entrant);
}

static void enter_list(Core *core, Tournament *tournament, Request *request, NameList list) {
    for (int i = 0; i < list.count && !request->error; i++) {
        const Player *player = player_load(core, list.names[i].text);
        if (player && player->account.registered)
            enter(tournament, request, player);
        else
            request_refuse(request, ERROR_NO_SUCH_PLAYER,
                           "%s is not registered. Check the spelling, or import the name first.",
                           list.names[i].text);
    }
}

static void enter_connected(Core *core, Tournament *tournament, Request *request) {
    LIST_EACH(player, &core->players, Player, link) {
        if (player->session && player->account.registered) enter(tournament, request, player);
    }
    if (tournament->entrant_count < 2)
        request_refuse(request, ERROR_NOT_ALLOWED,
                       "A tournament needs at least 2 entrants, and %s registered player is "
                       "connected. Have them connect with their tokens, or enter the whole roster.",
                       tournament->entrant_count ? "only one" : "no");
}

static void read_entrants(Session *session, Request *request, Tournament *tournament) {
    Core *core = session->core;
    NameList list = namelist_take(session, request);
    const char *group = request_text(request, "entrants");
    if (!group) group = list.count ? "listed" : "connected";
    if (text_same(group, "listed")) {
        enter_list(core, tournament, request, list);
    } else if (text_same(group, "roster") && !list.count) {
        NameList members = namelist_members(core);
        enter_list(core, tournament, request, members);
        free(members.names);
    } else if (text_same(group, "connected") && !list.count) {
        enter_connected(core, tournament, request);
    } else {
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"entrants\" must be connected or roster, or listed with \"names\".");
    }
    free(list.names);
}

static int compare_names(const void *one, const void *other) {
    return strcasecmp(((const Entrant *)one)->name, ((const Entrant *)other)->name);
}

/* By name, so that a seed repeats a draw whoever connected first. The order decides nothing in a
 * round robin, but it pairs the first Swiss round. */
static void order_entrants(Tournament *tournament) {
    Entrant *entrants = tournament->entrants;
    qsort(entrants, tournament->entrant_count, sizeof *entrants, compare_names);
    if (tournament->settings.format != FORMAT_SWISS) return;
    Rng rng = {tournament->settings.seed};
    for (int last = tournament->entrant_count - 1; last > 0; last--) {
        uint32_t other = rng_below(&rng, last + 1);
        SWAP(entrants[last], entrants[other]);
    }
}

static void check_capacity(const Core *core, Request *request) {
    if (core->events.count >= LIMIT_TOURNAMENTS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "%d tournaments are unfinished, which is the limit. Stop one first.",
                       LIMIT_TOURNAMENTS);
}

void handle_admin_start(Session *session, Request *request) {
    Tournament tournament = {0};
    Fault fault;
    read_settings(session->core, request, &tournament.settings);
    read_entrants(session, request, &tournament);
    check_capacity(session->core, request);
    if (!request->error && !pairing_plan(&tournament, &fault))
        request_refuse(request, ERROR_NOT_ALLOWED, "%s", fault.text);
    if (!request->error) {
        order_entrants(&tournament);
        conclude(session, director_enter(session->core, &tournament));
    }
    tournament_free(&tournament);
}

static Event *lookup_unfinished(Session *session, Request *request) {
    Event *event = results_lookup(session, request);
    if (!event || event->tournament.status != TOURNAMENT_FINISHED) return event;
    request_refuse(request, ERROR_NOT_ALLOWED, "Tournament %" PRId64 " has finished.",
                   event->tournament.id);
    return NULL;
}

static void steer(Session *session, Request *request, void (*action)(Core *core, Event *event)) {
    Event *event = lookup_unfinished(session, request);
    if (!event) return;
    action(session->core, event);
    conclude(session, event);
}

void handle_admin_pause(Session *session, Request *request) {
    steer(session, request, director_pause);
}

void handle_admin_resume(Session *session, Request *request) {
    steer(session, request, director_resume);
}

void handle_admin_stop(Session *session, Request *request) {
    steer(session, request, director_stop);
}

/* ENTRANT_NONE if the request is refused. */
static int lookup_entrant(Request *request, const Event *event) {
    request_need(request, "name");
    const char *name = request_text(request, "name");
    if (request->error) return ENTRANT_NONE;
    int entrant = tournament_find_entrant(&event->tournament, name);
    if (entrant == ENTRANT_NONE)
        request_refuse(request, ERROR_NO_SUCH_PLAYER, "%.128s is not in tournament %" PRId64 ".",
                       name, event->tournament.id);
    return entrant;
}

void handle_admin_withdraw(Session *session, Request *request) {
    Event *event = lookup_unfinished(session, request);
    int entrant = event ? lookup_entrant(request, event) : ENTRANT_NONE;
    if (entrant == ENTRANT_NONE) return;
    director_set_withdrawn(session->core, event, entrant, true);
    conclude(session, event);
}

/* Makes the tournament ready for games that are played again, unless the request is refused. */
static bool reopen(Core *core, Request *request, Event *event) {
    TournamentStatus status = event->tournament.status;
    if (status == TOURNAMENT_FINISHED) check_capacity(core, request);
    if (!request->error && status != TOURNAMENT_PAUSED) director_resume(core, event);
    return !request->error;
}

static bool was_forfeited_by(const Fixture *fixture, int entrant) {
    int seat = fixture->entrants[0] == entrant ? 1 : fixture->entrants[1] == entrant ? 2 : 0;
    return seat && fixture_counts(fixture) && fixture->result.winner != seat &&
           (!fixture->match || standings_is_forfeit(fixture->result.reason));
}

static void replay_forfeits(Session *session, Request *request) {
    Event *event = results_lookup(session, request);
    int entrant = event ? lookup_entrant(request, event) : ENTRANT_NONE;
    if (entrant == ENTRANT_NONE) return;
    const Tournament *tournament = &event->tournament;
    bool any = tournament->entrants[entrant].withdrawn;
    for (int i = 0; i < tournament->fixture_count; i++)
        any |= was_forfeited_by(&tournament->fixtures[i], entrant);
    if (!any)
        request_refuse(request, ERROR_NOT_ALLOWED, "%s has forfeited no game.",
                       tournament->entrants[entrant].name);
    if (!reopen(session->core, request, event)) return;
    director_set_withdrawn(session->core, event, entrant, false);
    for (int i = 0; i < tournament->fixture_count; i++)
        if (was_forfeited_by(&tournament->fixtures[i], entrant))
            director_strike(session->core, event, i);
    conclude(session, event);
}

static void replay_match(Session *session, Request *request) {
    GameRecord stored = {0};
    const GameRecord *game = lookup_match(session->core, request, &stored);
    if (!game) return;
    int64_t match = game->match;
    Event *event = director_load(session->core, game->terms.tournament);
    record_free(&stored);
    const Tournament *tournament = event ? &event->tournament : &(Tournament){0};
    int index = 0;
    while (index < tournament->fixture_count && tournament->fixtures[index].match != match) index++;
    if (!event || index == tournament->fixture_count) {
        request_refuse(request, ERROR_NOT_ALLOWED, "Match %" PRId64 " %s.", match,
                       event ? "has already been replayed" : "is not a tournament game");
        return;
    }
    for (int i = 0; i < 2; i++) {
        const Entrant *entrant = &tournament->entrants[tournament->fixtures[index].entrants[i]];
        if (entrant->withdrawn)
            request_refuse(request, ERROR_NOT_ALLOWED,
                           "%s has withdrawn. Replay that entrant's forfeits first.",
                           entrant->name);
    }
    if (!reopen(session->core, request, event)) return;
    director_strike(session->core, event, index);
    conclude(session, event);
}

void handle_admin_replay(Session *session, Request *request) {
    if (request_has(request, "match") == request_has(request, "name"))
        request_refuse(request, ERROR_BAD_REQUEST, "Give either \"match\" or \"name\".");
    else if (request_has(request, "match"))
        replay_match(session, request);
    else
        replay_forfeits(session, request);
}
