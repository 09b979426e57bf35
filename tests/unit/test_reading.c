/* Reading games out of a server's messages. Single quotes here stand for double ones. */
#include <stdlib.h>

#include "common/games/list.h"
#include "proto/messages.h"
#include "proto/reading.h"
#include "tests/support/test.h"

enum { NOW_MS = 5000 };

#define TICTACTOE "'match':3,'game':'tictactoe','start':'.../.../... 1',"
#define WHOLE                                                                                      \
    "{" TICTACTOE "'status':'playing','players':['ann','computer (easy)'],'moves':['5','8'],"      \
    "'move_limit':50,'clock':{'initial_ms':900,'increment_ms':5},'clock_ms':[800,700],"            \
    "'private':true,'tournament':4,'draw':[false,true],'score':[1,0,2]}"

static Json *parse(const char *text) {
    char *copy = mem_copy_text(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
    Fault fault;
    Json *json = json_parse((Span){copy, strlen(copy)}, &fault);
    if (!json) fail_msg("%s", fault.text);
    free(copy);
    return json;
}

static Match read_with(bool (*reader)(const Json *, int64_t, Match *, Fault *), const char *text) {
    Json *json = parse(text);
    Match match;
    Fault fault;
    if (!reader(json, NOW_MS, &match, &fault)) fail_msg("%s", fault.text);
    json_free(json);
    return match;
}

static bool update(Match *match, const char *text) {
    Json *json = parse(text);
    bool follows = read_update(json, 2 * (int64_t)NOW_MS, match);
    json_free(json);
    return follows;
}

static void expect_position(const Match *match, const Position *position, const char *expected) {
    char text[POSITION_TEXT_SIZE];
    match->terms.game->write_position(position, text);
    assert_string_equal(text, expected);
}

TEST(a_whole_state_gives_the_whole_match) {
    Match match = read_with(read_match, WHOLE);
    assert_int_equal(match_status(&match), MATCH_PLAYING);
    assert_true(match.number == 3 && match.ply == 2 && match.terms.move_limit == 50);
    assert_true(match.terms.is_private && match.terms.tournament == 4);
    assert_string_equal(match.players[0].name, "ann");
    assert_true(!match.players[0].computer && match.players[1].computer);
    assert_true(!match.offers[0] && match.offers[1] && match.score[2] == 2);
    assert_int_equal(match_clock(&match, 1, NOW_MS + 100), 700);
    expect_position(&match, &match.position, ".O./.X./... 1");
    Move last;
    Position earlier = match_position_at(&match, 1, &last);
    expect_position(&match, &earlier, ".../.X./... 2");
    match_free(&match);
}

TEST(a_waiting_room_and_a_record_are_read_too) {
    Match match = read_with(read_match, "{" TICTACTOE "'status':'waiting','players':[null,'bob']}");
    assert_int_equal(match_status(&match), MATCH_WAITING);
    assert_null(match.players[0].name);
    match_free(&match);
    match = read_with(read_match, "{" TICTACTOE "'moves':['5'],'started_at':7,'ended_at':9,"
                                  "'result':{'winner':2,'reason':'of_a_newer_server'}}");
    assert_true(match.started_at == 7 && match.ended_at == 9);
    assert_true(match.result.winner == 2 && match.result.reason == REASON_ABORTED);
    match_free(&match);
}

TEST(a_plain_state_is_one_ply_or_the_end) {
    Match match = read_with(read_match, WHOLE);
    assert_true(update(&match, "{'match':3,'ply':3,'last':'1','clock_ms':[750,700]}"));
    expect_position(&match, &match.position, ".O./.X./X.. 2");
    assert_true(match.clock_ms[0] == 750 && !match.offers[1]);
    assert_true(update(&match, "{'match':3,'ply':3,'last':'1','score':[2,0,2],"
                               "'result':{'winner':1,'reason':'resigned'}}"));
    assert_true(match.ply == 3 && match.result.reason == REASON_RESIGNED && match.score[0] == 2);
    match_free(&match);
}

TEST(a_state_that_does_not_follow_changes_nothing) {
    static const char *const states[] = {
        "{'match':4,'ply':3,'last':'1'}", "{'match':3,'ply':4,'last':'1'}",
        "{'match':3,'ply':1,'last':'5'}", "{'match':3,'ply':3,'last':'5'}",
        "{'match':3,'ply':2,'status':'waiting'}"};
    Match match = read_with(read_match, WHOLE), before = match;
    for (size_t i = 0; i < COUNT_OF(states); i++) assert_false(update(&match, states[i]));
    assert_true(match.ply == before.ply && match.steps.size == before.steps.size);
    expect_position(&match, &match.position, ".O./.X./... 1");
    match_free(&match);
    assert_false(update(&match, "{'ply':0}"));
}

TEST(an_unsound_game_is_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"{'game':'chess'}", "does not know the game 'chess'"},
        {"{'game':'tictactoe','start':'.Q./.../... 1'}", "row 1"},
        {"{'game':'tictactoe','start':'XXX/OO./... 2'}", "finished position"},
        {"{" TICTACTOE "'moves':['5','5']}", "move 2 is not legal"},
        {"{" TICTACTOE "'moves':['5','1'],'move_limit':1}", "move 2 is not legal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Json *json = parse(cases[i][0]);
        Match match;
        Fault fault;
        assert_false(read_match(json, 0, &match, &fault));
        assert_contains(fault.text, cases[i][1]);
        json_free(json);
    }
}

static Buf turn_of(const Match *match) {
    Buf turn = {0};
    write_turn_head(&turn, "R", match, NOW_MS);
    write_turn_end(&turn, match, true);
    return turn;
}

TEST(every_games_turn_is_written_again_as_it_came) {
    for (int i = 0; i < GAME_COUNT; i++) {
        Terms terms = terms_usual(game_list[i]);
        terms.clock.initial_ms = 60000;
        Match match;
        match_init(&match, &terms);
        for (match_start(&match, (Now){0}); match_status(&match) == MATCH_PLAYING;) {
            Buf sent = turn_of(&match);
            Match read = read_with(read_snapshot, sent.data);
            Buf again = turn_of(&read);
            assert_string_equal(again.data, sent.data);
            buf_free(&sent);
            buf_free(&again);
            match_free(&read);
            Move moves[GAME_MAX_MOVES];
            match_play(&match, moves[terms.game->legal(&match.position, moves) - 1],
                       (Now){match.ply});
        }
        match_free(&match);
    }
}

RUN_TESTS(cmocka_unit_test(a_whole_state_gives_the_whole_match),
          cmocka_unit_test(a_waiting_room_and_a_record_are_read_too),
          cmocka_unit_test(a_plain_state_is_one_ply_or_the_end),
          cmocka_unit_test(a_state_that_does_not_follow_changes_nothing),
          cmocka_unit_test(an_unsound_game_is_refused_with_the_cause),
          cmocka_unit_test(every_games_turn_is_written_again_as_it_came))
