#include <inttypes.h>
#include <stdio.h>

#include "client/admin/actions.h"
#include "client/admin/scoreboard.h"
#include "common/base/text.h"

static void write_if_given(Buf *request, const char *key, int64_t value) {
    if (value >= 0) write_int(request, key, value);
}

static void write_settings(Buf *request, const Settings *settings) {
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

static bool start(Order *order) {
    Desk *desk = &order->desk;
    const char *group = order->entrants ? order->entrants : "connected";
    int total = 0;
    if (order->entrant_file || (!text_same(group, "connected") && !text_same(group, "roster"))) {
        total = order->entrant_file ? action_send_file(desk, order->entrant_file)
                                    : action_send_list(desk, group);
        if (!total) return false;
    } else if (text_same(group, "connected")) {
        desk_begin(desk, "admin_who");
        if (!desk_call(desk)) return false;
        action_print_missing(stderr, "Left out, as they are not connected", desk->reply);
    }
    Buf *request = desk_begin(desk, order->request);
    write_settings(request, &order->settings);
    write_text(request, "entrants", total ? "listed" : group);
    write_int(request, "total", total);
    if (!desk_call(desk)) return false;
    fprintf(stderr,
            "Started tournament %" PRId64 " with %" PRId64 " entrants and seed %" PRId64 ".\n",
            reply_count(desk->reply, "tournament"), reply_count(desk->reply, "entrants"),
            reply_count(desk->reply, "settings.seed"));
    return true;
}

bool action_start(Order *order) {
    if (!start(order)) return false;
    if (order->desk.form != OUTPUT_TABLE) scoreboard_print(&order->desk);
    return true;
}

bool action_run(Order *order) { return start(order) && scoreboard_follow(&order->desk); }

bool action_wait(Order *order) {
    desk_begin(&order->desk, order->request);
    return desk_call(&order->desk) && scoreboard_follow(&order->desk);
}

static bool call_and_print(Desk *desk) {
    if (!desk_call(desk)) return false;
    scoreboard_print(desk);
    return true;
}

bool action_steer(Order *order) {
    write_text(desk_begin(&order->desk, order->request), "name", order->operand);
    return call_and_print(&order->desk);
}

bool action_replay(Order *order) {
    Buf *request = desk_begin(&order->desk, order->request);
    if (order->match) write_int(request, "match", order->match);
    write_text(request, "name", order->forfeits);
    return call_and_print(&order->desk);
}

bool action_list(Order *order) {
    static const Column table[] = {
        {"ID", "tournament"}, {"Name", "name"},     {"Game", "game"},
        {"Format", "format"}, {"Status", "status"}, {"Entrants", "entrants"},
        {"Played", "played"}, {"Of", "total"},      {0}};
    static const Column csv[] = {
        {"tournament", "tournament"}, {"name", "name"},     {"game", "game"},
        {"format", "format"},         {"status", "status"}, {"entrants", "entrants"},
        {"played", "played"},         {"total", "total"},   {0}};
    desk_begin(&order->desk, order->request);
    if (!desk_call(&order->desk)) return false;
    desk_print(&order->desk, "tournaments", table, csv);
    return true;
}

bool action_games(Order *order) {
    static const Column table[] = {{"Round", "round"},
                                   {"Match", "match"},
                                   {"Seat 1", "players.0"},
                                   {"Seat 2", "players.1"},
                                   {"Points", "points"},
                                   {"Reason", "result.reason"},
                                   {0}};
    static const Column csv[] = {{"number", "number"},
                                 {"round", "round"},
                                 {"match", "match"},
                                 {"first", "players.0"},
                                 {"second", "players.1"},
                                 {"first_points", "points.0"},
                                 {"second_points", "points.1"},
                                 {"reason", "result.reason"},
                                 {"first_moves", "moves_made.0"},
                                 {"first_kept", "moves_kept.0"},
                                 {"second_moves", "moves_made.1"},
                                 {"second_kept", "moves_kept.1"},
                                 {"started", "started_at", CELL_TIME},
                                 {"ended", "ended_at", CELL_TIME},
                                 {"start", "start"},
                                 {"moves", "moves"},
                                 {0}};
    return desk_print_pages(&order->desk, order->request, "games", table, csv, NULL);
}
