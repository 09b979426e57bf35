/* Which output may be held back, and for how long. */
#include "server/net/echoes.h"
#include "tests/support/stage.h"

static Echo *hold(Echoes *echoes, void *owner, const char *text, int64_t now_ms) {
    Buf lines = {0};
    buf_add_text(&lines, text);
    Echo *echo = echoes_hold(echoes, owner, &lines, now_ms);
    assert_null(lines.data);
    return echo;
}

static void release(Echoes *echoes, Echo *echo, const char *next, const char *expected) {
    Buf lines = {0};
    if (*next) buf_add_text(&lines, next);
    echoes_release(echoes, echo, &lines);
    assert_string_equal(lines.data, expected);
    buf_free(&lines);
}

TEST(an_echo_waits_two_passes_or_goes_ahead_of_the_next_output) {
    Echoes echoes = {0};
    int ann, bob;
    Echo *first = hold(&echoes, &ann, "a\n", 0), *second = hold(&echoes, &bob, "b\n", 0);
    echoes.passes++;
    assert_null(echoes_overdue(&echoes, 0));
    release(&echoes, first, "turn\n", "a\nturn\n");
    echoes.passes++;
    assert_ptr_equal(echoes_overdue(&echoes, 0), &bob);
    release(&echoes, second, "", "b\n");
    assert_null(echoes_overdue(&echoes, HOUR));
}

TEST(a_long_pass_keeps_an_echo_for_half_a_second_at_most) {
    Echoes echoes = {0};
    int ann;
    Echo *echo = hold(&echoes, &ann, "a\n", 1000);
    assert_null(echoes_overdue(&echoes, 1499));
    assert_ptr_equal(echoes_overdue(&echoes, 1500), &ann);
    release(&echoes, echo, "", "a\n");
}

/* Ends the pass, and returns the peer whose output was an echo, if any. */
static Peer *echoed(Stage *stage) {
    Fault fault;
    Peer *found = NULL;
    assert_true(core_commit(stage->rig.core, &fault));
    for (Output output; core_take_output(stage->rig.core, &output); buf_free(&output.lines)) {
        assert_false(output.is_echo && found);
        if (output.is_echo) found = output.owner;
    }
    return found;
}

SCENARIO(only_a_move_that_asks_for_nothing_makes_an_echo) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", ",'game':'tictactoe'");
    post(ann, "{'type':'move','move':'1'}");
    assert_ptr_equal(echoed(stage), ann);
    post(bob, "{'type':'move','move':'1'}"); /* rejected */
    assert_null(echoed(stage));
    post(bob, "{'type':'move','move':'4','id':1}");
    assert_null(echoed(stage));
    post(ann, "{'type':'ping'}");
    post(ann, "{'type':'move','move':'2'}");
    assert_null(echoed(stage));
    post(bob, "{'type':'move','move':'5'}");
    post(bob, "{'type':'ping'}");
    assert_null(echoed(stage));
    post(ann, "{'type':'move','move':'9'}"); /* answered within the pass: she has a turn */
    post(bob, "{'type':'move','move':'7'}");
    assert_null(echoed(stage));
    post(ann, "{'type':'move','move':'3'}"); /* wins */
    assert_null(echoed(stage));
}

RUN_TESTS(cmocka_unit_test(an_echo_waits_two_passes_or_goes_ahead_of_the_next_output),
          cmocka_unit_test(a_long_pass_keeps_an_echo_for_half_a_second_at_most),
          cmocka_unit_test(only_a_move_that_asks_for_nothing_makes_an_echo))
