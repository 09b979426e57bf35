/* What the host can learn of a program that went wrong. */
#include <stdio.h>

#include "tests/support/stage.h"

static const json_t *who(Peer *host, const char *list) {
    ask(host, "{'type':'admin_who'}");
    hear(host, "{'type':'who'}");
    return json_object_get(host->heard, list);
}

static const char *field(const json_t *rows, size_t index, const char *key) {
    return json_string_value(json_object_get(json_array_get(rows, index), key));
}

SCENARIO(a_resignation_tells_the_host_why_and_not_the_opponent) {
    Peer *host = stage_host(stage);
    Peer *ann = peer_hello(stage, "ann"), *bob = peer_hello(stage, "bob");
    peer_pair(ann, bob, "den", "");
    say(ann, "{'type':'resign','why':7}");
    hear(ann, "{'code':'bad_request'}");
    say(ann, "{'type':'resign','why':'crashed\\u001b%01000d'}", 0);
    assert_null(strstr(buf_text(&bob->inbox), "crashed"));
    hear(bob, "{'result':{'winner':2,'reason':'resigned'}}");
    const char *error = field(who(host, "connections"), 0, "error");
    assert_contains(error, "resigned: crashed?000");
    assert_int_equal(strlen(error), strlen("resigned: ") + LIMIT_WHY_BYTES);
}

SCENARIO(the_error_that_closed_a_connection_keeps_its_cause) {
    Peer *host = stage_host(stage), *ann = peer_hello(stage, "ann");
    peer_drop(peer_hello(stage, "faultless"));
    for (int i = 0; i < LIMIT_ERRORS_IN_A_ROW; i++) say(ann, "{'type':'mvoe'}");
    assert_null(ann->session);
    const json_t *departed = who(host, "departed");
    assert_int_equal(json_array_size(departed), 1);
    assert_string_equal(field(departed, 0, "name"), "ann");
    assert_contains(field(departed, 0, "error"), "too_many_errors: ");
    assert_contains(field(departed, 0, "error"), "mvoe");
}

static void fail_and_go(Peer *peer) {
    say(peer, "{'type':'resign'}");
    peer_drop(peer);
}

SCENARIO(neither_a_loop_nor_a_crowd_pushes_out_a_registered_name) {
    Peer *host = stage_host(stage), *ann = peer_hello(stage, "ann");
    say(ann, "{'type':'register'}");
    fail_and_go(ann);
    for (int i = 0; i < 3; i++) {
        fail_and_go(peer_hello(stage, "loop"));
        fail_and_go(peer_connect(stage));
    }
    assert_int_equal(json_array_size(who(host, "departed")), 3);
    for (int i = 0; i < LIMIT_DEPARTURES; i++) {
        char name[16];
        snprintf(name, sizeof name, "p%d", i);
        fail_and_go(peer_hello(stage, name));
    }
    const json_t *departed = who(host, "departed");
    assert_int_equal(json_array_size(departed), LIMIT_DEPARTURES);
    assert_string_equal(field(departed, 0, "name"), "ann");
    assert_string_equal(field(departed, 1, "name"), "p1");
}

RUN_TESTS(cmocka_unit_test(a_resignation_tells_the_host_why_and_not_the_opponent),
          cmocka_unit_test(the_error_that_closed_a_connection_keeps_its_cause),
          cmocka_unit_test(neither_a_loop_nor_a_crowd_pushes_out_a_registered_name))
