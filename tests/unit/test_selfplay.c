/* The fast playouts against the known odds; self-play and its statistics. */
#include <math.h>
#include <stdlib.h>

#include "client/study/count.h"
#include "common/ai/selfplay.h"
#include "tests/support/games.h"
#include "tests/support/solved.h"

static const Game *const two = &game_tictactwo, *const toe = &game_tictactoe;

static Selfplay plan_for(const Game *game, uint64_t games) {
    return (Selfplay){.game = game,
                      .start_count = 1,
                      .move_limit = game->move_limit,
                      .threads = 2,
                      .games = games,
                      .seed = 1};
}

static Tally played(Selfplay plan) {
    Tally tally = {0};
    Position usual = game_start(plan.game);
    if (!plan.starts) plan.starts = &usual;
    selfplay_run(&plan, &tally);
    return tally;
}

/* Within four standard deviations, and `slack` for odds that are only known so well. */
static void assert_share(uint64_t count, uint64_t games, double odds, double slack) {
    double share = (double)count / (double)games;
    if (fabs(share - odds) > 4 * sqrt(odds * (1 - odds) / (double)games) + slack)
        fail_msg("%f is too far from %f", share, odds);
}

static void add_exact_odds(const Position *position, int ply, double odds, double ends[10][3]) {
    Move moves[GAME_MAX_MOVES];
    int count = toe->legal(position, moves);
    if (!count) ends[ply][position->result.winner] += odds;
    for (int i = 0; i < count; i++) {
        Position after = *position;
        toe->play(&after, moves[i]);
        add_exact_odds(&after, ply + 1, odds / count, ends);
    }
}

TEST(random_tictactoe_has_the_exact_odds) {
    enum { GAMES = 20000000 };
    Tally tally = played(plan_for(toe, GAMES));
    assert_share(tally_of_kind(&tally, TALLY_FIRST), GAMES, 737 / 1260.0, 0);
    assert_share(tally_of_kind(&tally, TALLY_SECOND), GAMES, 363 / 1260.0, 0);
    assert_share(tally_of_kind(&tally, TALLY_DRAW), GAMES, 160 / 1260.0, 0);
    double ends[10][3] = {{0}};
    add_exact_odds(START(toe), 0, 1, ends);
    for (int i = 0; i < 30; i++)
        assert_share(tally.games[i / 3][i % 3], GAMES, ends[i / 3][i % 3], 0);
}

TEST(random_tictactwo_has_the_known_odds) {
    Selfplay fast = plan_for(two, 400000), by_rules = plan_for(two, 30000);
    by_rules.starts = (Position[]){game_start(two), game_start(two)};
    by_rules.start_count = 2;
    for (int i = 0; i < 2; i++) {
        Selfplay plan = i ? by_rules : fast;
        Tally tally = played(plan);
        assert_share(tally_of_kind(&tally, TALLY_FIRST), plan.games, 0.4612, 0.0002);
        assert_share(tally_of_kind(&tally, TALLY_SECOND), plan.games, 0.4254, 0.0002);
        assert_share(tally_of_kind(&tally, TALLY_DRAW), plan.games, 0.1134, 0.0002);
        assert_true(fabs(tally_mean_length(&tally) - 35.3) < (i ? 0.8 : 0.25));
    }
}

TEST(the_other_games_have_the_known_odds) {
    static const struct {
        const Game *game;
        uint64_t games;
        double first, second, drawn, plies, plies_spread; /* the last is a standard deviation */
    } known[] = {{&game_tictactwo_original, 50000, 0.522, 0.477, 0.0008, 20.1, 15},
                 {&game_connect4, 1000000, 0.556, 0.442, 0.0025, 21.3, 7.4},
                 {&game_ultimate, 300000, 0.412, 0.366, 0.222, 58.9, 6.5},
                 {&game_reversi, 200000, 0.454, 0.504, 0.042, 60.4, 1.3}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        uint64_t games = known[i].games;
        Tally tally = played(plan_for(known[i].game, games));
        assert_share(tally_of_kind(&tally, TALLY_FIRST), games, known[i].first, 0.001);
        assert_share(tally_of_kind(&tally, TALLY_SECOND), games, known[i].second, 0.001);
        assert_share(tally_of_kind(&tally, TALLY_DRAW), games, known[i].drawn, 0.001);
        assert_float_equal(tally_mean_length(&tally), known[i].plies,
                           (0.1 + 4 * known[i].plies_spread / sqrt((double)games)));
    }
}

TEST(a_seed_gives_one_result_on_any_number_of_threads) {
    Selfplay plans[] = {plan_for(toe, 3500000), plan_for(two, 40000), plan_for(two, 100)};
    plans[2].players[1].level = LEVEL_EASY;
    for (Selfplay *plan = plans; plan < plans + COUNT_OF(plans); plan++) {
        plan->threads = 1;
        Tally alone = played(*plan);
        assert_int_equal(tally_total(&alone), plan->games);
        plan->threads = 5;
        Tally shared = played(*plan);
        assert_memory_equal(&alone, &shared, sizeof alone);
        plan->seed++;
        Tally other = played(*plan);
        assert_memory_not_equal(&alone, &other, sizeof alone);
    }
}

static bool stop_once_begun(void *context UNUSED, uint64_t games) { return !games; }

TEST(a_stopped_run_keeps_what_was_played) {
    Selfplay plan = plan_for(two, COUNT_MAX);
    plan.progress = stop_once_begun;
    Tally tally = played(plan);
    assert_in_range(tally_total(&tally), 1, COUNT_MAX - 1);
}

static Move forfeit(void *context UNUSED, SelfplayTurn *turn UNUSED) { return 0; }

TEST(results_follow_the_players_and_not_the_seats) {
    Position seat_2_wins = position_from(toe, "XX./OO./X.. 2");
    Selfplay plan = plan_for(toe, 10);
    plan.starts = &seat_2_wins;
    plan.players[0].level = plan.players[1].level = LEVEL_MEDIUM;
    assert_int_equal(played(plan).games[1][TALLY_FIRST], 10);
    plan.alternate = true;
    assert_int_equal(played(plan).games[1][TALLY_SECOND], 5);
    plan.players[1].ask = forfeit;
    assert_int_equal(played(plan).games[0][TALLY_FIRST], 5);
}

TEST(the_move_limit_draws) {
    Selfplay plan = plan_for(two, 50);
    plan.move_limit = 4;
    assert_int_equal(played(plan).games[4][TALLY_DRAW], 50);
}

TEST(intervals_are_wilsons) {
    Estimate some = tally_mean((uint64_t[]){2, 8}, 2, 10),
             none = tally_mean((uint64_t[]){10, 0}, 2, 10);
    assert_float_equal(some.low, 0.4902, 0.0001);
    assert_float_equal(some.high, 0.9433, 0.0001);
    assert_true(none.low == 0);
    assert_float_equal(none.high, 0.2775, 0.0001);
    Tally tally = {.games[9] = {[TALLY_FIRST] = 8, [TALLY_SECOND] = 2}};
    assert_float_equal(tally_score(&tally, 0).low, some.low, 0.0001);
    tally.games[9][TALLY_DRAW] = 10;
    assert_float_equal(tally_score(&tally, 0).share, 0.65, 0.0001);
}

TEST(counts_are_read_as_people_write_them) {
    const char *billions[] = {"1000000000",    "1e9",    "1E+9",  "1,000,000,000",
                              "1_000_000_000", "0.1e10", "1.0e9", "1,000e6"};
    const char *wrong[] = {
        "",       "0",  "-1",   "1,5",  "1,0000", "1000,000", "1.000", "1.5",
        "1.25e1", "1e", "1e-1", "1e16", "1e99",   "ten",      "1 0",   "99999999999999999999999"};
    uint64_t count;
    for (size_t i = 0; i < COUNT_OF(billions); i++)
        assert_true(count_read(billions[i], &count) && count == 1000000000);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (count_read(wrong[i], &count)) fail_msg("'%s' was taken", wrong[i]);
    assert_string_equal(count_write(999).text, "999");
    assert_string_equal(count_write(12345678).text, "12,345,678");
}

RUN_TESTS(cmocka_unit_test(random_tictactoe_has_the_exact_odds),
          cmocka_unit_test(random_tictactwo_has_the_known_odds),
          cmocka_unit_test(the_other_games_have_the_known_odds),
          cmocka_unit_test(a_seed_gives_one_result_on_any_number_of_threads),
          cmocka_unit_test(a_stopped_run_keeps_what_was_played),
          cmocka_unit_test(results_follow_the_players_and_not_the_seats),
          cmocka_unit_test(the_move_limit_draws), cmocka_unit_test(intervals_are_wilsons),
          cmocka_unit_test(counts_are_read_as_people_write_them))
