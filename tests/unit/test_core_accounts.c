/* What belongs to an account: its games, whatever becomes of its name, and its missed results. */
#include "common/base/text.h"
#include "tests/support/stage.h"

static void resign_in(Peer *winner, Peer *loser, const char *room, const char *fields) {
    peer_pair(winner, loser, room, fields);
    say(loser, "{'type':'resign','room':'%s'}", room);
}

SCENARIO(a_guest_keeps_their_games_when_the_name_is_taken) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    resign_in(bob, ann, "secret", ",'private':true");
    resign_in(bob, ann, "open", "");
    peer_drop(bob);
    Peer *stranger = peer_hello(stage, "BOB");
    resign_in(ann, stranger, "later", "");
    stage_crash(stage, 0);
    peer_resume(stranger);
    ask(stranger, "{'type':'history'}");
    hear(stranger, "{'totals':{'wins':0,'losses':1,'draws':0}}");
    ask(stranger, "{'type':'record','match':1}");
    hear(stranger, "{'code':'no_such_match'}");

    Peer *late = peer_connect(stage);
    say(late, "{'type':'hello','name':'bob','token':'%s'}", bob->token);
    hear(late, "{'code':'name_taken'}");
    text_copy(bob->name, NAME_SIZE, "robert");
    peer_resume(bob);
    ask(bob, "{'type':'history'}");
    hear(bob, "{'name':'robert','totals':{'wins':2,'losses':0,'draws':0}}");
    ask(bob, "{'type':'record','match':1}");
    hear(bob, "{'private':true,'players':['robert','ann']}");
}

SCENARIO(a_guest_takes_the_name_back_once_it_is_free) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    resign_in(bob, ann, "secret", ",'private':true");
    peer_drop(bob);
    Peer *stranger = peer_hello(stage, "bob");
    resign_in(ann, stranger, "later", "");
    peer_drop(stranger);
    peer_resume(bob);
    ask(bob, "{'type':'history'}");
    hear(bob, "{'totals':{'wins':1,'losses':0,'draws':0}}");
    ask(ann, "{'type':'history','name':'bob'}");
    hear(ann, "{'games':[]}");
}

SCENARIO(a_cursor_brings_each_result_that_was_missed) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    resign_in(bob, ann, "seen", "");
    hear(bob, "{'status':'over','cursor':1}");
    resign_in(bob, ann, "lost-on-the-way", "");
    peer_pair(ann, bob, "abandoned", "");
    peer_drop(bob);
    stage_wait(stage, 100 * HOUR);
    stage_crash(stage, 0);
    peer_resume_with(bob, ",'since':1");
    assert_int_equal(heard_number(bob, "cursor"), 1);
    hear(bob, "{'room':'lost-on-the-way','missed':true,'cursor':2,'seat':1}");
    hear(bob, "{'room':'abandoned','missed':true,'cursor':3,'seat':2}");
    hear_nothing(bob);
    peer_drop(bob);
    peer_resume_with(bob, ",'since':3");
    hear_nothing(bob);
}

SCENARIO(without_a_cursor_only_what_ended_while_away_is_told_and_once) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    resign_in(bob, ann, "seen", "");
    peer_pair(ann, bob, "missed", "");
    peer_pair(ann, bob, "going", "");
    peer_drop(bob);
    say(ann, "{'type':'resign','room':'missed'}");
    stage_crash(stage, 0);
    peer_resume(bob);
    hear(bob, "{'room':'missed','status':'over'}");
    hear(bob, "{'room':'going','status':'playing'}");
    peer_drop(bob);
    peer_resume(bob);
    hear(bob, "{'room':'going','status':'playing'}");
}

SCENARIO(play_goes_on_while_the_archive_is_read) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    Peer *cat = peer_hello(stage, "cat"), *dan = peer_hello(stage, "dan");
    resign_in(ann, bob, "past", "");
    say(ann, "{'type':'create','room':'den','opponent':'random'}");
    post(cat, "{'type':'record','match':1}");
    post(dan, "{'type':'history','name':'ann'}");
    stage_pass(stage);
    Job *slow = core_take_job(stage->rig.core);
    say(ann, "{'type':'move','move':'A5'}");
    hear_later(ann, "{'type':'turn','room':'den','ply':2}");
    hear_nothing(cat);
    hear_nothing(dan);
    slow->run(slow);
    core_finish_job(stage->rig.core, slow);
    stage_settle(stage);
    hear(cat, "{'type':'record'}");
    hear(dan, "{'type':'history'}");
}

static Read fail_to_find(Storage *storage UNUSED, const char *name UNUSED, Account *account UNUSED,
                         Fault *fault) {
    fault_format(fault, "the disk is unwell");
    return READ_FAILED;
}

SCENARIO(a_read_that_fails_refuses_only_its_request) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", "");
    rig_storage(&stage->rig)->find_name = fail_to_find;
    Peer *cat = peer_connect(stage);
    post(ann, "{'type':'move','move':'A5'}");
    say(cat, "{'type':'hello','name':'ann'}");
    hear(cat, "{'code':'failed'}");
    hear(bob, "{'type':'state','ply':1}");
}

SCENARIO(a_turns_time_ignores_a_step_of_the_wall_clock) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", "");
    stage->rig.now.wall_ms += HOUR;
    stage_wait(stage, 200);
    say(ann, "{'type':'move','move':'A5'}");
    Peer *host = stage_host(stage);
    ask(host, "{'type':'admin_steps','match':1}");
    hear(host, "{'type':'steps'}");
    const json_t *step = json_array_get(json_object_get(host->heard, "steps"), 0);
    assert_int_equal(json_integer_value(json_object_get(step, "ms")), 200);
}

RUN_TESTS(cmocka_unit_test(a_guest_keeps_their_games_when_the_name_is_taken),
          cmocka_unit_test(a_guest_takes_the_name_back_once_it_is_free),
          cmocka_unit_test(a_cursor_brings_each_result_that_was_missed),
          cmocka_unit_test(without_a_cursor_only_what_ended_while_away_is_told_and_once),
          cmocka_unit_test(play_goes_on_while_the_archive_is_read),
          cmocka_unit_test(a_read_that_fails_refuses_only_its_request),
          cmocka_unit_test(a_turns_time_ignores_a_step_of_the_wall_clock))
