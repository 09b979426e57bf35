#include "server/host/seating.h"

#include <stdlib.h>

#include "proto/writer.h"
#include "server/core/directory.h"

/* An entrant as it is found now. */
typedef struct {
    Player *player; /* NULL while away */
    bool silent;    /* connected, but has stopped playing */
    int free;       /* how many more games it can be given */
} Standby;

void seating_save(Core *core, Event *event) {
    if (event->unsaved_page >= 0)
        core->storage->host->save_fixtures(core->storage, &event->tournament, event->unsaved_page);
    event->unsaved_page = -1;
}

void seating_touch(Core *core, Event *event, int fixture) {
    int page = fixture / FIXTURES_IN_A_PAGE;
    if (page != event->unsaved_page) seating_save(core, event);
    event->unsaved_page = page;
}

static void wake_by(Core *core, Event *event, int64_t due_ms) {
    const HeapNode *node = &event->timer.node;
    if (!node->place || due_ms < node->due_ms)
        timer_set(core, &event->timer, due_ms - core->now.ms);
}

static Standby look_up(Core *core, Event *event, int entrant) {
    const Attendance *attendance = &event->attendance[entrant];
    Player *player = player_find(core, event->tournament.entrants[entrant].name);
    if (!player || !player->session) return (Standby){0};
    Standby standby = {player, attendance->silent_games >= LIMIT_SILENT_GAMES,
                       (int)event->tournament.settings.parallel};
    LIST_EACH(seat, &player->playing, Seat, link) {
        standby.free -= seat->room->game.terms.tournament != 0;
    }
    if (attendance->rests_until_ms > core->now.ms) {
        standby.free = 0;
        wake_by(core, event, attendance->rests_until_ms);
    }
    return standby;
}

static bool is_ready(const Standby *standby) { return standby->player && !standby->silent; }

static void add_live(Event *event, Room *room, int fixture) {
    LiveGame *game = mem_alloc(sizeof *game);
    *game = (LiveGame){room, fixture};
    list_append(&event->live, &game->link);
}

static void start_game(Core *core, Event *event, int index, Standby *field) {
    const Tournament *tournament = &event->tournament;
    const TournamentSettings *settings = &tournament->settings;
    Fixture *fixture = &tournament->fixtures[index];
    Terms terms = {.game = settings->game,
                   .start = *tournament_start_of(tournament, fixture),
                   .move_limit = (int)settings->move_limit,
                   .clock = {settings->initial_ms, settings->increment_ms},
                   .tournament = tournament->id,
                   .refusal_limit = LIMIT_REFUSALS_IN_A_TURN};
    Room *room = room_open(core, NULL, &terms);
    for (int seat = 1; seat <= 2; seat++) {
        Standby *standby = &field[fixture->entrants[seat - 1]];
        standby->free--;
        room_sit(core, room, seat, standby->player);
        Buf *out = session_output(standby->player->session);
        write_message(out, "joined");
        write_text(out, "room", room->game.code);
        write_int(out, "seat", seat);
        write_message_end(out);
    }
    fixture->match = room->game.match;
    seating_touch(core, event, index);
    add_live(event, room, index);
    room_start(core, room);
}

static void forfeit(Core *core, Event *event, int index, bool first, bool second, Reason reason) {
    int winner = first && second ? 0 : first ? 2 : 1;
    event->tournament.fixtures[index].result = (Result){winner, reason};
    seating_touch(core, event, index);
}

/* The wait runs from when the entrant went, so it is spent once for all of its games. One that
 * keeps coming and going cannot stretch it past the same time of standing idle. */
static bool is_overdue(Core *core, Event *event, int entrant, const Standby *field) {
    if (field[entrant].player) return true;
    int64_t since_ms = event->attendance[entrant].away_since_ms;
    if (event->idle_since_ms < since_ms) since_ms = event->idle_since_ms;
    int64_t due_ms = since_ms + event->tournament.settings.wait_ms;
    if (due_ms > core->now.ms) wake_by(core, event, due_ms);
    return due_ms <= core->now.ms;
}

/* Returns whether any fixture still waits. */
static bool forfeit_the_missing(Core *core, Event *event, const Standby *field) {
    bool waiting = false;
    if (event->idle_since_ms == INT64_MAX) event->idle_since_ms = core->now.ms;
    for (int i = 0; i < event->tournament.fixture_count; i++) {
        const Fixture *fixture = &event->tournament.fixtures[i];
        if (!fixture_is_waiting(fixture)) continue;
        const Standby *first = &field[fixture->entrants[0]], *second = &field[fixture->entrants[1]];
        if (!is_overdue(core, event, fixture->entrants[0], field) ||
            !is_overdue(core, event, fixture->entrants[1], field))
            waiting = true;
        else if (!first->player || !second->player)
            forfeit(core, event, i, !first->player, !second->player, REASON_ABSENT);
        else
            forfeit(core, event, i, first->silent, second->silent, REASON_TIMEOUT);
    }
    return waiting;
}

bool seating_fill(Core *core, Event *event) {
    const Tournament *tournament = &event->tournament;
    Standby field[LIMIT_ENTRANTS];
    for (int i = 0; i < tournament->entrant_count; i++) field[i] = look_up(core, event, i);
    bool playable = event->live.count;
    for (int i = 0; i < tournament->fixture_count; i++) {
        if (!fixture_is_waiting(&tournament->fixtures[i])) continue;
        int first = tournament->fixtures[i].entrants[0],
            second = tournament->fixtures[i].entrants[1];
        bool gone[] = {tournament->entrants[first].withdrawn,
                       tournament->entrants[second].withdrawn};
        if (gone[0] || gone[1]) {
            forfeit(core, event, i, gone[0], gone[1], REASON_RESIGNED);
        } else if (is_ready(&field[first]) && is_ready(&field[second])) {
            playable = true;
            if (field[first].free > 0 && field[second].free > 0) start_game(core, event, i, field);
        }
    }
    /* Forfeits come last, which costs no time and lets a latecomer play. */
    if (!playable) return forfeit_the_missing(core, event, field);
    event->idle_since_ms = INT64_MAX;
    return true;
}

void seating_release(Core *core, Event *event, LiveGame *game) {
    const Fixture *fixture = &event->tournament.fixtures[game->fixture];
    for (int seat = 1; seat <= 2; seat++) {
        Attendance *attendance = &event->attendance[fixture->entrants[seat - 1]];
        bool moved = game->room->ply > (seat != game->room->game.terms.start.seat);
        attendance->rests_until_ms = core->now.ms + event->tournament.settings.rest_ms;
        if (moved)
            attendance->silent_games = 0;
        else if (fixture->result.reason == REASON_TIMEOUT && fixture->result.winner != seat)
            attendance->silent_games++;
    }
    list_remove(&event->live, &game->link);
    free(game);
}

bool seating_restore(Core *core, Event *event) {
    for (int i = 0; i < event->tournament.fixture_count; i++) {
        const Fixture *fixture = &event->tournament.fixtures[i];
        if (!fixture_is_playing(fixture)) continue;
        Room *room = directory_find(&core->directory, fixture->match);
        if (!room || room->game.terms.tournament != event->tournament.id) return false;
        add_live(event, room, i);
    }
    return true;
}
