/* Decoding what a server sends. */
#include "proto/push.h"
#include "tests/support/test.h"

/* The lines below are written with ' for ". */
static bool try_decode(const char *text, Push *push, Fault *fault) {
    Buf line = {0};
    for (; *text; text++) buf_add_char(&line, *text == '\'' ? '"' : *text);
    bool sound = push_decode((Span){buf_text(&line), line.size}, push, fault);
    buf_free(&line);
    return sound;
}

static Push decode(const char *text, PushType type) {
    Push push;
    Fault fault;
    if (!try_decode(text, &push, &fault)) fail_msg("%s: %s", text, fault.text);
    assert_int_equal(push.type, type);
    return push;
}

TEST(a_state_is_read_whole) {
    Push push = decode(
        "{'type':'state','room':'K7','match':17,'game':'tictactwo','status':'over','ply':5,"
        "'turn':0,'players':['ann',null],'last':'m1','position':'...../..A../..Dc./..b../..... 1 2 "
        "9','clock_ms':[58200,59100],'result':{'winner':2,'reason':'timeout'},'score':[1,0,2]}",
        PUSH_STATE);
    const PushState *game = &push.state;
    assert_string_equal(push.room, "K7");
    assert_int_equal(push.match, 17);
    assert_ptr_equal(game->game, &game_tictactwo);
    assert_true(game->status == PUSH_OVER && game->ply == 5 && game->position.barred == 9);
    assert_string_equal(game->players[0], "ann");
    assert_string_equal(game->players[1], "");
    assert_string_equal(game->last, "m1");
    assert_true(game->timed && game->clock_ms[1] == 59100 && game->score[2] == 2);
    assert_true(game->result.winner == 2 && game->result.reason == REASON_TIMEOUT);
    push_free(&push);
}

TEST(unknown_types_keep_their_line_and_id) {
    Push push = decode("{'type':'weather','id':7}", PUSH_OTHER);
    assert_string_equal(push.type_name, "weather");
    assert_string_equal(push.line.data, "{\"type\":\"weather\",\"id\":7}");
    assert_int_equal(push.id, 7);
    push_free(&push);
    push_free(&push);
}

TEST(text_is_printable_and_numbers_are_in_range) {
    Push push = decode("{'type':'chat','seat':4294967297,'name':7,'text':'a\\u001b[2J\\n\\u00e9'}",
                       PUSH_CHAT);
    assert_int_equal(push.seat, 0);
    assert_string_equal(push.chat.name, "");
    assert_string_equal(push.chat.text, "a?[2J?\xc3\xa9");
    push_free(&push);
}

TEST(codes_become_numbers) {
    Push push = decode("{'type':'error','code':'room_full','message':'Full.'}", PUSH_ERROR);
    assert_int_equal(push.error.code, ERROR_ROOM_FULL);
    push_free(&push);
    push = decode("{'type':'rejected','code':'slide_back','yours':true}", PUSH_REJECTED);
    assert_true(push.rejected.yours && push.rejected.refusal == REFUSAL_SLIDE_BACK);
    push_free(&push);
}

TEST(lists_leave_out_games_of_a_later_version) {
    Push push = decode("{'type':'rooms','total':2,'next':null,'rooms':[{'room':'A','game':'go'},"
                       "{'room':'B','game':'tictactoe','position':'.../.X./... 2'}]}",
                       PUSH_ROOMS);
    assert_true(push.rooms.count == 1 && push.rooms.total == 2 && !push.rooms.next);
    assert_string_equal(push.rooms.rooms[0].room, "B");
    push_free(&push);
}

TEST(a_records_moves_are_the_engines) {
    Push push = decode("{'type':'record','game':'tictactoe','start':'.../.../... 1',"
                       "'moves':['5','8']}",
                       PUSH_RECORD);
    char text[MOVE_TEXT_SIZE];
    game_tictactoe.write_move(push.record.played.moves[1], text);
    assert_int_equal(push.record.played.count, 2);
    assert_string_equal(text, "8");
    push_free(&push);
}

TEST(unsound_messages_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"hello", "not JSON"},
        {"[]", "no type"},
        {"{'type':'state','game':'go'}", "game is not one"},
        {"{'type':'state','game':'tictactoe','position':'..'}", "row 1"},
        {"{'type':'turn','game':'tictactoe','position':'XXX/OO./... 2'}", "finished"},
        {"{'type':'details','game':'tictactoe','start':'.../.../... 1','moves':['5','5']}",
         "move 2 is not legal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Push push;
        Fault fault;
        assert_false(try_decode(cases[i][0], &push, &fault));
        assert_contains(fault.text, cases[i][1]);
    }
}

RUN_TESTS(cmocka_unit_test(a_state_is_read_whole),
          cmocka_unit_test(unknown_types_keep_their_line_and_id),
          cmocka_unit_test(text_is_printable_and_numbers_are_in_range),
          cmocka_unit_test(codes_become_numbers),
          cmocka_unit_test(lists_leave_out_games_of_a_later_version),
          cmocka_unit_test(a_records_moves_are_the_engines),
          cmocka_unit_test(unsound_messages_are_refused_with_the_cause))
