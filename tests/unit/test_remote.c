/* Turns of events that a real server gives only after minutes, or by chance. */
#include "tests/support/test.h"

#include <stdlib.h>

#include "client/model/remote.h"
#include "client/model/requests.h"
#include "client/model/words.h"

typedef struct {
    View view;
    Source *source;
    Buf sent, notes;
} Client;

static void on_send(void *owner, const Buf *lines) {
    buf_add_text(&((Client *)owner)->sent, lines->data);
}

static void on_note(void *listener, NoteKind kind UNUSED, const char *text) {
    buf_printf(&((Client *)listener)->notes, "%s\n", text);
}

/* The message is written with ' for ". Only what it causes is then in `sent`. */
static void hear(Client *client, int id, const char *fields) {
    Words line = words_format("{'id':%d,%s}", id, fields);
    for (char *quote; (quote = strchr(line.text, '\''));) *quote = '"';
    Push push;
    Fault fault;
    if (!push_decode((Span){line.text, strlen(line.text)}, &push, &fault))
        fail_msg("%s", fault.text);
    buf_free(&client->sent);
    remote_take(client->source, &push);
    client->source->tick(client->source);
    push_free(&push);
}

static void welcome_with_no_rooms(Client *client) {
    hear(client, 0, "'type':'welcome','name':'ann','token':'5f0c9a7e1b3d4c62a8e09d17f3b6c254'");
    hear(client, ASKED_RESUMED, "'type':'pong'");
}

static void start(Client *client, Setup setup) {
    *client = (Client){{.on_note = on_note, .listener = client}};
    view_reset(&client->view);
    client->source = remote_open(&client->view, "host", &setup, (RemoteOutput){client, on_send});
    welcome_with_no_rooms(client);
}

static void sit_down(Client *client) {
    hear(client, ASKED_ENTER, "'type':'joined','room':'R','seat':1");
    hear(client, 0,
         "'type':'state','room':'R','match':7,'game':'tictactoe','status':'playing','ply':0,"
         "'turn':1,'players':['ann','bob'],'position':'.../.../... 1','clock_ms':[9000,9000]");
    assert_int_equal(view_question(&client->view), QUESTION_MOVE);
}

static void finish(Client *client) {
    free(client->source);
    buf_free(&client->sent);
    buf_free(&client->notes);
}

TEST(the_slower_of_two_who_create_one_room_joins_it) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_JOIN_OR_CREATE, .room = "R"});
    hear(&client, ASKED_ENTER, "'type':'error','code':'no_such_room','message':'None.'");
    assert_contains(buf_text(&client.sent), "\"create\"");
    hear(&client, ASKED_ENTER, "'type':'error','code':'room_exists','message':'Taken.'");
    assert_contains(buf_text(&client.sent), "\"join\"");
    sit_down(&client);
    finish(&client);
}

TEST(one_who_joins_is_told_if_the_rooms_terms_are_not_those_asked_for) {
    for (int i = 0; i < GAME_COUNT; i++) {
        Client client;
        start(&client, (Setup){game_list[i], .entry = ENTRY_JOIN_OR_CREATE, .room = "R"});
        sit_down(&client);
        hear(&client, ASKED_QUIETLY,
             "'type':'details','room':'R','match':7,'game':'tictactoe','start':'.../.../... 1'");
        bool told = strstr(buf_text(&client.notes), "keeps its own terms");
        assert_int_equal(told, game_list[i] != &game_tictactoe);
        finish(&client);
    }
}

TEST(after_a_long_outage_the_result_comes_from_the_record) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_SEEK});
    sit_down(&client);
    client.source->act(client.source, &(Action){ACTION_MOVE, "5"});
    remote_lose_link(client.source, "cut");
    welcome_with_no_rooms(&client);
    assert_string_equal(buf_text(&client.sent), "{\"type\":\"record\",\"id\":4,\"match\":7}\n");
    hear(&client, ASKED_RECORD,
         "'type':'record','match':7,'game':'tictactoe','players':['ann','bob'],'move_limit':100,"
         "'start':'.../.../... 1','moves':['5'],'result':{'winner':2,'reason':'abandoned'}");
    assert_contains(words_result(&client.view.record).text, "(bob) wins: Player 1 abandoned");
    assert_true(client.view.stage == STAGE_OVER && !client.view.busy);
    assert_int_equal(client.view.seats[1].wins, 1);
    assert_int_equal(view_question(&client.view), QUESTION_NONE);
    finish(&client);
}

TEST(a_spectator_whose_room_has_gone_is_shown_the_result) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_WATCH, .room = "R"});
    hear(&client, ASKED_ENTER, "'type':'joined','room':'R','seat':0");
    hear(&client, 0,
         "'type':'state','room':'R','match':7,'game':'tictactoe','status':'playing','ply':0,"
         "'players':['cy','bob'],'position':'.../.../... 1','score':[0,2,0]");
    remote_lose_link(client.source, "cut");
    welcome_with_no_rooms(&client);
    assert_contains(buf_text(&client.sent), "\"watch\"");
    hear(&client, ASKED_ENTER, "'type':'error','code':'no_such_room','message':'None.'");
    assert_contains(buf_text(&client.sent), "\"record\"");
    hear(&client, ASKED_RECORD,
         "'type':'record','match':7,'game':'tictactoe','players':['cy','bob'],"
         "'start':'.../.../... 1','moves':['5'],'result':{'winner':2,'reason':'resigned'}");
    assert_contains(words_result(&client.view.record).text, "(bob) wins: Player 1 resigned");
    assert_true(client.view.stage == STAGE_OVER && view_is_deserted(&client.view));
    assert_int_equal(client.view.seats[1].wins, 3);
    finish(&client);
}

TEST(a_server_that_has_lost_the_game_is_a_failure) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_SEEK});
    sit_down(&client);
    welcome_with_no_rooms(&client);
    hear(&client, ASKED_RECORD, "'type':'error','code':'no_such_match','message':'None.'");
    assert_int_equal(client.view.stage, STAGE_FAILED);
    finish(&client);
}

TEST(a_seat_given_unasked_is_taken_but_never_in_the_middle_of_a_game) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_LOBBY});
    hear(&client, 0, "'type':'joined','room':'R','seat':1");
    assert_contains(buf_text(&client.sent), "\"join\"");
    sit_down(&client);
    hear(&client, 0, "'type':'joined','room':'NEXT','seat':1");
    assert_string_equal(client.view.room, "R");
    assert_contains(buf_text(&client.notes), "room NEXT");
    finish(&client);
}

TEST(only_the_movers_clock_runs_and_not_while_the_link_is_down) {
    Client client;
    start(&client, (Setup){.entry = ENTRY_SEEK});
    sit_down(&client);
    client.view.now_ms = 1250;
    remote_lose_link(client.source, "cut");
    client.view.now_ms = 5000;
    assert_string_equal(words_time_left(view_clock_ms(&client.view, 1)).text, "0:07.7");
    assert_int_equal(view_clock_ms(&client.view, 2), 9000);
    finish(&client);
}

RUN_TESTS(cmocka_unit_test(the_slower_of_two_who_create_one_room_joins_it),
          cmocka_unit_test(one_who_joins_is_told_if_the_rooms_terms_are_not_those_asked_for),
          cmocka_unit_test(after_a_long_outage_the_result_comes_from_the_record),
          cmocka_unit_test(a_spectator_whose_room_has_gone_is_shown_the_result),
          cmocka_unit_test(a_server_that_has_lost_the_game_is_a_failure),
          cmocka_unit_test(a_seat_given_unasked_is_taken_but_never_in_the_middle_of_a_game),
          cmocka_unit_test(only_the_movers_clock_runs_and_not_while_the_link_is_down))
