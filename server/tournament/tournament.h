/* A tournament as plain data: its entrants and its games, planned and played. This library knows
 * nothing of rooms, connections or time. A Tournament owns its arrays; the holder calls
 * tournament_free. */
#pragma once

#include "common/rules/match.h"
#include "proto/limits.h"
#include "proto/tournament.h"

enum { ENTRANT_NONE = -1, FIXTURE_NONE = INT32_MAX };

typedef struct {
    char name[NAME_SIZE];
    const Game *game;
    TournamentFormat format;
    int64_t rounds;
    int64_t openings; /* 0 plays from the usual start */
    int64_t seed;
    TimeControl clock;
    int64_t move_limit; /* 0 for none */
    int64_t parallel;   /* games at once, an entrant */
    int64_t wait_ms;    /* for an entrant who is away */
    int64_t rest_ms;    /* between an entrant's games */
} TournamentSettings;

typedef struct {
    int64_t account;
    char name[NAME_SIZE];
    bool withdrawn;
    int waiting; /* of its fixtures */
} Entrant;

/* One game of the plan. It waits until it has a match or a result. */
typedef struct {
    int64_t match;       /* 0 if it has not begun, or was decided without play */
    int16_t entrants[2]; /* by seat; a bye has ENTRANT_NONE in the second */
    int16_t round;       /* from 1 */
    int16_t opening;     /* from 0 */
    Result result;
    bool graded; /* moves and kept have been counted */
    bool rated;
    int16_t moves[2], kept[2]; /* by seat: moves made, and those that kept the position's value */
    double rating_gain;        /* of seat 1, remembered so that a replay can take it back */
    int next_waiting;          /* between the same two, while it waits itself */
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

    /* Kept up as fixtures change, so that no game has to look through them all */
    int played, playing, waiting; /* byes and aborted games are left out */
    int *first_waiting;           /* for each two entrants */
} Tournament;

void tournament_free(Tournament *tournament);

void tournament_add_entrant(Tournament *tournament, const Entrant *entrant);
/* Comes after the last entrant, and may move the fixtures. */
void tournament_add_fixture(Tournament *tournament, const Fixture *fixture);
/* The only way to change a fixture's match or result. */
void tournament_set_fixture(Tournament *tournament, int index, int64_t match, Result result);
/* The entrant's index, or ENTRANT_NONE. */
int tournament_find_entrant(const Tournament *tournament, const char *name);

/* Two entrants who meet play each opening from both seats. */
int tournament_games_per_pairing(const Tournament *tournament);

Position tournament_start_of(const Tournament *tournament, const Fixture *fixture);

/* The entrant's earliest waiting fixture against one of those marked in `among`, or with NULL
 * against anyone. FIXTURE_NONE if there is none. */
int tournament_earliest_waiting(const Tournament *tournament, int entrant, const bool *among);

int tournament_rounds_paired(const Tournament *tournament);
/* The earliest round that is not complete, or else the last. */
int tournament_round(const Tournament *tournament);
/* The games that count or will, with the rounds still to be paired. */
int tournament_total(const Tournament *tournament);

/* 0 if the entrant has none. */
static inline int fixture_seat_of(const Fixture *fixture, int entrant) {
    return fixture->entrants[0] == entrant ? 1 : fixture->entrants[1] == entrant ? 2 : 0;
}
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
