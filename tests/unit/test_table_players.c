/* The computer players, advice, openings and puzzles, in the two solved games. */
#include <string.h>

#include "common/ai/advice.h"
#include "common/ai/openings.h"
#include "common/ai/puzzles.h"
#include "common/ai/selfplay.h"
#include "common/ai/shape.h"
#include "proto/transcript.h"
#include "tests/support/solved.h"

#define EACH_GAME(game) for (int g = 0; g < 2 && ((game) = g ? toe : two); g++)

static const Game *const two = &game_tictactwo, *const toe = &game_tictactoe;

static Move choose(const Game *game, Level level, const Position *position, Rng *rng) {
    const Table *table = level_needs_table(game, level) ? shared_table(game) : NULL;
    return level_choose(game, table, level, position, GAME_MAX_PLIES, rng);
}

static Position after_random_plies(const Game *game, int plies, Rng *rng) {
    Position position = game_start(game);
    while (plies--) {
        Position next = position;
        game->play(&next, choose(game, LEVEL_RANDOM, &position, rng));
        if (!next.result.reason) position = next;
    }
    return position;
}

static Findings look_ahead(const Game *game, const Position *position, int depth, Rng *rng) {
    Findings findings;
    search_run(&(Search){game, position, GAME_MAX_PLIES, {depth, INT64_MAX}}, rng, &findings);
    return findings;
}

static Judgement judge(const Game *game, const Position *position, Move move) {
    return advice_judge(
        &(Search){game, position, GAME_MAX_PLIES, .looks_up = true, .table = shared_table(game)},
        move);
}

TEST(levels_have_names) {
    Level level;
    for (Level each = 0; each < LEVEL_COUNT; each++)
        assert_true(level_find(level_name(each).text, &level) && level == each);
    assert_true(level_find("HARD", &level) && level == LEVEL_HARD);
    assert_false(level_find("harder", &level));
}

TEST(each_level_beats_the_one_below) {
    const Game *game;
    EACH_GAME(game) {
        for (Level level = LEVEL_EASY; level < LEVEL_COUNT; level++) {
            Tally tally = {0};
            selfplay_run(&(Selfplay){.game = game,
                                     .table = shared_table(game),
                                     .players = {{level}, {level - 1}},
                                     .starts = START(game),
                                     .start_count = 1,
                                     .alternate = true,
                                     .move_limit = 100,
                                     .threads = 2,
                                     .games = game == two && level >= LEVEL_HARD ? 20 : 600},
                         &tally);
            assert_true(tally_score(&tally, 0).low > 0.5);
        }
    }
}

/* Whoever the opponent is, a win comes no later and a loss no sooner than the value says. */
TEST(perfect_never_does_worse_than_its_value) {
    Rng rng = {1};
    const Game *game;
    EACH_GAME(game) {
        for (int i = 0; i < 3000; i++) {
            Position position = after_random_plies(game, i % 20, &rng);
            int seat = position.seat,
                value = value_of_position(game, shared_table(game), &position);
            Level opponent = (Level[]){LEVEL_RANDOM, LEVEL_EASY, LEVEL_PERFECT}[i % 3];
            int plies = 0;
            for (; !position.result.reason && plies < 100; plies++)
                game->play(&position, choose(game, position.seat == seat ? LEVEL_PERFECT : opponent,
                                             &position, &rng));
            int winner = position.result.winner;
            int got = !winner ? 0 : winner == seat ? plies : -plies;
            assert_true(value_rank(got) >= value_rank(value));
            if (opponent == LEVEL_PERFECT) assert_int_equal(got, value);
        }
    }
}

TEST(the_search_is_exact_as_far_as_it_looks) {
    Rng rng = {2};
    const Game *game;
    EACH_GAME(game) {
        for (int i = 0; i < 1200; i++) {
            int depth = 1 + i % 6;
            Position position = after_random_plies(game, i % 17, &rng);
            Findings findings = look_ahead(game, &position, depth, &rng);
            Judgement judgement = judge(game, &position, findings.best);
            int in_sight = value_within(judgement.best.value, depth);
            assert_int_equal(value_within(judgement.played.value, depth), in_sight);
            assert_true(findings.outlook.proved || !in_sight);
            if (findings.outlook.proved)
                assert_int_equal(findings.outlook.value, judgement.best.value);
        }
    }
}

TEST(every_level_varies_among_equal_moves) {
    Rng rng = {3};
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        int counts[10] = {0};
        for (int i = 0; i < 450; i++) counts[choose(toe, level, START(toe), &rng)]++;
        for (int digit = 1; digit <= 9; digit++) assert_in_range(counts[digit], 25, 80);
    }
}

static void assert_verdict(const char *text, const char *played, const char *verdict, int best,
                           int value) {
    Position position = position_from(toe, text);
    Move move;
    assert_null(toe->read_move(&position, played, &move, &(Fault){""}));
    Judgement judgement = judge(toe, &position, move);
    assert_string_equal(verdict_code(judgement.verdict), verdict);
    assert_int_equal(judgement.best.value, best);
    assert_int_equal(judgement.played.value, value);
    assert_int_equal(!judgement.better, best == value);
    if (judgement.better)
        assert_int_equal(value_of_move(toe, NULL, &position, judgement.better), best);
}

TEST(moves_get_their_verdicts) {
    assert_verdict(".../.../... 1", "5", "best", 0, 0);
    assert_verdict(".../.X./... 2", "8", "threw_draw", 0, -6);
    assert_verdict(".O./.X./... 1", "2", "threw_win", 5, 0);
    assert_verdict("XX./OO./... 1", "1", "threw_win", 1, -2);
    assert_verdict("XO./.XO/... 1", "1", "good", 1, 3);
    assert_verdict("XO./.X./... 2", "9", "good", -4, -2);
}

static Match match_from(const char *text) {
    Match match;
    Fault fault;
    if (!transcript_read(text, strlen(text), &match, &fault)) fail_msg("%s", fault.text);
    return match;
}

static Judgement last_judgement(const char *text) {
    Match match = match_from(text);
    Judgement judgements[GAME_MAX_PLIES];
    review_match(&match, shared_table(match.terms.game), judgements);
    Judgement last = judgements[match.ply - 1];
    match_free(&match);
    return last;
}

TEST(a_review_counts_only_wins_within_the_move_limit) {
    static const struct {
        const char *game, *verdict;
        int best, value;
    } cases[] = {{"move limit: 9\nA5", "best", 9, 9},
                 {"move limit: 9\nA1", "threw_win", 9, 0},
                 {"move limit: 9\nA5 a1", "best", -8, -8},
                 {"move limit: 8\nA5 a1", "best", 0, 0},
                 {"move limit: 6\nA5", "best", 0, 0},
                 {"move limit: 6\nA1", "best", 0, 0},
                 {"move limit: 5\nA1 a2 B5 b3", "threw_draw", 0, -2},
                 {"move limit: 4\nA1 a2 B5 b3", "best", 0, 0},
                 {"move limit: 5\nA1 a2 B5 b3 C9", "best", 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Judgement judgement = last_judgement(cases[i].game);
        assert_string_equal(verdict_code(judgement.verdict), cases[i].verdict);
        assert_int_equal(judgement.best.value, cases[i].best);
        assert_int_equal(judgement.played.value, cases[i].value);
        assert_int_equal(!judgement.better, judgement.verdict == VERDICT_BEST);
    }
}

static void assert_hint(const char *text, const Table *table, const char *square, bool exact,
                        int value) {
    Match match = match_from(text);
    Hint hint = hint_find(&match, table, &(Rng){1});
    char move[MOVE_TEXT_SIZE];
    match.terms.game->write_move(hint.move, move);
    assert_contains(move, square);
    assert_int_equal(hint.outlook.proved, exact);
    assert_int_equal(hint.outlook.value, value);
    match_free(&match);
}

TEST(a_hint_is_exact_where_it_can_be_and_minds_the_move_limit) {
    assert_hint("move limit: 9", shared_table(two), "5", true, 9);
    assert_hint("move limit: 6", shared_table(two), "5", true, 0);
    assert_hint("A1 a2 B5 b3", NULL, "9", true, 1);
    assert_hint("A1", NULL, "5", false, 0);
    assert_hint("game: tictactoe\n7 4 8 5", NULL, "9", true, 1);
}

/* Two cells of the tables in docs/solution.md. */
TEST(seeds_give_the_published_results) {
    const struct {
        const Game *game;
        Level first, second;
        uint64_t wins, losses;
    } cases[] = {{two, LEVEL_MEDIUM, LEVEL_EASY, 926, 69},
                 {toe, LEVEL_HARD, LEVEL_MEDIUM, 523, 165}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Tally tally = {0};
        selfplay_run(&(Selfplay){.game = cases[i].game,
                                 .players = {{cases[i].first}, {cases[i].second}},
                                 .starts = START(cases[i].game),
                                 .start_count = 1,
                                 .alternate = true,
                                 .move_limit = 100,
                                 .threads = 2,
                                 .games = 1000,
                                 .seed = 1},
                     &tally);
        assert_int_equal(tally_of_kind(&tally, TALLY_FIRST), cases[i].wins);
        assert_int_equal(tally_of_kind(&tally, TALLY_SECOND), cases[i].losses);
    }
}

TEST(openings_are_drawn_distinct_and_seeded) {
    const Game *game;
    EACH_GAME(game) {
        Position all[OPENINGS_MAX], few[3], other[3];
        int count = openings_choose(game, shared_table(game), 5, OPENINGS_MAX, all);
        assert_true(count >= (game == two ? OPENINGS_MAX : 6));
        assert_int_equal(openings_choose(game, shared_table(game), 5, 3, few), 3);
        assert_int_equal(openings_choose(game, shared_table(game), 6, 3, other), 3);
        assert_memory_equal(all, few, sizeof few);
        assert_memory_not_equal(other, few, sizeof few);
        for (int i = 0; i < count; i++) {
            char text[POSITION_TEXT_SIZE];
            game->write_position(&all[i], text);
            Position start = position_from(game, text);
            MoveValues values;
            value_of_moves(game, shared_table(game), &start, &values);
            int losing = 0;
            for (int move = 0; move < values.count; move++) losing += values.values[move] < 0;
            assert_true(start.seat == 1 && values.best == 0 && losing);
            for (int j = 0; j < i; j++)
                assert_true(shape_of(game, &all[i]) != shape_of(game, &all[j]));
        }
    }
}

TEST(a_search_of_a_puzzles_depth_solves_it) {
    Rng rng = {4};
    const Game *game;
    EACH_GAME(game) {
        Puzzle puzzles[60], again[60];
        int count = puzzles_choose(game, shared_table(game), 1, 6, 10, puzzles);
        assert_true(count >= (game == two ? 60 : 40));
        assert_int_equal(puzzles_choose(game, shared_table(game), 1, 6, 10, again), count);
        for (const Puzzle *puzzle = puzzles; puzzle < puzzles + count; puzzle++) {
            const Puzzle *twin = &again[puzzle - puzzles];
            assert_memory_equal(&puzzle->position, &twin->position, sizeof(Position));
            assert_int_equal(puzzle->depth, twin->depth);
            Move move = look_ahead(game, &puzzle->position, puzzle->depth, &rng).best;
            Judgement judgement = judge(game, &puzzle->position, move);
            assert_true(verdict_keeps_value(judgement.verdict));
            assert_int_equal(judgement.best.value, puzzle->depth % 2 ? puzzle->depth : 0);
        }
    }
}

RUN_TESTS(cmocka_unit_test(levels_have_names), cmocka_unit_test(each_level_beats_the_one_below),
          cmocka_unit_test(perfect_never_does_worse_than_its_value),
          cmocka_unit_test(the_search_is_exact_as_far_as_it_looks),
          cmocka_unit_test(every_level_varies_among_equal_moves),
          cmocka_unit_test(moves_get_their_verdicts),
          cmocka_unit_test(a_review_counts_only_wins_within_the_move_limit),
          cmocka_unit_test(a_hint_is_exact_where_it_can_be_and_minds_the_move_limit),
          cmocka_unit_test(seeds_give_the_published_results),
          cmocka_unit_test(openings_are_drawn_distinct_and_seeded),
          cmocka_unit_test(a_search_of_a_puzzles_depth_solves_it))
