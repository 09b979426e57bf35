#include "server/tournament/tournament.h"

#include <stdlib.h>

#include "common/base/text.h"

void tournament_free(Tournament *tournament) {
    free(tournament->entrants);
    free(tournament->fixtures);
    free(tournament->first_waiting);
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

static int *first_waiting(const Tournament *tournament, int one, int other) {
    if (one > other) SWAP(one, other);
    return &tournament->first_waiting[one * tournament->entrant_count + other];
}

/* Puts a fixture into the counts and its pair's waiting list, or with -1 takes it out. */
static void count_fixture(Tournament *tournament, int index, int change) {
    Fixture *fixture = &tournament->fixtures[index];
    tournament->played += change * fixture_counts(fixture);
    tournament->playing += change * fixture_is_playing(fixture);
    if (!fixture_is_waiting(fixture)) return;
    tournament->waiting += change;
    for (int side = 0; side < 2; side++)
        tournament->entrants[fixture->entrants[side]].waiting += change;
    int *link = first_waiting(tournament, fixture->entrants[0], fixture->entrants[1]);
    while (*link < index) link = &tournament->fixtures[*link].next_waiting;
    if (change > 0) fixture->next_waiting = *link;
    *link = change > 0 ? index : fixture->next_waiting;
}

void tournament_add_fixture(Tournament *tournament, const Fixture *fixture) {
    if (!tournament->first_waiting) {
        int pairs = tournament->entrant_count * tournament->entrant_count;
        tournament->first_waiting = mem_alloc(pairs * sizeof(int));
        for (int i = 0; i < pairs; i++) tournament->first_waiting[i] = FIXTURE_NONE;
    }
    tournament->fixtures =
        with_room_for_one(tournament->fixtures, tournament->fixture_count, sizeof *fixture);
    tournament->fixtures[tournament->fixture_count] = *fixture;
    count_fixture(tournament, tournament->fixture_count++, 1);
}

void tournament_set_fixture(Tournament *tournament, int index, int64_t match, Result result) {
    count_fixture(tournament, index, -1);
    tournament->fixtures[index].match = match;
    tournament->fixtures[index].result = result;
    count_fixture(tournament, index, 1);
}

int tournament_find_entrant(const Tournament *tournament, const char *name) {
    for (int i = 0; i < tournament->entrant_count; i++)
        if (text_same(tournament->entrants[i].name, name)) return i;
    return ENTRANT_NONE;
}

int tournament_games_per_pairing(const Tournament *tournament) {
    return 2 * (tournament->settings.openings ? (int)tournament->settings.openings : 1);
}

Position tournament_start_of(const Tournament *tournament, const Fixture *fixture) {
    return tournament->settings.openings ? tournament->openings[fixture->opening]
                                         : game_start(tournament->settings.game);
}

int tournament_earliest_waiting(const Tournament *tournament, int entrant, const bool *among) {
    int earliest = FIXTURE_NONE;
    if (!tournament->entrants[entrant].waiting) return earliest;
    for (int other = 0; other < tournament->entrant_count; other++)
        if ((!among || among[other]) && *first_waiting(tournament, entrant, other) < earliest)
            earliest = *first_waiting(tournament, entrant, other);
    return earliest;
}

int tournament_rounds_paired(const Tournament *tournament) {
    int count = tournament->fixture_count;
    return count ? tournament->fixtures[count - 1].round : 0;
}

int tournament_round(const Tournament *tournament) {
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        if (!fixture_is_bye(fixture) && !fixture_is_over(fixture)) return fixture->round;
    }
    return tournament_rounds_paired(tournament);
}

int tournament_total(const Tournament *tournament) {
    int paired = tournament->played + tournament->playing + tournament->waiting, active = 0;
    int rounds_left = (int)tournament->settings.rounds - tournament_rounds_paired(tournament);
    if (tournament->status == TOURNAMENT_FINISHED || !rounds_left) return paired;
    for (int i = 0; i < tournament->entrant_count; i++)
        active += !tournament->entrants[i].withdrawn;
    return paired + rounds_left * (active / 2) * tournament_games_per_pairing(tournament);
}
