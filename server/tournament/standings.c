#include "server/tournament/standings.h"

#include <math.h>
#include <stdlib.h>

const char *standings_tiebreak_name(TournamentFormat format) {
    if (format == FORMAT_LADDER) return NULL;
    return format == FORMAT_SWISS ? "buchholz" : "sonneborn-berger";
}

double standings_accuracy(const Record *record) {
    return record->moves ? (double)record->kept / record->moves : NAN;
}

int standings_bye_points(const Tournament *tournament, const Record *record) {
    return record->byes * tournament_games_per_pairing(tournament);
}

/* The rows of these two are still in the order of the entrants. */

static void add_sonneborn_berger(const Tournament *tournament, Standing *rows) {
    for (int i = 0; i < tournament->meeting_count; i++) {
        const int *pair = tournament->meetings[i].players;
        for (int side = 0; side < 2; side++)
            rows[pair[side]].tiebreak +=
                rows[pair[1 - side]].points * tournament->head_to_heads[i].points[side];
    }
}

/* FIDE's rule for unplayed rounds: a bye, a forfeit without play and a round after withdrawing are
 * each against an opponent with the entrant's own total. For the sake of those who did meet it, the
 * rounds that an entrant missed by withdrawing count as drawn. */
static void add_buchholz(const Tournament *tournament, Standing *rows) {
    int per_round = tournament_games_per_pairing(tournament), missed[LIMIT_ENTRANTS];
    for (int i = 0; i < tournament->entrant_count; i++)
        missed[i] = per_round * (tournament_rounds_paired(tournament) - rows[i].record->byes);
    for (int i = 0; i < tournament->meeting_count; i++)
        for (int side = 0; side < 2; side++)
            missed[tournament->meetings[i].players[side]] -= tournament->head_to_heads[i].fixtures;
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        for (int side = 0; side < 2 && fixture_counts(fixture); side++) {
            int own = fixture->entrants[side], other = fixture->entrants[1 - side];
            rows[own].tiebreak +=
                fixture->match ? rows[other].points + missed[other] / 2.0 : rows[own].points;
        }
    }
    /* Each opponent was added once a game. One division at the end keeps equal sums equal. */
    for (int i = 0; i < tournament->entrant_count; i++) {
        rows[i].tiebreak += rows[i].points * (missed[i] + per_round * rows[i].record->byes);
        rows[i].tiebreak /= per_round;
    }
}

static int compare_merit(const Standing *a, const Standing *b) {
    if (a->merit != b->merit) return a->merit > b->merit ? -1 : 1;
    const double keys[][2] = {
        {a->tiebreak, b->tiebreak},
        {fmax(standings_accuracy(a->record), -1), fmax(standings_accuracy(b->record), -1)},
        {a->record->wins, b->record->wins},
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

int standings_rank(const Tournament *tournament, Standing *rows) {
    int count = 0;
    for (int i = 0; i < tournament->entrant_count; i++) {
        const Entrant *entrant = &tournament->entrants[i];
        if (entrant->retired) continue;
        const Record *record = &entrant->record;
        double points =
            record->wins + record->draws / 2.0 + standings_bye_points(tournament, record);
        double rating = entrant->rating.games ? round(entrant->rating.value) : -INFINITY;
        rows[count++] = (Standing){.entrant = i,
                                   .points = points,
                                   .record = record,
                                   .merit = tournament_is_ladder(tournament) ? rating : points};
    }
    if (tournament->settings.format == FORMAT_ROUND_ROBIN) add_sonneborn_berger(tournament, rows);
    if (tournament->settings.format == FORMAT_SWISS) add_buchholz(tournament, rows);
    qsort(rows, count, sizeof *rows, compare_rows);
    for (int i = 0; i < count; i++)
        rows[i].rank = i && !compare_merit(&rows[i - 1], &rows[i]) ? rows[i - 1].rank : i + 1;
    return count;
}

RatingFit standings_begin_fit(const Tournament *tournament) {
    int meetings = tournament->meeting_count, entrants = tournament->entrant_count;
    RatingFit fit = {.meetings = mem_resize(NULL, (meetings + 1) * sizeof(Meeting)),
                     .meeting_count = meetings,
                     .ratings = mem_alloc((entrants + 1) * sizeof(Rating)),
                     .entrants = entrants,
                     .anchored = entrants && !tournament->entrants[0].account,
                     .changes = tournament->changes};
    if (meetings) memcpy(fit.meetings, tournament->meetings, meetings * sizeof(Meeting));
    return fit;
}

void standings_run_fit(RatingFit *fit) {
    rating_fit(fit->meetings, fit->meeting_count, fit->ratings, fit->entrants);
}

Rating standings_scale(const RatingFit *fit, int entrant, Rating rating) {
    if (!fit->anchored || !rating.games) return rating;
    if (!entrant) return (Rating){RATING_START, 0, rating.games};
    return rating_measured_from(rating, fit->ratings[0]);
}

void standings_keep_fit(Tournament *tournament, const RatingFit *fit) {
    if (fit->changes < tournament->changes_fitted) return;
    tournament->changes_fitted = fit->changes;
    for (int i = 0; i < fit->entrants; i++)
        tournament->entrants[i].rating = standings_scale(fit, i, fit->ratings[i]);
}

void standings_free_fit(RatingFit *fit) {
    free(fit->meetings);
    free(fit->ratings);
}
