/* The search against plain minimax, the yardstick's moves, and advice in games with no table. */
#include <stdio.h>
#include <string.h>

#include "common/ai/advice.h"
#include "common/ai/level.h"
#include "common/ai/openings.h"
#include "common/ai/puzzles.h"
#include "common/ai/selfplay.h"
#include "common/ai/shape.h"
#include "proto/transcript.h"
#include "tests/support/games.h"
#include "tests/support/solved.h"

static const Game *const four = &game_connect4;
static const Game *const unsolved[] = {&game_connect4, &game_ultimate, &game_reversi,
                                       &sample_kalah};

static Position after_moves(const Game *game, const char *moves) {
    Position position = game_start(game);
    char word[MOVE_TEXT_SIZE];
    for (int size; sscanf(moves, "%7s%n", word, &size) == 1; moves += size) {
        Move move;
        assert_null(game->read_move(&position, word, &move, &(Fault){""}));
        game->play(&position, move);
    }
    return position;
}

/* A position from a random game, up to `plies` before its end. */
static Position near_the_end(const Game *game, int plies, Rng *rng) {
    Position line[GAME_MAX_PLIES + 1];
    line[0] = game_start(game);
    int ply = 0;
    for (; ply < GAME_MAX_PLIES && !line[ply].result.reason; ply++) {
        line[ply + 1] = line[ply];
        game->play(&line[ply + 1], level_choose(game, NULL, LEVEL_RANDOM, &line[ply], 1, rng));
    }
    return line[ply > plies ? ply - plies : 0];
}

/* A move's value, if the game is drawn after `depth` plies. */
static int minimax(const Game *game, const Position *position, Move move, int depth) {
    Position after = *position;
    game->play(&after, move);
    if (after.result.reason) return value_of_ending(position, &after);
    if (depth == 1) return 0;
    Move moves[GAME_MAX_MOVES];
    int best = VALUE_WORST;
    for (int i = game->legal(&after, moves); i--;)
        best = value_better(best, minimax(game, &after, moves[i], depth - 1));
    return value_add_ply(after.seat == position->seat ? best : -best);
}

/* With ample work it must prove everything, and with little it must still prove nothing false. */
TEST(proofs_agree_with_minimax) {
    Rng rng = {1};
    for (size_t g = 0; g < COUNT_OF(unsolved); g++) {
        const Game *game = unsolved[g];
        int forced = 0;
        for (int i = 0; i < 400; i++) {
            Position position = near_the_end(game, 1 + i % 7, &rng);
            bool ample = i % 2;
            Search search = {game,
                             &position,
                             1 + i % 5,
                             {PROOF_MAX_DEPTH, ample ? 1 << 20 : i},
                             .every_move = true};
            Findings findings;
            search_run(&search, &rng, &findings);
            int best = VALUE_WORST;
            for (const Bounds *each = findings.moves; each < findings.moves + findings.count;
                 each++) {
                int value = minimax(game, &position, each->move, search.plies_left);
                assert_true(value_rank(each->floor) <= value_rank(value));
                assert_true(value_rank(each->ceiling) >= value_rank(value));
                assert_true(bounds_meet(*each) || !ample);
                best = value_better(best, value);
            }
            if (!findings.outlook.proved) continue;
            assert_int_equal(findings.outlook.value, best);
            assert_int_equal(minimax(game, &position, findings.best, search.plies_left), best);
            forced += best != 0;
        }
        assert_true(forced > 50);
    }
}

/* With no help from the solution, which is deeper than minimax could check in the larger games. */
TEST(the_search_proves_all_of_tictactoe) {
    const Game *toe = &game_tictactoe;
    Rng rng = {2};
    for (int i = 0; i < 300; i++) {
        Position position = near_the_end(toe, 1 + i % 9, &rng);
        Search search = {toe, &position, GAME_MAX_PLIES, EFFORT_STRONG, .every_move = true};
        Findings findings;
        search_run(&search, &rng, &findings);
        for (const Bounds *each = findings.moves; each < findings.moves + findings.count; each++) {
            assert_true(bounds_meet(*each));
            assert_int_equal(each->floor, value_of_move(toe, NULL, &position, each->move));
        }
    }
}

static int64_t plays;

static void play_and_count(Position *position, Move move) {
    plays++;
    sample_gomoku.play(position, move);
}

TEST(the_search_keeps_to_its_work_on_the_largest_board) {
    Game game = sample_gomoku;
    game.play = play_and_count;
    Position position = after_moves(&game, "a1 b1 a2 o15 a3 o13 a4");
    Findings findings;
    search_run(
        &(Search){&game, &position, GAME_MAX_PLIES, {PROOF_MAX_DEPTH, 100000, INT32_MAX, 1000}},
        &(Rng){1}, &findings);
    char text[MOVE_TEXT_SIZE];
    game.write_move(findings.best, text);
    assert_string_equal(text, "a5");
    assert_false(findings.outlook.proved);
    assert_in_range(plays, 100000, 110000);
}

TEST(mcts_has_a_name_for_each_n) {
    Level level;
    assert_true(level_find("MCTS:2000", &level) && level_playouts(level) == 2000);
    assert_string_equal(level_name(level).text, "mcts:2000");
    assert_true(level_find("mcts:1000000", &level));
    assert_string_equal(level_name(level).text, "mcts:1000000");
    const char *wrong[] = {"mcts",    "mcts:",   "mcts:0",       "mcts:-1",         "mcts:+1",
                           "mcts: 1", "mcts:1x", "mcts:1000001", "mcts:4294967297", "mcts:1e3"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (level_find(wrong[i], &level)) fail_msg("'%s' was taken", wrong[i]);
}

/* People measure their programs against mcts:N across releases. If this fails, undo the change. */
TEST(mcts_plays_the_same_moves_for_ever) {
    static const struct {
        const Game *game;
        const char *moves;
    } pins[] = {
        {&game_tictactoe, "5 9 6 4 7 3 8 2 1"},
        {&game_tictactwo, "C3 b8 D2 a1 m3 m8 A3"},
        {&game_tictactwo_original, "A6 d5 B9 a3 m9 b4 D8"},
        {&game_connect4, "4 4 5 3 6 7 5 5 4 6 4 5 4 4 5 7"},
        {&game_ultimate, "c8 h5 e5 f5 i4 i3 h7 e3 d7 b1 f3 g8 a6 a9 b8 f6"},
        {&game_reversi, "e6 f4 e3 d2 g3 g4 e2 g2 c5 d6 f6 g6 f7 f8 c7 c4"},
    };
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        const Game *game = pins[i].game;
        Position position = game_start(game);
        Rng rng = {1};
        char moves[16 * MOVE_TEXT_SIZE], *end = moves;
        for (int ply = 0; ply < 16 && !position.result.reason; ply++) {
            Move move = level_choose(game, NULL, level_mcts(1000), &position, 100 - ply, &rng);
            if (ply) *end++ = ' ';
            end = game->write_move(move, end);
            game->play(&position, move);
        }
        assert_string_equal(moves, pins[i].moves);
    }
}

static double score_of(const Game *game, Level first, Level second, int games) {
    Tally tally = {0};
    selfplay_run(&(Selfplay){.game = game,
                             .players = {{first}, {second}},
                             .starts = START(game),
                             .start_count = 1,
                             .alternate = true,
                             .threads = 2,
                             .games = games},
                 &tally);
    return (tally_of_kind(&tally, TALLY_FIRST) + 0.5 * tally_of_kind(&tally, TALLY_DRAW)) / games;
}

TEST(each_level_scores_three_quarters_against_the_one_below) {
    for (size_t g = 0; g < COUNT_OF(unsolved); g++) {
        assert_true(score_of(unsolved[g], LEVEL_EASY, LEVEL_RANDOM, 400) >= 0.75);
        assert_true(score_of(unsolved[g], LEVEL_MEDIUM, LEVEL_EASY, 30) >= 0.75);
    }
    assert_true(score_of(four, LEVEL_HARD, LEVEL_MEDIUM, 4) >= 0.75);
}

static Match match_from(const char *text) {
    Match match;
    Fault fault;
    if (!transcript_read(text, strlen(text), &match, &fault)) fail_msg("%s", fault.text);
    return match;
}

TEST(a_hint_is_an_estimate_unless_it_is_proved) {
    Match open = match_from("game: connect4"), won = match_from("game: connect4\n4 4 5 5");
    Hint hint = hint_find(&open, NULL, &(Rng){1});
    assert_true(hint.move == 4 && !hint.outlook.proved);
    assert_true(hint.outlook.estimate > 0.5 && hint.outlook.estimate < 0.8);
    hint = hint_find(&won, NULL, &(Rng){1});
    assert_true((hint.move == 3 || hint.move == 6) && hint.outlook.proved);
    assert_true(hint.outlook.value == 3 && hint.outlook.estimate == 1);
    match_free(&open);
    match_free(&won);
}

TEST(a_review_says_only_what_was_proved) {
    Match match = match_from("game: connect4\n4 4 5 5 3 2 1 6");
    Judgement plies[8];
    review_match(&match, NULL, plies);
    assert_true(plies[0].verdict == VERDICT_BEST && !plies[0].played.proved);
    /* The position was open, so the loss that follows is a mistake and not a draw thrown away. */
    assert_true(plies[3].verdict == VERDICT_MISTAKE && !plies[3].best.proved);
    assert_true(plies[3].played.value == -4 && (plies[3].better == 3 || plies[3].better == 6));
    assert_true(plies[4].verdict == VERDICT_BEST && plies[4].played.value == 3);
    assert_true(plies[6].verdict == VERDICT_MISTAKE && plies[6].best.value == 1);
    assert_true(plies[6].better == 6 && !plies[6].played.proved);
    for (int i = 0; i < match.ply; i++) {
        assert_true(plies[i].played.estimate <= plies[i].best.estimate);
        assert_int_equal(!plies[i].better, plies[i].verdict == VERDICT_BEST);
    }
    match_free(&match);
}

static void assert_alike(const Game *game, const char *first, const char *second, bool alike) {
    Position a = after_moves(game, first), b = after_moves(game, second);
    assert_int_equal(shape_of(game, &a) == shape_of(game, &b), alike);
}

TEST(mirror_images_have_one_shape) {
    assert_alike(four, "1 2", "7 6", true);
    assert_alike(four, "1 2", "2 1", false);
    assert_alike(&game_reversi, "d3 c3", "e6 f6", true);
    assert_alike(&game_reversi, "d3 c3", "c4 c3", true);
    assert_alike(&game_reversi, "d3 c3", "d3 c5", false);
    assert_alike(&game_ultimate, "e5 d4", "e5 f6", true);
    assert_alike(&game_ultimate, "e5 d4", "e5 e4", false);
    assert_alike(&game_tictactwo, "A1 a5", "B9 c5", true);
    assert_alike(&game_tictactwo, "A5 a1 B2 b3 m2", "A5 a1 B2 b3 m8", false);
}

TEST(openings_are_even_and_distinct_without_a_table) {
    for (size_t g = 0; g < 3; g++) {
        const Game *game = unsolved[g];
        Position openings[6];
        assert_int_equal(openings_choose(game, NULL, 1, 6, openings), 6);
        for (int i = 0; i < 6; i++) {
            Findings findings;
            search_run(&(Search){game, &openings[i], GAME_MAX_PLIES, {8, 50000, 5000, INT64_MAX}},
                       &(Rng){9}, &findings);
            assert_true(findings.outlook.estimate > 0.4 && findings.outlook.estimate < 0.6);
            for (int j = 0; j < i; j++)
                assert_true(shape_of(game, &openings[i]) != shape_of(game, &openings[j]));
        }
    }
}

TEST(puzzles_are_proved_without_a_table) {
    Puzzle puzzles[4 * 2];
    assert_int_equal(puzzles_choose(four, NULL, 1, 4, 2, puzzles), COUNT_OF(puzzles));
    for (const Puzzle *puzzle = puzzles; puzzle < puzzles + COUNT_OF(puzzles); puzzle++) {
        Move moves[GAME_MAX_MOVES];
        int count = four->legal(&puzzle->position, moves), best = VALUE_WORST, lost = 0;
        for (int i = 0; i < count; i++) {
            int value = minimax(four, &puzzle->position, moves[i], puzzle->depth);
            best = value_better(best, value);
            lost += value < 0;
        }
        assert_int_equal(best, puzzle->depth % 2 ? puzzle->depth : 0);
        assert_true(best || 2 * lost >= count);
    }
}

RUN_TESTS(cmocka_unit_test(proofs_agree_with_minimax),
          cmocka_unit_test(the_search_proves_all_of_tictactoe),
          cmocka_unit_test(the_search_keeps_to_its_work_on_the_largest_board),
          cmocka_unit_test(mcts_has_a_name_for_each_n),
          cmocka_unit_test(mcts_plays_the_same_moves_for_ever),
          cmocka_unit_test(each_level_scores_three_quarters_against_the_one_below),
          cmocka_unit_test(a_hint_is_an_estimate_unless_it_is_proved),
          cmocka_unit_test(a_review_says_only_what_was_proved),
          cmocka_unit_test(mirror_images_have_one_shape),
          cmocka_unit_test(openings_are_even_and_distinct_without_a_table),
          cmocka_unit_test(puzzles_are_proved_without_a_table))
