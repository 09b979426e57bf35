/* Clocks, absence and the lifetime of rooms, on virtual time. */
#include "tests/support/stage.h"

#define TIMED ",'game':'tictactoe','clock':{'initial_ms':10000,'increment_ms':2000}"

SCENARIO(a_clock_runs_only_on_its_turn_and_gains_the_increment) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    say(ann, "{'type':'create','room':'den'" TIMED "}");
    stage_wait(stage, HOUR);
    say(bob, "{'type':'join','room':'den'}");
    hear_later(ann, "{'type':'turn','clock_ms':[10000,10000]}");
    stage_wait(stage, 3000);
    ask(ann, "{'type':'move','move':'5'}");
    hear(ann, "{'type':'state','clock_ms':[9000,10000]}");
    stage_wait(stage, 1000);
    say(bob, "{'type':'move','move':'5'}");
    hear_later(bob, "{'type':'rejected','code':'occupied'}");
    stage_wait(stage, 500);
    ask(bob, "{'type':'state'}");
    hear(bob, "{'clock_ms':[9000,8500]}");
    say(bob, "{'type':'resign'}");
    stage_wait(stage, MINUTE);
    ask(bob, "{'type':'state'}");
    hear(bob, "{'clock_ms':[9000,8500],'result':{'reason':'resigned'}}");
    say(ann, "{'type':'rematch'}");
    say(bob, "{'type':'rematch'}");
    hear_later(bob, "{'type':'turn','yours':true,'clock_ms':[10000,10000]}");
}

SCENARIO(everyone_agrees_on_a_loss_on_time) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    Peer *cat = peer_hello(stage, "cat");
    peer_pair(ann, bob, "den", TIMED);
    say(cat, "{'type':'watch','room':'den'}");
    stage_wait(stage, 9999);
    hear_nothing(ann);
    stage_wait(stage, 2);
    const char *result = "'result':{'winner':2,'reason':'timeout'}";
    LIST_EACH(peer, &stage->peers, Peer, link) {
        hear_later(peer, "{'type':'state','clock_ms':[0,10000],%s}", result);
    }
    ask(cat, "{'type':'record','match':%d}", heard_number(cat, "match"));
    hear(cat, "{'type':'record',%s}", result);
    ask(cat, "{'type':'history','name':'ann'}");
    hear(cat, "{'totals':{'wins':0,'losses':1,'draws':0}}");
}

SCENARIO(a_move_read_before_the_deadline_is_handled_counts) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", TIMED);
    rig_advance(&stage->rig, 10005);
    say(ann, "{'type':'move','move':'5'}");
    hear(bob, "{'type':'state','status':'playing','clock_ms':[2000,10000]}");
}

SCENARIO(a_quiet_player_is_never_dropped) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", "");
    stage_wait(stage, 500 * HOUR);
    hear_nothing(ann);
    say(ann, "{'type':'move','move':'A5'}");
    hear(bob, "{'type':'state','ply':1}");
}

SCENARIO(each_absence_has_its_own_grace_period) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", "");
    peer_drop(bob);
    stage_wait(stage, 59 * SECOND);
    peer_resume(bob);
    peer_drop(bob);
    forget(ann);
    stage_wait(stage, DEFAULT_GRACE_MS - 1);
    hear_nothing(ann);
    stage_wait(stage, 1);
    hear_later(ann, "{'result':{'winner':1,'reason':'abandoned'}}");
}

SCENARIO(the_clock_runs_while_a_player_is_away) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", TIMED);
    peer_drop(ann);
    stage_wait(stage, 4000);
    peer_resume(ann);
    hear_later(ann, "{'type':'turn','clock_ms':[6000,10000]}");
}

SCENARIO(a_missed_result_waits_ten_minutes_for_its_own_player) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    Peer *cat = peer_hello(stage, "cat");
    peer_pair(ann, bob, "one", "");
    peer_pair(ann, cat, "two", "");
    peer_drop(bob);
    peer_drop(cat);
    say(ann, "{'type':'leave','room':'one'}");
    say(ann, "{'type':'leave','room':'two'}");
    stage_wait(stage, LIMIT_MISSED_RESULT_MS - 1);
    peer_resume(bob);
    hear(bob, "{'type':'state','room':'one','result':{'winner':2,'reason':'resigned'}}");
    hear_nothing(bob);
    stage_wait(stage, 2);
    peer_resume(cat);
    hear_nothing(cat);
}

SCENARIO(a_new_holder_of_a_name_inherits_nothing) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", ",'private':true");
    peer_drop(bob);
    stage_wait(stage, 2 * MINUTE);
    Peer *stranger = peer_hello(stage, "bob");
    hear_nothing(stranger);
    ask(stranger, "{'type':'rematch','room':'den'}");
    hear(stranger, "{'type':'error'}");
}

SCENARIO(a_seeker_who_has_gone_is_never_paired) {
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    say(ann, "{'type':'seek'}");
    peer_drop(ann);
    say(bob, "{'type':'seek'}");
    hear_later(bob, "{'status':'waiting','players':['bob',null]}");
    stage_crash(stage, 0);
    peer_resume(ann);
    say(ann, "{'type':'seek'}");
    hear_later(ann, "{'status':'waiting','players':['ann',null]}");
}

SCENARIO(ten_thousand_abandoned_rooms_go_away) {
    for (int group = 0; group < 10; group++) {
        Peer *host = peer_hello(stage, (char[]){'h', (char)('0' + group), 0});
        Peer *guest = peer_hello(stage, (char[]){'g', (char)('0' + group), 0});
        for (int i = group * 1000; i < (group + 1) * 1000; i++) {
            post(host, "{'type':'create','game':'tictactoe','room':'r%d'}", i);
            if (i % 3 > 0) post(guest, "{'type':'join','room':'r%d'}", i);
            if (i % 3 > 1) post(guest, "{'type':'resign','room':'r%d'}", i);
        }
        stage_settle(stage);
    }
    assert_int_equal(stage_rooms(stage), 10000);
    LIST_EACH(peer, &stage->peers, Peer, link) {
        peer_drop(peer);
    }
    stage_wait(stage, DEFAULT_GRACE_MS);
    assert_int_equal(stage_rooms(stage), 3333); /* those in play */
    stage_wait(stage, (int64_t)LIMIT_DESERTED_GRACES * DEFAULT_GRACE_MS);
    assert_int_equal(stage_rooms(stage), 0);
    stage_wait(stage, LIMIT_MISSED_RESULT_MS);
    assert_int_equal(core_stats(stage->rig.core)->players, 0);
    stage_crash(stage, 0);
    assert_int_equal(stage_rooms(stage), 0);
}

RUN_TESTS(cmocka_unit_test(a_clock_runs_only_on_its_turn_and_gains_the_increment),
          cmocka_unit_test(everyone_agrees_on_a_loss_on_time),
          cmocka_unit_test(a_move_read_before_the_deadline_is_handled_counts),
          cmocka_unit_test(a_quiet_player_is_never_dropped),
          cmocka_unit_test(each_absence_has_its_own_grace_period),
          cmocka_unit_test(the_clock_runs_while_a_player_is_away),
          cmocka_unit_test(a_missed_result_waits_ten_minutes_for_its_own_player),
          cmocka_unit_test(a_new_holder_of_a_name_inherits_nothing),
          cmocka_unit_test(a_seeker_who_has_gone_is_never_paired),
          cmocka_unit_test(ten_thousand_abandoned_rooms_go_away))
