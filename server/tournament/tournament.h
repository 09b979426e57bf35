/* A tournament as plain data: its entrants and its games, planned and played. This library knows
 * nothing of rooms, connections or time. A Tournament owns its arrays; the holder calls
 * tournament_free. */
#pragma once

#include "proto/tournament.h"

enum { ENTRANT_NONE = -1 };

typedef struct {
    char name[NAME_SIZE];
    bool withdrawn;
} Entrant;

/* One game of the plan. It waits until it has a match or a result. */
typedef struct {
    int64_t match;       /* 0 if it has not begun, or was decided without play */
    int16_t entrants[2]; /* by seat; a bye has ENTRANT_NONE in the second */
    int16_t round;       /* from 1 */
    int16_t opening;     /* from 0 */
    Result result;
    bool graded;               /* moves and kept have been counted */
    int16_t moves[2], kept[2]; /* by seat: moves made, and those that kept the position's value */
    double rating_gain;        /* of seat 1, remembered so that a replay can take it back */
} Fixture;

typedef struct {
    int64_t id;
    TournamentSettings settings;
    TournamentStatus status;
    Position openings[LIMIT_OPENINGS]; /* chosen once it is no longer being prepared */
    Entrant *entrants;
    int entrant_count;
    Fixture *fixtures; /* in order of rounds */
    int fixture_count;
} Tournament;

void tournament_free(Tournament *tournament);

void tournament_add_entrant(Tournament *tournament, const Entrant *entrant);
/* May move the fixtures. */
void tournament_add_fixture(Tournament *tournament, const Fixture *fixture);
/* The entrant's index, or ENTRANT_NONE. */
int tournament_find_entrant(const Tournament *tournament, const char *name);

/* Two entrants who meet play each opening from both seats. */
int tournament_games_per_pairing(const Tournament *tournament);

const Position *tournament_start_of(const Tournament *tournament, const Fixture *fixture);

typedef struct {
    int played, playing, waiting; /* byes and aborted games are left out */
    int total;                    /* with the rounds still to be paired */
    int round;                    /* the earliest that is not complete, or else the last */
} Progress;

Progress tournament_progress(const Tournament *tournament);

static inline bool fixture_is_bye(const Fixture *fixture) {
    return fixture->entrants[1] == ENTRANT_NONE;
}
static inline bool fixture_is_over(const Fixture *fixture) { return fixture->result.reason; }
static inline bool fixture_counts(const Fixture *fixture) {
    return fixture_is_over(fixture) && fixture->result.reason != REASON_ABORTED;
}
static inline bool fixture_is_playing(const Fixture *fixture) {
    return fixture->match && !fixture_is_over(fixture);
}
static inline bool fixture_is_waiting(const Fixture *fixture) {
    return !fixture->match && !fixture_is_over(fixture) && !fixture_is_bye(fixture);
}
