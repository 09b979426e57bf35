#include "server/tournament/tournament.h"

#include <stdlib.h>

#include "common/base/text.h"

void tournament_free(Tournament *tournament) {
    free(tournament->entrants);
    free(tournament->fixtures);
    *tournament = (Tournament){0};
}

/* An array doubles when its count reaches a power of two, so it needs no capacity of its own. */
static void *with_room_for_one(void *items, int count, size_t item_size) {
    return count & (count - 1) ? items : mem_resize(items, (count ? 2 * count : 1) * item_size);
}

void tournament_add_entrant(Tournament *tournament, const Entrant *entrant) {
    CHECK(tournament->entrant_count < LIMIT_ENTRANTS);
    tournament->entrants =
        with_room_for_one(tournament->entrants, tournament->entrant_count, sizeof *entrant);
    tournament->entrants[tournament->entrant_count++] = *entrant;
}

void tournament_add_fixture(Tournament *tournament, const Fixture *fixture) {
    tournament->fixtures =
        with_room_for_one(tournament->fixtures, tournament->fixture_count, sizeof *fixture);
    tournament->fixtures[tournament->fixture_count++] = *fixture;
}

int tournament_find_entrant(const Tournament *tournament, const char *name) {
    for (int i = 0; i < tournament->entrant_count; i++)
        if (text_same(tournament->entrants[i].name, name)) return i;
    return ENTRANT_NONE;
}

int tournament_games_per_pairing(const Tournament *tournament) {
    return 2 * (tournament->settings.openings ? (int)tournament->settings.openings : 1);
}

const Position *tournament_start_of(const Tournament *tournament, const Fixture *fixture) {
    return tournament->settings.openings ? &tournament->openings[fixture->opening]
                                         : &tournament->settings.game->start;
}

Progress tournament_progress(const Tournament *tournament) {
    Progress progress = {0};
    int paired = 0, active = 0;
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        if (fixture_is_bye(fixture)) continue;
        paired = fixture->round;
        if (!progress.playing && !progress.waiting) progress.round = fixture->round;
        progress.played += fixture_counts(fixture);
        progress.playing += fixture_is_playing(fixture);
        progress.waiting += fixture_is_waiting(fixture);
    }
    progress.total = progress.played + progress.playing + progress.waiting;
    if (tournament->status == TOURNAMENT_FINISHED) return progress;
    for (int i = 0; i < tournament->entrant_count; i++)
        active += !tournament->entrants[i].withdrawn;
    progress.total += ((int)tournament->settings.rounds - paired) * (active / 2) *
                      tournament_games_per_pairing(tournament);
    return progress;
}
