/* A page of a tournament's fixtures to and from its bytes: each is these fields, as varints. */
#include <math.h>

#include "common/base/varint.h"
#include "server/store/tables.h"

enum {
    MATCH,
    ROUND,
    OPENING,
    ENTRANTS, /* plus 1, so that a bye's ENTRANT_NONE is 0 */
    WINNER = ENTRANTS + 2,
    REASON,
    GRADED,
    MOVES,
    KEPT = MOVES + 2,
    GAIN = KEPT + 2, /* the low and high 32 bits of the double */
    FIELDS = GAIN + 2
};

typedef union {
    double real;
    uint64_t bits;
} Gain;

static void add_fixture(Buf *out, const Fixture *fixture) {
    int64_t fields[FIELDS] = {fixture->match,         fixture->round,
                              fixture->opening,       [WINNER] = fixture->result.winner,
                              fixture->result.reason, fixture->graded};
    for (int i = 0; i < 2; i++) {
        fields[ENTRANTS + i] = fixture->entrants[i] + 1;
        fields[MOVES + i] = fixture->moves[i];
        fields[KEPT + i] = fixture->kept[i];
        fields[GAIN + i] = (uint32_t)((Gain){fixture->rating_gain}.bits >> 32 * i);
    }
    for (int i = 0; i < FIELDS; i++) varint_add(out, fields[i]);
}

void fixtures_write(Buf *out, const Tournament *tournament, int page) {
    int first = page * FIXTURES_IN_A_PAGE;
    for (int i = first; i < first + FIXTURES_IN_A_PAGE && i < tournament->fixture_count; i++)
        add_fixture(out, &tournament->fixtures[i]);
}

static bool are_sound(const int64_t *fields, const Tournament *tournament) {
    for (int i = 0; i < 2; i++)
        if (fields[ENTRANTS + i] > tournament->entrant_count ||
            fields[MOVES + i] > GAME_MAX_PLIES || fields[KEPT + i] > fields[MOVES + i])
            return false;
    bool may_be_bye = !fields[MATCH] && !fields[REASON];
    return fields[ENTRANTS] && (fields[ENTRANTS + 1] || may_be_bye) && fields[ROUND] &&
           fields[ROUND] <= tournament->settings.rounds &&
           fields[OPENING] < tournament_games_per_pairing(tournament) / 2 && fields[WINNER] <= 2 &&
           fields[REASON] < REASON_COUNT;
}

bool fixtures_read(Span bytes, Tournament *tournament) {
    while (bytes.size) {
        int64_t fields[FIELDS];
        for (int i = 0; i < FIELDS; i++)
            if (!varint_take(&bytes, &fields[i])) return false;
        Gain gain = {.bits = (uint64_t)fields[GAIN + 1] << 32 | (uint64_t)fields[GAIN]};
        if (!are_sound(fields, tournament) || !isfinite(gain.real)) return false;
        Fixture fixture = {.match = fields[MATCH],
                           .entrants = {fields[ENTRANTS] - 1, fields[ENTRANTS + 1] - 1},
                           .round = fields[ROUND],
                           .opening = fields[OPENING],
                           .result = {fields[WINNER], fields[REASON]},
                           .graded = fields[GRADED],
                           .moves = {fields[MOVES], fields[MOVES + 1]},
                           .kept = {fields[KEPT], fields[KEPT + 1]},
                           .rating_gain = gain.real};
        tournament_add_fixture(tournament, &fixture);
    }
    return true;
}
