/* The sequential test, and the openings that it is played on. */
#include <string.h>

#include "common/ai/openings.h"
#include "common/base/set.h"
#include "common/games/list.h"
#include "tests/support/pairs.h"
#include "tests/support/test.h"

TEST(elo_is_the_logistic_scale) {
    assert_float_equal(elo_of_score(0.5), 0, 1e-6);
    assert_float_equal(elo_of_score(10.0 / 11), 400, 1e-3);
    assert_float_equal(elo_to_score(-400), 1.0 / 11, 1e-6);
    assert_true(isinf(elo_of_score(1)) && elo_of_score(0) < 0);
}

/* With only two outcomes, it is Wald's test of a coin. */
TEST(the_ratio_is_exact_where_it_has_a_closed_form) {
    double p = elo_to_score(20);
    assert_float_equal(sprt_llr(&(Sprt){{0, 20}}), 0, 1e-9);
    assert_float_equal(sprt_llr(&(Sprt){{0, 20}, {40, 0, 0, 0, 60}}),
                       (60 * log(2 * p) + 40 * log(2 - 2 * p)), 1e-6);
    assert_float_equal(sprt_llr(&(Sprt){{0, 20}, {0, 0, 0, 0, 7}}), (7 * log(2 * p)), 1e-6);
    assert_float_equal(sprt_llr(&(Sprt){{0, 20}, {0, 0, 9, 0, 0}}), (9 * log(2 - 2 * p)), 1e-6);
}

TEST(a_long_run_agrees_with_the_normal_approximation) {
    Sprt sprt = {{0, 5}, {500, 2400, 4000, 2500, 600}};
    double mean = 0.5075, variance = 0.058125 - 0.0075 * 0.0075, high = elo_to_score(5);
    double expected = 10000 * (high - 0.5) * (2 * mean - 0.5 - high) / (2 * variance);
    assert_float_equal(sprt_llr(&sprt), expected, 0.01);
}

/* 1,000 runs put a true 5% between 3% and 7%, and the last pair's overshoot lowers it a little. */
TEST(each_hypothesis_is_wrongly_refused_one_time_in_twenty) {
    static const PairModel models[] = {{0, 0}, {0.4, 0}, {0.1, 0.25}};
    Rng rng = {1};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        for (int truth = 0; truth < 2; truth++) {
            int wrong = 0;
            for (int run = 0; run < 1000; run++)
                wrong += pairs_decide(&(Sprt){{0, 70}}, 70 * truth, models[i], &rng) !=
                         (truth ? SPRT_H1 : SPRT_H0);
            assert_in_range(wrong, 25, 70);
        }
}

TEST(every_game_has_many_different_openings) {
    static Position openings[1000];
    for (int i = 0; i < GAME_COUNT; i++) {
        const Game *game = game_list[i];
        int count = openings_vary(game, 1, COUNT_OF(openings), openings);
        assert_in_range(count, game == &game_tictactoe ? 40 : 1000, 1000);
        for (int j = 0; j < count; j++) {
            assert_false(openings[j].result.reason);
            for (int k = 0; k < j; k++)
                assert_true(memcmp(&openings[j], &openings[k], sizeof(Position)));
        }
    }
}

TEST(a_set_holds_each_hash_once) {
    Set set = {0};
    for (uint64_t hash = 0; hash < 1000; hash++) {
        assert_false(set_has(&set, hash));
        assert_true(set_add(&set, hash));
        assert_false(set_add(&set, hash / 2));
    }
    assert_int_equal(set.count, 1000);
    set_free(&set);
}

RUN_TESTS(cmocka_unit_test(elo_is_the_logistic_scale),
          cmocka_unit_test(the_ratio_is_exact_where_it_has_a_closed_form),
          cmocka_unit_test(a_long_run_agrees_with_the_normal_approximation),
          cmocka_unit_test(each_hypothesis_is_wrongly_refused_one_time_in_twenty),
          cmocka_unit_test(every_game_has_many_different_openings),
          cmocka_unit_test(a_set_holds_each_hash_once))
