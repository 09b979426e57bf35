/* Properties of both formats for every field of 2 to 41 entrants, and worked standings. */
#include <math.h>
#include <stdio.h>

#include "common/base/rng.h"
#include "server/tournament/pairing.h"
#include "server/tournament/standings.h"
#include "tests/support/test.h"

enum { MOST = 41, OPENINGS = 2 };

static Tournament enter(TournamentFormat format, int entrants, int rounds, int openings) {
    Tournament tournament = {
        .settings = {.format = format, .rounds = rounds, .openings = openings}};
    for (int i = 0; i < entrants; i++) {
        Entrant entrant = {i + 1};
        snprintf(entrant.name, sizeof entrant.name, "p%d", i);
        tournament_add_entrant(&tournament, &entrant);
    }
    return tournament;
}

static Tournament plan(TournamentFormat format, int entrants, int rounds, int openings) {
    Tournament tournament = enter(format, entrants, rounds, openings);
    Fault fault;
    assert_true(pairing_plan(&tournament, &fault));
    return tournament;
}

static void set(Tournament *tournament, int index, int64_t match, Result result) {
    Fixture fixture = tournament->fixtures[index];
    fixture.match = match;
    fixture.result = result;
    tournament_set_fixture(tournament, index, &fixture);
}

static void play_at_random(Tournament *tournament, Rng *rng) {
    for (int i = 0; i < tournament->fixture_count; i++) {
        int winner = (int)rng_below(rng, 3);
        if (fixture_is_waiting(&tournament->fixtures[i])) /* an ending that only its game knows */
            set(tournament, i, 1 + i, (Result){winner, REASON_OF_GAME + 5});
    }
}

/* What the fixtures add up to, counted without the library's help. */
typedef struct {
    int games[MOST][MOST][OPENINGS]; /* by seat 1, seat 2 and opening */
    int byes[MOST];
    int opponent[MOST + 1][MOST]; /* by round, plus 1 */
} Counts;

static void count_up(const Tournament *tournament, Counts *counts) {
    *counts = (Counts){0};
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        const int16_t *pair = fixture->entrants;
        if (fixture_is_bye(fixture)) {
            counts->byes[pair[0]]++;
            assert_int_equal(counts->opponent[fixture->round][pair[0]], 0);
            counts->opponent[fixture->round][pair[0]] = -1;
            continue;
        }
        assert_int_not_equal(pair[0], pair[1]);
        counts->games[pair[0]][pair[1]][fixture->opening]++;
        for (int side = 0; side < 2; side++) {
            int *opponent = &counts->opponent[fixture->round][pair[side]];
            assert_true(!*opponent || *opponent == pair[1 - side] + 1);
            *opponent = pair[1 - side] + 1;
        }
    }
}

/* Also checks that the two played every opening from both seats each time. */
static int meetings(const Counts *counts, int one, int other) {
    for (int opening = 0; opening < OPENINGS; opening++) {
        assert_int_equal(counts->games[one][other][opening], counts->games[one][other][0]);
        assert_int_equal(counts->games[other][one][opening], counts->games[one][other][0]);
    }
    return counts->games[one][other][0];
}

static void check_points_add_up(const Tournament *tournament) {
    Standing rows[MOST];
    standings_rank(tournament, rows);
    double points = 0;
    for (int i = 0; i < tournament->entrant_count; i++) {
        points += rows[i].points - rows[i].record->byes * 2 * OPENINGS;
        assert_int_equal(rows[i].record->games,
                         rows[i].record->wins + rows[i].record->draws + rows[i].record->losses);
        assert_true(!i || rows[i - 1].points >= rows[i].points);
    }
    assert_true(points == tournament->played);
}

TEST(in_a_round_robin_every_pair_meets_once_and_nobody_rests_twice) {
    for (int size = 2; size <= MOST; size++) {
        Tournament tournament = plan(FORMAT_ROUND_ROBIN, size, 0, OPENINGS);
        assert_int_equal(tournament_total(&tournament), size * (size - 1) * OPENINGS);
        while (pairing_add_round(&tournament))
            assert_int_equal(tournament_total(&tournament), size * (size - 1) * OPENINGS);
        Counts counts;
        count_up(&tournament, &counts);
        for (int one = 0; one < size; one++) {
            for (int other = 0; other < one; other++)
                assert_int_equal(meetings(&counts, one, other), 1);
            int rests = 0;
            for (int round = 1; round <= tournament.settings.rounds; round++)
                rests += !counts.opponent[round][one];
            assert_int_equal(rests, size % 2);
        }
        play_at_random(&tournament, &(Rng){size});
        assert_false(pairing_add_round(&tournament));
        check_points_add_up(&tournament);
        tournament_free(&tournament);
    }
}

static void check_swiss_round(const Tournament *tournament, int round) {
    Counts counts;
    count_up(tournament, &counts);
    int active = 0, rematches = 0, fewest_byes = MOST, byes_of_resting = 0;
    for (int one = 0; one < tournament->entrant_count; one++) {
        int opponent = counts.opponent[round][one];
        assert_int_equal(!opponent, tournament->entrants[one].withdrawn);
        if (!opponent) continue;
        active++;
        if (counts.byes[one] < fewest_byes) fewest_byes = counts.byes[one];
        if (opponent < 0)
            byes_of_resting += counts.byes[one];
        else
            rematches += meetings(&counts, one, opponent - 1) > 1;
    }
    assert_int_equal(byes_of_resting > 0, active % 2);
    assert_true(byes_of_resting <= fewest_byes + 1);
    if (active == tournament->entrant_count || round <= active / 2) assert_int_equal(rematches, 0);
}

static void run_swiss(int size, int seed, bool withdrawals) {
    Rng rng = {size * 1000 + seed};
    Tournament tournament = plan(FORMAT_SWISS, size, (size + 1) / 2, OPENINGS);
    int round = 0, active = size;
    while (pairing_add_round(&tournament)) {
        check_swiss_round(&tournament, ++round);
        play_at_random(&tournament, &rng);
        for (int i = withdrawals ? (int)rng_below(&rng, 4) : 0; i > 0; i--) {
            Entrant *leaver = &tournament.entrants[rng_below(&rng, size)];
            active -= !leaver->withdrawn;
            leaver->withdrawn = true;
        }
    }
    assert_true(round == tournament.settings.rounds || active < 2);
    check_points_add_up(&tournament);
    tournament_free(&tournament);
}

TEST(swiss_has_no_rematch_and_no_early_second_bye) {
    for (int size = 2; size <= MOST; size++)
        for (int seed = 0; seed < 10; seed++) run_swiss(size, seed, seed % 2);
}

TEST(swiss_pairs_equal_scores_and_finds_the_strongest) {
    Tournament tournament = plan(FORMAT_SWISS, 16, 0, 0);
    assert_int_equal(tournament.settings.rounds, 4);
    int points[16] = {0};
    for (int first = 0; pairing_add_round(&tournament); first = tournament.fixture_count) {
        for (int i = first; i < tournament.fixture_count; i++) {
            Fixture *fixture = &tournament.fixtures[i];
            const int16_t *pair = fixture->entrants;
            if (i % 2 == 0) assert_int_equal(points[pair[0]], points[pair[1]]);
            Result result = {pair[0] > pair[1] ? 1 : 2, REASON_OF_GAME};
            set(&tournament, i, 1 + i, result);
            points[pair[fixture->result.winner - 1]]++;
        }
    }
    Standing rows[16];
    standings_rank(&tournament, rows);
    assert_int_equal(rows[0].entrant, 15);
    assert_true(rows[0].points == 8 && rows[1].points == 6);
    assert_true(rows[0].tiebreak == points[14] + points[13] + points[11] + points[7]);
    tournament_free(&tournament);
}

TEST(a_seed_gives_the_first_swiss_round_that_it_always_has) {
    Tournament tournament = plan(FORMAT_SWISS, 8, 0, 0);
    tournament_add_entrant(&tournament, &(Entrant){99, "away"});
    tournament.settings.seed = 7;
    pairing_order_entrants(&tournament);
    assert_true(pairing_add_round(&tournament));
    Buf round = {0};
    for (int i = 1; i < tournament.fixture_count; i += 2) /* after the bye */
        buf_printf(&round, "%s-%s ", tournament.entrants[tournament.fixtures[i].entrants[0]].name,
                   tournament.entrants[tournament.fixtures[i].entrants[1]].name);
    assert_string_equal(round.data, "p3-p4 p0-p6 p1-p7 p5-away ");
    buf_free(&round);
    tournament_free(&tournament);
}

static int earliest_by_looking(const Tournament *tournament, int entrant, const bool *among) {
    for (int i = 0; i < tournament->fixture_count; i++) {
        const Fixture *fixture = &tournament->fixtures[i];
        int seat = fixture_seat_of(fixture, entrant);
        if (seat && fixture_is_waiting(fixture) && among[fixture->entrants[2 - seat]]) return i;
    }
    return FIXTURE_NONE;
}

TEST(the_waiting_lists_and_counts_follow_any_change_to_the_fixtures) {
    enum { SIZE = 7 };
    Tournament tournament = plan(FORMAT_ROUND_ROBIN, SIZE, 0, OPENINGS);
    while (pairing_add_round(&tournament)) continue;
    Rng rng = {1};
    for (int step = 0; step < 2000; step++) {
        const Reason reasons[] = {REASON_NONE, REASON_NONE, REASON_AGREED, REASON_ABORTED};
        int index = (int)rng_below(&rng, tournament.fixture_count), match = (int)rng_below(&rng, 2);
        set(&tournament, index, match, (Result){0, reasons[rng_below(&rng, 4)]});
        bool among[SIZE];
        for (int i = 0; i < SIZE; i++) among[i] = rng_below(&rng, 2);
        for (int i = 0; i < SIZE; i++)
            assert_int_equal(tournament_earliest_waiting(&tournament, i, among),
                             earliest_by_looking(&tournament, i, among));
        int played = 0, playing = 0, waiting = 0;
        for (int i = 0; i < tournament.fixture_count; i++) {
            played += fixture_counts(&tournament.fixtures[i]);
            playing += fixture_is_playing(&tournament.fixtures[i]);
            waiting += fixture_is_waiting(&tournament.fixtures[i]);
        }
        assert_int_equal(tournament.played, played);
        assert_int_equal(tournament.playing, playing);
        assert_int_equal(tournament.waiting, waiting);
    }
    tournament_free(&tournament);
}

TEST(an_impossible_plan_is_refused_with_its_cause) {
    const struct {
        TournamentFormat format;
        int entrants, rounds;
        const char *cause;
    } cases[] = {{FORMAT_SWISS, 1, 0, "at least 2"},
                 {FORMAT_SWISS, 7, 5, "most Swiss rounds is 4"},
                 {FORMAT_ROUND_ROBIN, 4, 2, "Only a Swiss"},
                 {FORMAT_ROUND_ROBIN, 256, 0, "130560 games"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Tournament tournament = enter(cases[i].format, cases[i].entrants, cases[i].rounds, 2);
        Fault fault;
        assert_false(pairing_plan(&tournament, &fault));
        assert_contains(fault.text, cases[i].cause);
        tournament_free(&tournament);
    }
}

TEST(standings_match_a_worked_example) {
    Tournament tournament = enter(FORMAT_ROUND_ROBIN, 4, 0, 0);
    const Fixture games[] = {
        {.entrants = {0, 1}, .result = {1, REASON_OF_GAME}, .moves = {4, 4}, .kept = {4, 3}},
        {.entrants = {1, 2}, .result = {1, REASON_TIMEOUT}},
        {.entrants = {2, 3}, .result = {0, REASON_AGREED}},
        {.entrants = {3, 0}, .result = {0, REASON_ABSENT}},
        {.entrants = {3, 1}, .result = {0, REASON_ABORTED}},
        {.entrants = {0, 2}, .match = 9},
    };
    for (size_t i = 0; i < COUNT_OF(games); i++) tournament_add_fixture(&tournament, &games[i]);
    Standing rows[4];
    standings_rank(&tournament, rows);
    const double points[] = {1, 1, 0.5, 0.5}, tiebreaks[] = {1, 0.5, 0.25, 0.25};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(rows[i].entrant, i);
        assert_int_equal(rows[i].record->games, 2);
        assert_int_equal(rows[i].rank, i < 3 ? i + 1 : 3);
        assert_true(rows[i].points == points[i] && rows[i].tiebreak == tiebreaks[i]);
    }
    assert_int_equal(
        rows[0].record->forfeits[REASON_ABSENT] + rows[3].record->forfeits[REASON_ABSENT], 2);
    assert_int_equal(rows[2].record->forfeits[REASON_TIMEOUT], 1);
    assert_true(standings_accuracy(rows[1].record) == 0.75 &&
                isnan(standings_accuracy(rows[2].record)));
    tournament_free(&tournament);
}

/* Two games with one result: `match` is 0 if they were not played. */
static void add_round(Tournament *tournament, int round, int winner, int loser, int64_t match) {
    Result result = {1, match ? REASON_OF_GAME : REASON_ABSENT};
    for (int game = 0; game < 2; game++)
        tournament_add_fixture(tournament,
                               &(Fixture){match, {winner, loser}, round, .result = result});
}

TEST(in_buchholz_an_unplayed_round_is_against_ones_own_total) {
    Tournament tournament = enter(FORMAT_SWISS, 5, 2, 0);
    add_round(&tournament, 1, 0, 1, 1);
    add_round(&tournament, 1, 3, 2, 1); /* 3 then withdraws */
    tournament_add_fixture(&tournament, &(Fixture){0, {4, ENTRANT_NONE}, 1});
    add_round(&tournament, 2, 0, 4, 1);
    add_round(&tournament, 2, 1, 2, 0);
    /* The totals are 4, 2, 0, 2 and 2. To its opponent, 3 has drawn the round that it missed. */
    const double tiebreaks[] = {2 + 2, 4 + 2, 3 + 0, 0 + 2, 2 + 4};
    Standing rows[5];
    standings_rank(&tournament, rows);
    for (int i = 0; i < 5; i++) assert_true(rows[i].tiebreak == tiebreaks[rows[i].entrant]);
    tournament_free(&tournament);
}

TEST(a_ladder_pairs_the_close_the_unknown_and_the_new) {
    Tournament ladder = plan(FORMAT_LADDER, 4, 0, 3);
    const float anyone[] = {1, 1, 1, 1};
    const double values[] = {1500, 2100, 1520, 1400};
    for (int i = 0; i < 4; i++) ladder.entrants[i].rating = (Rating){values[i], 30, 100};
    assert_int_equal(pairing_choose_opponent(&ladder, 0, anyone), 2);
    assert_int_equal(pairing_choose_opponent(&ladder, 0, (float[]){1, 1, 0, 0}), 1);
    assert_int_equal(pairing_choose_opponent(&ladder, 0, (float[]){1, 0, 0, 0}), ENTRANT_NONE);
    ladder.entrants[1].rating.error = 300;
    assert_int_equal(pairing_choose_opponent(&ladder, 0, anyone), 1);
    ladder.entrants[1].rating.error = 30;
    for (int i = 0; i < 3; i++) pairing_add_pair(&ladder, 0, 2);
    play_at_random(&ladder, &(Rng){1});
    assert_int_equal(pairing_choose_opponent(&ladder, 0, anyone), 3);
    int seen[3][3] = {0}; /* by opening and seat 1 */
    for (int i = 0; i < 6; i++) seen[ladder.fixtures[i].opening][ladder.fixtures[i].entrants[0]]++;
    for (int i = 0; i < 3; i++) assert_true(seen[i][0] == 1 && seen[i][2] == 1);
    tournament_free(&ladder);
}

RUN_TESTS(cmocka_unit_test(in_a_round_robin_every_pair_meets_once_and_nobody_rests_twice),
          cmocka_unit_test(swiss_has_no_rematch_and_no_early_second_bye),
          cmocka_unit_test(swiss_pairs_equal_scores_and_finds_the_strongest),
          cmocka_unit_test(a_seed_gives_the_first_swiss_round_that_it_always_has),
          cmocka_unit_test(the_waiting_lists_and_counts_follow_any_change_to_the_fixtures),
          cmocka_unit_test(an_impossible_plan_is_refused_with_its_cause),
          cmocka_unit_test(standings_match_a_worked_example),
          cmocka_unit_test(in_buchholz_an_unplayed_round_is_against_ones_own_total),
          cmocka_unit_test(a_ladder_pairs_the_close_the_unknown_and_the_new))
