#include <inttypes.h>
#include <stdio.h>

#include "client/admin/actions.h"
#include "client/admin/scoreboard.h"
#include "common/base/text.h"

static void write_if_given(Buf *request, const char *key, int64_t value) {
    if (value >= 0) write_int(request, key, value);
}

static void write_settings(Buf *request, const NewTournament *settings) {
    if (settings->name) write_text(request, "name", settings->name);
    if (settings->format) write_text(request, "format", settings->format);
    if (settings->game) write_text(request, "game", settings->game->name);
    write_if_given(request, "rounds", settings->rounds);
    write_if_given(request, "openings", settings->openings);
    write_if_given(request, "seed", settings->seed);
    write_if_given(request, "parallel", settings->parallel);
    write_if_given(request, "wait_ms", settings->wait_ms);
    write_if_given(request, "rest_ms", settings->rest_ms);
    write_if_given(request, "move_limit", settings->move_limit);
    if (!settings->clock.initial_ms) return;
    write_object(request, "clock");
    write_int(request, "initial_ms", settings->clock.initial_ms);
    write_int(request, "increment_ms", settings->clock.increment_ms);
    write_object_end(request);
}

static bool start(Task *task) {
    Session *session = &task->session;
    const char *group = task->entrants ? task->entrants : "connected";
    int total = 0;
    if (task->entrant_file || (!text_same(group, "connected") && !text_same(group, "roster"))) {
        total = task->entrant_file ? action_send_file(session, task->entrant_file)
                                   : action_send_list(session, group);
        if (!total) return false;
    } else if (text_same(group, "connected")) {
        session_begin(session, "admin_who");
        if (!session_send(session)) return false;
        action_print_missing(stderr, "Left out, as they are not connected", session->reply);
    }
    Buf *request = session_begin(session, task->request);
    write_settings(request, &task->settings);
    write_text(request, "entrants", total ? "listed" : group);
    write_int(request, "total", total);
    if (!session_send(session)) return false;
    fprintf(stderr,
            "Started tournament %" PRId64 " with %" PRId64 " entrants and seed %" PRId64 ".\n",
            json_count(session->reply, "tournament"), json_count(session->reply, "entrants"),
            json_count(session->reply, "settings.seed"));
    return true;
}

bool action_start(Task *task) {
    if (!start(task)) return false;
    if (task->session.format != PRINT_TABLE) scoreboard_print(&task->session);
    return true;
}

bool action_run(Task *task) { return start(task) && scoreboard_follow(&task->session); }

bool action_wait(Task *task) {
    session_begin(&task->session, task->request);
    return session_send(&task->session) && scoreboard_follow(&task->session);
}

static bool call_and_print(Session *session) {
    if (!session_send(session)) return false;
    scoreboard_print(session);
    return true;
}

bool action_standings(Task *task) {
    write_text(session_begin(&task->session, task->request), "name", task->operand);
    return call_and_print(&task->session);
}

bool action_replay(Task *task) {
    Buf *request = session_begin(&task->session, task->request);
    if (task->match) write_int(request, "match", task->match);
    write_text(request, "name", task->forfeits);
    return call_and_print(&task->session);
}

bool action_list(Task *task) {
    static const Column columns[] = {
        {"tournament", "ID"}, {"name", "Name"},     {"game", "Game"},
        {"format", "Format"}, {"status", "Status"}, {"entrants", "Entrants"},
        {"played", "Played"}, {"total", "Of"},      {0}};
    session_begin(&task->session, task->request);
    if (!session_send(&task->session)) return false;
    session_print(&task->session, "tournaments", columns);
    return true;
}

bool action_games(Task *task) {
    static const Column columns[] = {{"number"},
                                     {"round", "Round"},
                                     {"match", "Match"},
                                     {"players.0", "Seat 1", "first"},
                                     {"players.1", "Seat 2", "second"},
                                     {"points", "Points", ""},
                                     {"points.0", NULL, "first_points"},
                                     {"points.1", NULL, "second_points"},
                                     {"result.reason", "Reason", "reason"},
                                     {"moves_made.0", NULL, "first_moves"},
                                     {"moves_kept.0", NULL, "first_kept"},
                                     {"moves_made.1", NULL, "second_moves"},
                                     {"moves_kept.1", NULL, "second_kept"},
                                     {"started_at", NULL, "started", CELL_TIME},
                                     {"ended_at", NULL, "ended", CELL_TIME},
                                     {"start"},
                                     {"moves"},
                                     {0}};
    return session_print_pages(&task->session, task->request, "games", columns);
}
