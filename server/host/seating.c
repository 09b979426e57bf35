#include "server/host/seating.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The entrants as they are found now. */
typedef struct {
    bool present[LIMIT_ENTRANTS];
    bool ready[LIMIT_ENTRANTS]; /* present, and has not stopped playing */
    bool free[LIMIT_ENTRANTS];  /* ready, and can be given another game */
} Field;

void seating_wake_by(Run *run, int64_t due_ms) {
    if (due_ms < run->due_ms) run->due_ms = due_ms;
}

static void save_fixture(Run *run, int index) {
    Storage *storage = core_storage(run->core);
    storage->host->save_fixture(storage, &run->tournament, index);
    run->saves_left--;
    if (tournament_is_ladder(&run->tournament) &&
        fixture_is_waiting(&run->tournament.fixtures[index]))
        buf_add(&run->queue, &index, sizeof index);
}

void seating_set_fixture(Run *run, int index, Fixture fixture) {
    tournament_set_fixture(&run->tournament, index, &fixture);
    save_fixture(run, index);
}

void seating_decide(Run *run, int index, Result result) {
    Fixture fixture = run->tournament.fixtures[index];
    fixture.result = result;
    seating_set_fixture(run, index, fixture);
}

void seating_save_new(Run *run, int first) {
    for (int index = first; index < run->tournament.fixture_count; index++)
        save_fixture(run, index);
}

void seating_attend(Run *run, int entrant) {
    int64_t account = run->tournament.entrants[entrant].account;
    struct {
        int games;
        char key[24];
    } wanted = {0}, *entry;
    snprintf(wanted.key, sizeof wanted.key, "%" PRId64, account);
    if (!(entry = map_get(run->games_in_play, wanted.key))) {
        *(entry = mem_alloc(sizeof *entry)) = wanted;
        map_add(run->games_in_play, entry->key, entry);
    }
    run->attendance[entrant] = (Attendance){&entry->games, core_now(run->core).ms,
                                            .has_bot = core_has_bot(run->core, account)};
}

void seating_add_live(Run *run, int index) {
    const Fixture *fixture = &run->tournament.fixtures[index];
    LiveGame *game = mem_alloc(sizeof *game);
    *game = (LiveGame){fixture->match, index};
    list_append(&run->live, &game->link);
    for (int side = 0; side < 2; side++) ++*run->attendance[fixture->entrants[side]].games_in_play;
}

void seating_release(Run *run, LiveGame *game, const Match *match) {
    const Fixture *fixture = &run->tournament.fixtures[game->fixture];
    int64_t rest_ms = run->tournament.settings.rest_ms;
    for (int seat = 1; seat <= 2; seat++) {
        Attendance *attendance = &run->attendance[fixture->entrants[seat - 1]];
        --*attendance->games_in_play;
        attendance->rests_until_ms = core_now(run->core).ms + (rest_ms == REST_GROWS ? 0 : rest_ms);
        if (match_has_moved(match, seat))
            attendance->silent_games = 0;
        else if (match->result.reason == REASON_TIMEOUT && match->result.winner != seat)
            attendance->silent_games++;
    }
    list_remove(&run->live, &game->link);
    free(game);
}

void seating_forgive(Run *run) {
    run->idle_since_ms = INT64_MAX;
    for (int i = 0; i < run->tournament.entrant_count; i++) seating_attend(run, i);
}

bool seating_has_room(const Run *run, int entrant) {
    return !run->tournament.entrants[entrant].account ||
           *run->attendance[entrant].games_in_play < run->tournament.settings.parallel;
}

/* While games go on, only those with room for another matter. */
static void look_around(Run *run, Field *field) {
    int64_t now_ms = core_now(run->core).ms;
    for (int i = 0; i < run->tournament.entrant_count; i++) {
        const Entrant *entrant = &run->tournament.entrants[i];
        const Attendance *attendance = &run->attendance[i];
        if (!entrant->waiting || (run->live.count && !seating_has_room(run, i))) continue;
        bool resting = attendance->rests_until_ms > now_ms;
        if (resting) seating_wake_by(run, attendance->rests_until_ms);
        field->present[i] = core_is_present(run->core, entrant->account);
        field->ready[i] = field->present[i] && attendance->silent_games < LIMIT_SILENT_GAMES;
        field->free[i] = field->ready[i] && !resting && seating_has_room(run, i);
    }
}

/* Follows the entrant's earliest game to one that is the earliest for both of its players, so that
 * no game takes a player from one that comes before it in the plan. */
static int next_game(const Tournament *tournament, int entrant, const bool *free) {
    int index = FIXTURE_NONE;
    for (int earlier; (earlier = tournament_earliest_waiting(tournament, entrant, free)) < index;) {
        index = earlier;
        const int16_t *pair = tournament->fixtures[index].entrants;
        entrant = pair[pair[0] == entrant];
    }
    return index;
}

void seating_start_game(Run *run, int index) {
    const Tournament *tournament = &run->tournament;
    Fixture fixture = tournament->fixtures[index];
    const Entrant *first = &tournament->entrants[fixture.entrants[0]];
    const Entrant *second = &tournament->entrants[fixture.entrants[1]];
    Terms terms = {.game = tournament->settings.game,
                   .start = tournament_start_of(tournament, &fixture),
                   .clock = tournament->settings.clock,
                   .move_limit = (int)tournament->settings.move_limit,
                   .refusal_limit = LIMIT_REFUSALS_IN_A_TURN,
                   .tournament = tournament->id};
    fixture.match = core_seat(run->core, &terms, (int64_t[]){first->account, second->account},
                              first->account ? second->level : first->level);
    seating_set_fixture(run, index, fixture);
    seating_add_live(run, index);
}

static void start_games(Run *run, Field *field) {
    for (int i = 0; i < run->tournament.entrant_count; i++)
        while (field->free[i] && run->saves_left > 0) {
            int index = next_game(&run->tournament, i, field->free);
            if (index == FIXTURE_NONE) {
                field->free[i] = false;
                break;
            }
            seating_start_game(run, index);
            const int16_t *pair = run->tournament.fixtures[index].entrants;
            for (int side = 0; side < 2; side++)
                field->free[pair[side]] = seating_has_room(run, pair[side]);
        }
}

_Static_assert(REASON_ABSENT > REASON_TIMEOUT, "absence is more to blame than silence");

/* Forfeits the entrant's games against those in `among`, as far as this pass may. Each is lost by
 * whoever is more to blame, or by both. */
static void forfeit(Run *run, int entrant, const bool *among, const Reason *blame) {
    while (run->saves_left > 0) {
        int index = tournament_earliest_waiting(&run->tournament, entrant, among);
        if (index == FIXTURE_NONE) return;
        const int16_t *pair = run->tournament.fixtures[index].entrants;
        Reason first = blame[pair[0]], second = blame[pair[1]];
        int winner = first == second ? 0 : first < second ? 1 : 2;
        seating_decide(run, index, (Result){winner, winner == 1 ? second : first});
    }
}

static void forfeit_the_withdrawn(Run *run) {
    Reason blame[LIMIT_ENTRANTS] = {0};
    for (int i = 0; i < run->tournament.entrant_count; i++)
        if (run->tournament.entrants[i].withdrawn) blame[i] = REASON_RESIGNED;
    for (int i = 0; i < run->tournament.entrant_count; i++)
        if (blame[i]) forfeit(run, i, NULL, blame);
}

/* The wait runs from when the entrant went, so it is spent once for all of its games. One that
 * keeps coming and going cannot stretch it past the same time of standing idle. */
static bool is_overdue(Run *run, int entrant) {
    int64_t since_ms = run->attendance[entrant].away_since_ms;
    if (run->idle_since_ms < since_ms) since_ms = run->idle_since_ms;
    int64_t due_ms = since_ms + run->tournament.settings.wait_ms;
    if (due_ms <= core_now(run->core).ms) return true;
    seating_wake_by(run, due_ms);
    return false;
}

static void forfeit_the_missing(Run *run, const Field *field) {
    const Tournament *tournament = &run->tournament;
    if (run->idle_since_ms == INT64_MAX) run->idle_since_ms = core_now(run->core).ms;
    bool waited_for[LIMIT_ENTRANTS] = {0};
    Reason blame[LIMIT_ENTRANTS] = {0};
    for (int i = 0; i < tournament->entrant_count; i++) {
        waited_for[i] = field->present[i] || is_overdue(run, i);
        if (!field->ready[i]) blame[i] = field->present[i] ? REASON_TIMEOUT : REASON_ABSENT;
    }
    for (int i = 0; i < tournament->entrant_count; i++)
        if (blame[i] && waited_for[i]) forfeit(run, i, waited_for, blame);
}

static bool is_playable(const Run *run, const Field *field) {
    const Tournament *tournament = &run->tournament;
    bool being_paired = tournament->settings.format == FORMAT_ROUND_ROBIN &&
                        !tournament->stop.happened &&
                        tournament_rounds_paired(tournament) < tournament->settings.rounds;
    if (run->live.count || being_paired) return true;
    for (int i = 0; i < tournament->entrant_count; i++)
        if (field->ready[i] &&
            tournament_earliest_waiting(tournament, i, field->ready) != FIXTURE_NONE)
            return true;
    return false;
}

void seating_fill(Run *run) {
    Field field = {0};
    forfeit_the_withdrawn(run);
    look_around(run, &field);
    start_games(run, &field);
    /* Forfeits come last, which costs no time and lets a latecomer play. */
    if (is_playable(run, &field))
        run->idle_since_ms = INT64_MAX;
    else
        forfeit_the_missing(run, &field);
}
