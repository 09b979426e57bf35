#include "server/host/results.h"

#include <inttypes.h>

#include "proto/writer.h"
#include "server/core/describe.h"
#include "server/host/commands.h"
#include "server/tournament/standings.h"

Event *results_lookup(Session *session, Request *request) {
    Core *core = session->core;
    int64_t id = request_int(request, "tournament", 0, INT64_MAX, -1);
    if (request->error) return NULL;
    int64_t newest = core->storage->host->last_tournament(core->storage);
    if (id < 0) id = newest;
    /* Reading one back takes as long as many moves, so all onlookers share an allowance. */
    if (id && id < newest && !session->is_admin && !director_find(core, id)) {
        if (!allowance_left(core, &core->event_loads, LIMIT_OLD_TOURNAMENT_READS, 1000)) {
            request_refuse(request, ERROR_RATE_LIMITED,
                           "Too many old tournaments are being read. Ask again in a second.");
            return NULL;
        }
        core->event_loads.used++;
    }
    Event *event = director_load(core, id);
    if (!event && !newest)
        request_refuse(request, ERROR_NO_SUCH_TOURNAMENT, "This server has had no tournament yet.");
    else if (!event)
        request_refuse(request, ERROR_NO_SUCH_TOURNAMENT,
                       "There is no tournament %" PRId64 ". The newest is %" PRId64 ".", id,
                       newest);
    return event;
}

static void describe_summary(Buf *out, const TournamentSummary *summary) {
    write_int(out, "tournament", summary->id);
    write_text(out, "name", summary->settings.name);
    write_text(out, "game", summary->settings.game->name);
    write_text(out, "format", tournament_format_code(summary->settings.format));
    write_text(out, "status", tournament_status_code(summary->status));
    write_int(out, "entrants", summary->entrants);
    write_int(out, "played", summary->played);
    write_int(out, "total", summary->total);
}

void handle_tournaments(Session *session, Request *request UNUSED) {
    Storage *storage = session->core->storage;
    TournamentSummary list[LIMIT_PAGE];
    int count = storage->host->list_tournaments(storage, false, list, LIMIT_PAGE);
    Buf *out = session_reply(session, "tournaments");
    write_array(out, "tournaments");
    for (int i = 0; i < count; i++) {
        write_object(out, NULL);
        describe_summary(out, &list[i]);
        write_object_end(out);
    }
    write_array_end(out);
    session_reply_end(session);
}

static void describe_settings(Buf *out, const TournamentSettings *settings) {
    write_object(out, "settings");
    write_int(out, "openings", settings->openings);
    write_int(out, "seed", settings->seed);
    describe_clock(out, (TimeControl){settings->initial_ms, settings->increment_ms});
    write_int(out, "move_limit", settings->move_limit);
    write_int(out, "parallel", settings->parallel);
    write_int(out, "wait_ms", settings->wait_ms);
    write_int(out, "rest_ms", settings->rest_ms);
    write_object_end(out);
}

static void describe_standing(Buf *out, const Standing *row, const Entrant *entrant) {
    write_object(out, NULL);
    write_int(out, "rank", row->rank);
    write_text(out, "name", entrant->name);
    write_real(out, "points", row->points);
    write_int(out, "games", row->games);
    write_int(out, "wins", row->wins);
    write_int(out, "draws", row->draws);
    write_int(out, "losses", row->losses);
    int forfeits = 0;
    for (Reason reason = 0; reason < REASON_COUNT; reason++) {
        if (!standings_is_forfeit(reason)) continue;
        write_int(out, reason_code(reason), row->losses_by[reason]);
        forfeits += row->losses_by[reason];
    }
    write_int(out, "forfeits", forfeits);
    write_int(out, "byes", row->byes);
    write_real(out, "tiebreak", row->tiebreak);
    write_real(out, "accuracy", standing_accuracy(row));
    write_bool(out, "withdrawn", entrant->withdrawn);
    write_object_end(out);
}

static void describe_live(Buf *out, const Event *event) {
    int count = 0;
    write_array(out, "live");
    LIST_EACH(game, &event->live, LiveGame, link) {
        if (count++ == LIMIT_PAGE) break;
        write_object(out, NULL);
        describe_listing(out, game->room);
        write_object_end(out);
    }
    write_array_end(out);
}

void results_reply_standings(Session *session, const Event *event) {
    const Tournament *tournament = &event->tournament;
    Progress progress = tournament_progress(tournament);
    Standing rows[LIMIT_ENTRANTS];
    standings_rank(tournament, rows);
    Buf *out = session_reply(session, "standings");
    describe_summary(out, &(TournamentSummary){tournament->id, tournament->settings,
                                               tournament->status, tournament->entrant_count,
                                               progress.played, progress.total});
    write_int(out, "round", progress.round);
    write_int(out, "rounds", tournament->settings.rounds);
    write_text(out, "tiebreak_name", standings_tiebreak_name(tournament->settings.format));
    describe_settings(out, &tournament->settings);
    write_array(out, "standings");
    for (int i = 0; i < tournament->entrant_count; i++)
        describe_standing(out, &rows[i], &tournament->entrants[rows[i].entrant]);
    write_array_end(out);
    describe_live(out, event);
    session_reply_end(session);
}

void handle_standings(Session *session, Request *request) {
    const Event *event = results_lookup(session, request);
    if (event) results_reply_standings(session, event);
}

static void describe_by_seat(Buf *out, const char *key, double first, double second) {
    write_array(out, key);
    write_real(out, NULL, first);
    write_real(out, NULL, second);
    write_array_end(out);
}

static void describe_play(Buf *out, Storage *storage, const Game *game, const Fixture *fixture) {
    GameRecord record = {0};
    Replay replay;
    bool played = fixture->match && storage->find_game(storage, fixture->match, &record) &&
                  record_replay(&record, &replay);
    describe_unless_zero(out, "started_at", record.started_at);
    describe_unless_zero(out, "ended_at", record.ended_at);
    describe_moves(out, "moves", game, replay.moves, played ? replay.ply : 0);
    record_free(&record);
}

static void describe_fixture(Buf *out, Storage *storage, const Tournament *tournament, int index) {
    const Fixture *fixture = &tournament->fixtures[index];
    const Game *game = tournament->settings.game;
    write_object(out, NULL);
    write_int(out, "number", index + 1);
    write_int(out, "round", fixture->round);
    describe_unless_zero(out, "match", fixture->match);
    write_array(out, "players");
    for (int i = 0; i < 2; i++)
        write_text(out, NULL, tournament->entrants[fixture->entrants[i]].name);
    write_array_end(out);
    describe_position(out, "start", game, tournament_start_of(tournament, fixture));
    describe_result(out, fixture->result);
    if (fixture_counts(fixture))
        describe_by_seat(out, "points", standings_points(fixture->result, 1),
                         standings_points(fixture->result, 2));
    else
        write_null(out, "points");
    describe_by_seat(out, "moves_made", fixture->moves[0], fixture->moves[1]);
    describe_by_seat(out, "moves_kept", fixture->kept[0], fixture->kept[1]);
    describe_play(out, storage, game, fixture);
    write_object_end(out);
}

void handle_admin_games(Session *session, Request *request) {
    int index = (int)request_int(request, "after", 0, INT32_MAX, 0);
    const Event *event = results_lookup(session, request);
    if (!event) return;
    const Tournament *tournament = &event->tournament;
    Buf *out = session_reply(session, "games");
    size_t full = out->size + LIMIT_REPLY_BYTES / 8;
    write_int(out, "tournament", tournament->id);
    write_array(out, "games");
    for (; index < tournament->fixture_count && out->size < full; index++) {
        const Fixture *fixture = &tournament->fixtures[index];
        if (fixture->match || fixture_counts(fixture))
            describe_fixture(out, session->core->storage, tournament, index);
    }
    write_array_end(out);
    describe_unless_zero(out, "next", index < tournament->fixture_count ? index : 0);
    session_reply_end(session);
}
