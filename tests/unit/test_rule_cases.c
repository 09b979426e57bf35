/* The positions of `exam --rules`, also for games that their search has never met. */
#include <string.h>

#include "common/ai/rule_cases.h"
#include "tests/support/games.h"
#include "tests/support/test.h"

static RuleCase cases[RULE_CASES_MAX];

static void check_cases(const Game *game) {
    int count = rule_cases_choose(game, 1, cases);
    Position start = game_start(game);
    bool has_start = false, winners[3] = {false}, reasons[UINT8_MAX] = {false};
    for (int i = 0; i < count; i++) {
        const Position *position = &cases[i].position;
        has_start |= !memcmp(position, &start, sizeof start);
        winners[position->result.winner] = reasons[position->result.reason] = true;
        if (!i) continue;
        assert_true(cases[i - 1].pieces <= cases[i].pieces);
        assert_memory_not_equal(&cases[i - 1].position, position, sizeof *position);
    }
    assert_true(has_start && winners[1] && winners[2]);
    for (Reason reason = REASON_OF_GAME; reason_code(game, reason); reason++)
        if (!reasons[reason])
            fail_msg("%s never ends by %s", game->name, reason_code(game, reason));
}

TEST(they_reach_every_ending_and_the_simplest_come_first) {
    for (int i = 0; i < GAME_COUNT; i++) check_cases(game_list[i]);
    check_cases(&sample_kalah);
}

TEST(the_seed_decides_them) {
    static RuleCase again[RULE_CASES_MAX];
    int count = rule_cases_choose(&game_connect4, 7, cases);
    assert_int_equal(rule_cases_choose(&game_connect4, 7, again), count);
    assert_memory_equal(cases, again, count * sizeof *cases);
    rule_cases_choose(&game_connect4, 8, again);
    assert_memory_not_equal(cases, again, count * sizeof *cases);
}

RUN_TESTS(cmocka_unit_test(they_reach_every_ending_and_the_simplest_come_first),
          cmocka_unit_test(the_seed_decides_them))
