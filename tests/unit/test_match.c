/* A match's turns, clocks, offers and record. */
#include <string.h>

#include "common/rules/match.h"
#include "tests/support/games.h"
#include "tests/support/test.h"

enum { WALL_MS = 1000000 };

static Now at(int64_t ms) { return (Now){ms, WALL_MS + ms}; }

static Match started(Terms terms) {
    Match match;
    match_init(&match, &terms);
    match_seat(&match, 1, "ann", 7);
    match_seat(&match, 2, "bob", 8);
    match_start(&match, at(0));
    return match;
}

static Terms on_the_clock(const Game *game) {
    Terms terms = terms_usual(game);
    terms.clock = (TimeControl){1000, 100};
    return terms;
}

/* Plays or refuses, as a server does. Returns the refusal's code, or "". */
static const char *send_move(Match *match, int seat, const char *text, int64_t ms) {
    Move move;
    Fault why;
    const char *refusal = match_judge(match, seat, text, true, &move, &why);
    if (refusal)
        match_refuse(match, seat, text, refusal, at(ms));
    else
        match_play(match, move, at(ms));
    return refusal ? refusal : "";
}

/* Each move is one character. */
static void play(Match *match, const char *moves) {
    for (; *moves; moves++)
        assert_string_equal(send_move(match, match->position.seat, (char[]){*moves, '\0'}, 0), "");
}

static void assert_result(const Match *match, int winner, const char *reason) {
    assert_int_equal(match->result.winner, winner);
    assert_string_equal(reason_code(match->terms.game, match->result.reason), reason);
}

TEST(the_match_refuses_before_the_game_does) {
    Terms terms = terms_usual(&game_tictactoe);
    Match match;
    match_init(&match, &terms);
    assert_string_equal(send_move(&match, 1, "junk", 0), "not_playing");
    assert_int_equal(match.steps.size, 0);
    match_start(&match, at(0));
    Move move;
    assert_string_equal(match_judge(&match, 2, "junk", false, &move, &(Fault){""}), "stale_ply");
    assert_string_equal(send_move(&match, 2, "junk", 0), "not_your_turn");
    assert_string_equal(send_move(&match, 1, "junk", 0), "bad_move");
    play(&match, "74859");
    assert_result(&match, 1, "line");
    assert_string_equal(send_move(&match, 2, "1", 0), "not_playing");
    match_free(&match);
}

TEST(the_move_limit_draws_unless_its_last_ply_wins) {
    Terms terms = terms_usual(&game_tictactoe);
    terms.move_limit = 5;
    Match won = started(terms), drawn = started(terms);
    play(&won, "74859");
    assert_result(&won, 1, "line");
    play(&drawn, "7485");
    assert_int_equal(match_plies_left(&drawn), 1);
    play(&drawn, "1");
    assert_result(&drawn, 0, "move_limit");
    assert_true(result_is_draw(drawn.result));
    match_free(&won);
    match_free(&drawn);
}

TEST(only_the_movers_clock_runs) {
    Match match = started(on_the_clock(&game_tictactoe));
    assert_int_equal(match_deadline(&match), 1000);
    send_move(&match, 1, "5", 300);
    assert_int_equal(match_clock(&match, 1, 700), 800);
    assert_int_equal(match_clock(&match, 2, 700), 600);
    assert_int_equal(match_clock(&match, 2, 5000), 0);
    assert_int_equal(match_deadline(&match), 1300);
    match_end(&match, (Result){1, REASON_RESIGNED}, at(900));
    assert_int_equal(match_clock(&match, 2, 5000), 400);
    assert_int_equal(match_deadline(&match), INT64_MAX);
    assert_int_equal(match.ended_at, WALL_MS + 900);
    match_free(&match);
}

TEST(the_computer_is_not_on_the_clock) {
    Match match = started(on_the_clock(&game_tictactoe));
    match.players[0].computer = true;
    assert_int_equal(match_deadline(&match), INT64_MAX);
    send_move(&match, 1, "5", 9000);
    assert_int_equal(match_clock(&match, 1, 9000), 1000);
    assert_int_equal(match_deadline(&match), 10000);
    match_free(&match);
}

TEST(a_seat_may_move_twice_running) {
    Match match = started(on_the_clock(&sample_kalah));
    assert_string_equal(send_move(&match, 1, "2", 300), "");
    assert_string_equal(send_move(&match, 2, "1", 400), "not_your_turn");
    assert_int_equal(match_deadline(&match), 1100);
    assert_string_equal(send_move(&match, 1, "1", 500), "");
    assert_true(match_replay(&match, 0));
    assert_int_equal(match.position.seat, 2);
    assert_int_equal(match.clock_ms[0], 700);
    assert_int_equal(match.clock_ms[1], 1000);
    match_free(&match);
}

TEST(broken_rules_in_one_turn_forfeit) {
    Terms terms = terms_usual(&game_tictactoe);
    terms.refusal_limit = 2;
    Match match = started(terms);
    send_move(&match, 1, "junk", 0);
    play(&match, "5");
    for (int i = 0; i < 3; i++) send_move(&match, 1, "1", 0);
    match_refuse(&match, 2, "1", REFUSAL_STALE_PLY, at(0));
    send_move(&match, 2, "5", 0);
    assert_int_equal(match_status(&match), MATCH_PLAYING);
    send_move(&match, 2, "5", 0);
    assert_result(&match, 1, "illegal");
    match_free(&match);
}

TEST(the_record_of_refusals_is_bounded) {
    Match match = started(terms_usual(&game_tictactoe));
    for (int i = 0; i < 3 * MATCH_REFUSALS_KEPT; i++) {
        send_move(&match, 1, "a text that is far longer than a step has room for", 0);
        assert_true(match_replay(&match, 0));
    }
    int count = 0;
    Span steps = match_steps(&match);
    for (Step step; step_take(&steps, &step); count++) {
        assert_int_equal(strlen(step.text), STEP_TEXT_SIZE - 1);
        assert_string_equal(step.refusal, "bad_move");
    }
    assert_int_equal(count, MATCH_REFUSALS_KEPT);
    match_free(&match);
}

TEST(a_move_declines_a_draw_but_keeps_ones_own_offer) {
    Match match = started(terms_usual(&game_tictactoe));
    match.offers[0] = true;
    play(&match, "5");
    assert_true(match.offers[0]);
    play(&match, "1");
    assert_false(match.offers[0]);
    match.offers[1] = true;
    match_end(&match, (Result){1, REASON_RESIGNED}, at(0));
    assert_false(match.offers[1]); /* or it would now be an offer of a rematch */
    match_free(&match);
}

TEST(the_score_follows_the_players_through_a_series) {
    Match match = started(on_the_clock(&game_tictactoe));
    const Result results[] = {{1, REASON_RESIGNED},
                              {2, REASON_TIMEOUT},
                              {0, REASON_AGREED},
                              {0, REASON_ABORTED},
                              {2, REASON_RESIGNED}};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        send_move(&match, 1, "5", 50);
        match_end(&match, results[i], at(60));
        match_swap_seats(&match);
        assert_int_equal(match_status(&match), MATCH_WAITING);
        assert_true(!match.ply && !match.last && !match.steps.size && match.clock_ms[0] == 1000);
        match_start(&match, at(0));
    }
    assert_string_equal(match.players[1].name, "ann");
    assert_int_equal(match.players[1].account, 7);
    assert_memory_equal(match.score, ((int[]){1, 2, 1}), sizeof match.score);
    match_free(&match);
}

TEST(what_is_stored_gives_back_the_rest) {
    Match match = started(on_the_clock(&game_tictactoe));
    send_move(&match, 1, " 5 ", 200);
    send_move(&match, 2, "5", 300);
    send_move(&match, 2, "1", 700);
    Match stored = {.terms = match.terms, .steps = match.steps, .started_at = match.started_at};
    assert_true(match_replay(&stored, 5000));
    assert_memory_equal(&stored.position, &match.position, sizeof(Position));
    assert_true(stored.ply == 2 && stored.last == match.last);
    assert_int_equal(match_deadline(&stored), 5900);
    assert_int_equal(match_clock(&stored, 2, 5000), 600);

    Move last;
    Position first = match_position_at(&stored, 1, &last);
    char text[POSITION_TEXT_SIZE];
    game_tictactoe.write_position(&first, text);
    assert_string_equal(text, ".../.X./... 2");
    assert_int_equal(last, 5);

    stored.result = (Result){2, REASON_TIMEOUT};
    assert_true(match_replay(&stored, 0));
    assert_int_equal(match_clock(&stored, 1, 0), 0);
    match_free(&match);
}

/* Each step is a seat and a move. */
static bool replays(const char *steps, Result result, size_t bytes_lost) {
    Match match = started(terms_usual(&game_tictactoe));
    for (; *steps; steps += 2) step_add(&match.steps, &(Step){steps[0] - '0', .text = {steps[1]}});
    buf_truncate(&match.steps, match.steps.size - bytes_lost);
    match.result = result;
    bool sound = match_replay(&match, 0);
    match_free(&match);
    return sound;
}

TEST(a_damaged_record_does_not_replay) {
    Result none = {0}, line = {1, REASON_OF_GAME};
    assert_true(replays("1724", none, 0));
    assert_false(replays("1724", none, 1));
    assert_false(replays("1714", none, 0));
    assert_false(replays("1727", none, 0));
    assert_true(replays("1724182519", line, 0));
    assert_false(replays("1724182519", none, 0));
    assert_false(replays("172418251921", line, 0));
}

RUN_TESTS(cmocka_unit_test(the_match_refuses_before_the_game_does),
          cmocka_unit_test(the_move_limit_draws_unless_its_last_ply_wins),
          cmocka_unit_test(only_the_movers_clock_runs),
          cmocka_unit_test(the_computer_is_not_on_the_clock),
          cmocka_unit_test(a_seat_may_move_twice_running),
          cmocka_unit_test(broken_rules_in_one_turn_forfeit),
          cmocka_unit_test(the_record_of_refusals_is_bounded),
          cmocka_unit_test(a_move_declines_a_draw_but_keeps_ones_own_offer),
          cmocka_unit_test(the_score_follows_the_players_through_a_series),
          cmocka_unit_test(what_is_stored_gives_back_the_rest),
          cmocka_unit_test(a_damaged_record_does_not_replay))
