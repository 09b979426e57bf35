#include "tests/simulation/class.h"

#include "common/base/text.h"
#include "tests/simulation/audit.h"

enum { TOURNAMENT = 1, LADDER };

typedef struct {
    Rig *rig;
    Session *session;
    Ledger *ledger;
    Rng *rng;
} Visit;

#define ASK(visit, wanted, ...) audit_query((visit)->rig, (visit)->session, wanted, __VA_ARGS__)
#define START                                                                                      \
    "{\"type\":\"admin_start\",\"game\":\"tictactoe\",\"entrants\":\"roster\",\"parallel\":2,"     \
    "\"openings\":1,\"clock\":{\"initial_ms\":30000,\"increment_ms\":0},"

static void begin(Visit *visit, Actor *actors, size_t count) {
    for (Actor *actor = actors; actor < actors + count; actor++) {
        Json *roster =
            ASK(visit, "roster", "{\"type\":\"admin_import\",\"names\":[\"%s\"]}", actor->name);
        text_copy(actor->token, TOKEN_SIZE, json_text(roster, "players.0.token"));
        actor->registered = actor->is_member = true;
        json_free(roster);
    }
    json_free(ASK(visit, "standings", START "\"format\":\"%s\"}",
                  rng_below(visit->rng, 2) ? "swiss" : "round-robin"));
    json_free(ASK(visit, "standings", START "\"format\":\"ladder\",\"against\":[\"random\"]}"));
}

static int times_listed(const Json *games, int64_t match) {
    int times = 0;
    JSON_EACH(game, games, "games") times += json_count(game, "match") == match;
    return times;
}

/* A ladder plays again what somebody was away for. */
static bool may_be_dropped(const Entry *entry) {
    Reason reason = entry->result.reason;
    return entry->tournament == LADDER && (!reason || reason == REASON_ABANDONED ||
                                           reason == REASON_TIMEOUT || reason == REASON_ABORTED);
}

static void check_games(Ledger *ledger, const Json *games, int id) {
    LIST_EACH(entry, &ledger->entries, Entry, link) {
        int times = times_listed(games, entry->match);
        bool fits = entry->struck ? !times : times == 1 || (!times && may_be_dropped(entry));
        ledger_require(ledger, entry->tournament != id || fits,
                       "match %d is in its tournament %d times", (int)entry->match, times);
    }
    JSON_EACH(game, games, "games") {
        const Entry *entry = ledger_find(ledger, json_count(game, "match"));
        if (!entry || !entry->result.reason) continue;
        Result result = read_result(game, entry->game);
        ledger_require(
            ledger, result.winner == entry->result.winner && result.reason == entry->result.reason,
            "the result of match %d is not its tournament's", (int)entry->match);
    }
}

/* Those of all versions of each entrant. */
static int64_t games_of_all(Visit *visit, const Json *standings, int id) {
    int64_t games = 0;
    JSON_EACH(row, standings, "standings") {
        Json *entrant =
            ASK(visit, "entrant", "{\"type\":\"entrant\",\"tournament\":%d,\"name\":\"%s\"}", id,
                json_text(row, "name"));
        JSON_EACH(version, entrant, "versions") games += json_count(version, "games");
        ledger_require(visit->ledger,
                       json_count(row, "rating") == json_count(entrant, "versions.0.rating"),
                       "%s has two ratings", json_text(row, "name"));
        json_free(entrant);
    }
    return games;
}

static int check(Visit *visit, int id, bool is_over) {
    Json *games = ASK(visit, "games", "{\"type\":\"admin_games\",\"tournament\":%d}", id);
    Json *standings = ASK(visit, "standings", "{\"type\":\"standings\",\"tournament\":%d}", id);
    ledger_require(visit->ledger, games && standings && !json_at(games, "next"),
                   "tournament %d is lost", id);
    check_games(visit->ledger, games, id);
    int counted = 0;
    double points = 0;
    JSON_EACH(game, games, "games") {
        counted += json_at(game, "points") != NULL;
        points += json_number(game, "points.0") + json_number(game, "points.1");
    }
    JSON_EACH(row, standings, "standings")
        points -= json_number(row, "points") - json_number(row, "bye_points");
    ledger_require(visit->ledger,
                   counted == json_count(standings, "played") && (id == LADDER || points == 0) &&
                       games_of_all(visit, standings, id) == 2L * counted,
                   "the standings of tournament %d are not the sum of its games", id);
    ledger_require(visit->ledger, !is_over || json_is(standings, "status", "finished"),
                   "tournament %d never ends", id);
    json_free(games);
    json_free(standings);
    return counted;
}

static void steer(Visit *visit, const char *action, int id) {
    json_free(ASK(visit, "standings", "{\"type\":\"admin_%s\",\"tournament\":%d}", action, id));
}

static void meddle(Visit *visit) {
    for (int id = TOURNAMENT; id <= LADDER; id++)
        steer(visit, rng_below(visit->rng, 5) ? "resume" : "pause", id);
    LIST_EACH(entry, &visit->ledger->entries, Entry, link) {
        if (!entry->tournament || rng_below(visit->rng, 30)) continue;
        Json *reply =
            ASK(visit, "standings", "{\"type\":\"admin_replay\",\"match\":%d}", (int)entry->match);
        entry->struck |= reply != NULL;
        json_free(reply);
    }
}

int class_visit(Rig *rig, Ledger *ledger, Actor *actors, size_t count, ClassStage stage) {
    Visit visit = {rig, core_connect(rig->core, rig, "192.0.2.98"), ledger, actors->rng};
    json_free(
        ASK(&visit, "welcome", "{\"type\":\"hello\",\"admin\":\"%s\"}", rig->config.admin_token));
    if (stage == CLASS_BEGINS) begin(&visit, actors, count);
    /* The computer makes the moves that it owes first, so that no game ends between two questions.
     */
    while (rig_work(rig)) json_free(ASK(&visit, "pong", "{\"type\":\"ping\"}"));
    check(&visit, TOURNAMENT, stage == CLASS_IS_OVER);
    int ladder_games = check(&visit, LADDER, stage == CLASS_IS_OVER);
    if (stage == CLASS_GOES_ON) meddle(&visit);
    if (stage == CLASS_CLOSES) {
        steer(&visit, "resume", TOURNAMENT);
        steer(&visit, "stop", LADDER);
    }
    core_disconnect(rig->core, visit.session);
    return ladder_games;
}
