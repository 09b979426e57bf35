#include "server/tournament/standings.h"

#include <math.h>
#include <stdlib.h>

const char *standings_tiebreak_name(TournamentFormat format) {
    return format == FORMAT_SWISS ? "buchholz" : "sonneborn-berger";
}

double standing_accuracy(const Standing *row) {
    return row->moves ? (double)row->kept / row->moves : NAN;
}

double standings_points(Result result, int seat) {
    return result_is_draw(result) ? 0.5 : result.winner == seat;
}

bool standings_is_forfeit(Reason reason) {
    return reason == REASON_TIMEOUT || reason == REASON_ABANDONED || reason == REASON_ABSENT ||
           reason == REASON_ILLEGAL;
}

static void add_game(Standing *row, const Fixture *fixture, int seat) {
    double points = standings_points(fixture->result, seat);
    row->points += points;
    row->games++;
    row->wins += points == 1;
    row->draws += points == 0.5;
    row->losses += points == 0;
    if (standings_is_forfeit(fixture->result.reason))
        row->forfeits[fixture->result.reason] += points == 0;
    row->moves += fixture->moves[seat - 1];
    row->kept += fixture->kept[seat - 1];
}

static void add_tiebreaks(const Tournament *tournament, Standing *rows) {
    bool swiss = tournament->settings.format == FORMAT_SWISS;
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        for (int side = 0; side < 2 && fixture_counts(fixture); side++)
            rows[fixture->entrants[side]].tiebreak +=
                rows[fixture->entrants[1 - side]].points *
                (swiss ? 1 : standings_points(fixture->result, side + 1));
    }
    /* Each opponent was added once a game. One division at the end keeps equal sums equal. */
    for (int i = 0; swiss && i < tournament->entrant_count; i++)
        rows[i].tiebreak /= tournament_games_per_pairing(tournament);
}

static int compare_merit(const Standing *a, const Standing *b) {
    const double keys[][2] = {
        {a->points, b->points},
        {a->tiebreak, b->tiebreak},
        {a->moves ? standing_accuracy(a) : -1, b->moves ? standing_accuracy(b) : -1},
        {a->wins, b->wins},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] > keys[i][1] ? -1 : 1;
    return 0;
}

static int compare_rows(const void *one, const void *other) {
    const Standing *a = one, *b = other;
    int merit = compare_merit(a, b);
    return merit ? merit : a->entrant - b->entrant;
}

void standings_rank(const Tournament *tournament, Standing *rows) {
    for (int i = 0; i < tournament->entrant_count; i++) rows[i] = (Standing){.entrant = i};
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        if (fixture_is_bye(fixture)) {
            rows[fixture->entrants[0]].byes++;
            rows[fixture->entrants[0]].points += tournament_games_per_pairing(tournament);
        } else if (fixture_counts(fixture)) {
            add_game(&rows[fixture->entrants[0]], fixture, 1);
            add_game(&rows[fixture->entrants[1]], fixture, 2);
        }
    }
    add_tiebreaks(tournament, rows);
    qsort(rows, tournament->entrant_count, sizeof *rows, compare_rows);
    for (int i = 0; i < tournament->entrant_count; i++)
        rows[i].rank = i && !compare_merit(&rows[i - 1], &rows[i]) ? rows[i - 1].rank : i + 1;
}
