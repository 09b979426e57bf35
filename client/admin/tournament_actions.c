#include <inttypes.h>
#include <stdio.h>

#include "client/admin/actions.h"
#include "client/admin/scoreboard.h"
#include "common/base/text.h"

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
    buf_add_text(request, buf_text(&order->settings));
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
