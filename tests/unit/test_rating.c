#include <math.h>

#include "common/ai/rating.h"
#include "common/base/rng.h"
#include "tests/support/test.h"

#define assert_near(value, wanted, within) assert_true(fabs((value) - (wanted)) <= (within))

TEST(an_even_score_gives_equal_ratings_in_any_order) {
    Meeting games[10];
    for (int i = 0; i < 10; i++) games[i] = (Meeting){{0, 1}, 1, i < 5};
    Rating ratings[3];
    rating_fit(games, 10, ratings, 3);
    for (int i = 0; i < 3; i++) assert_near(ratings[i].value, 1500, 1e-6);
    assert_int_equal(ratings[0].games, 10);
    assert_near(ratings[0].error, 400 / M_LN10 / sqrt(11 * 0.25), 1e-6);
    assert_near(ratings[2].error, rating_unknown().error, 1e-6);
}

TEST(odds_of_ten_to_one_are_400_points) {
    Rating ratings[2];
    rating_fit(&(Meeting){{0, 1}, 1100000, 1000000}, 1, ratings, 2);
    assert_near(ratings[0].value, 1700, 0.01);
    assert_near(rating_measured_from(ratings[0], ratings[1]).value, 1900, 0.01);
    assert_near(rating_expected_score(1900, 1500), 10.0 / 11, 1e-9);
}

/* At the best fit everyone has the points that their rating predicts. */
static void assert_best(const Meeting *meetings, int count, const Rating *ratings, int players) {
    for (int player = 0; player < players; player++) {
        double surplus = 0.5 - rating_expected_score(ratings[player].value, 1500);
        for (const Meeting *meeting = meetings; meeting < meetings + count; meeting++) {
            const int *pair = meeting->players;
            double share = rating_expected_score(ratings[pair[0]].value, ratings[pair[1]].value);
            surplus += ((pair[0] == player) - (pair[1] == player)) *
                       (meeting->points - meeting->games * share);
        }
        assert_near(surplus, 0, 1e-4);
        assert_true(isfinite(ratings[player].error));
    }
}

TEST(perfect_scores_stay_finite_even_in_a_chain) {
    enum { PLAYERS = 100 };
    Meeting chain[PLAYERS - 1];
    Rating ratings[PLAYERS];
    for (int games = 1; games <= 100000; games *= 10) {
        for (int i = 0; i < PLAYERS - 1; i++) chain[i] = (Meeting){{i, i + 1}, games, games};
        rating_fit(chain, PLAYERS - 1, ratings, PLAYERS);
        assert_best(chain, PLAYERS - 1, ratings, PLAYERS);
        assert_true(ratings[0].value > ratings[1].value);
    }
}

TEST(two_errors_cover_the_true_rating_19_times_in_20) {
    enum { PLAYERS = 300, GAMES = 30000 };
    static Meeting games[GAMES];
    Rng rng = {1};
    double truth[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) truth[i] = 1200 + 600.0 * i / (PLAYERS - 1);
    for (int i = 0; i < GAMES; i++) {
        int one = (int)rng_below(&rng, PLAYERS);
        int other = (one + 1 + (int)rng_below(&rng, PLAYERS - 1)) % PLAYERS;
        double share = rating_expected_score(truth[one], truth[other]);
        games[i] = (Meeting){{one, other}, 1, rng_below(&rng, 1000000) < 1e6 * share};
    }
    Rating ratings[PLAYERS];
    rating_fit(games, GAMES, ratings, PLAYERS);
    assert_best(games, GAMES, ratings, PLAYERS);
    int covered = 0;
    for (int i = 0; i < PLAYERS; i++)
        covered += fabs(ratings[i].value - truth[i]) < 2 * ratings[i].error;
    assert_in_range(covered, 273, 297);
}

TEST(a_curve_follows_the_games_and_ends_at_the_fit) {
    RatedGame games[100];
    for (int i = 0; i < 100; i++) games[i] = (RatedGame){1 + i % 2, i >= 20};
    Rating ratings[3], curve[RATING_CURVE_POINTS];
    rating_fit((Meeting[]){{{0, 1}, 50, 40}, {{0, 2}, 50, 40}, {{1, 2}, 9, 8}}, 3, ratings, 3);
    assert_int_equal(rating_curve(games, 100, ratings, curve), RATING_CURVE_POINTS);
    Rating last = curve[RATING_CURVE_POINTS - 1];
    assert_true(curve[0].value < 1500 && curve[0].error > last.error);
    assert_int_equal(last.games, 100);
    assert_near(last.value, ratings[0].value, 1e-3);
    assert_near(last.error, ratings[0].error, 1e-3);
    assert_int_equal(rating_curve(games, 0, ratings, curve), 0);
}

RUN_TESTS(cmocka_unit_test(an_even_score_gives_equal_ratings_in_any_order),
          cmocka_unit_test(odds_of_ten_to_one_are_400_points),
          cmocka_unit_test(perfect_scores_stay_finite_even_in_a_chain),
          cmocka_unit_test(two_errors_cover_the_true_rating_19_times_in_20),
          cmocka_unit_test(a_curve_follows_the_games_and_ends_at_the_fit))
