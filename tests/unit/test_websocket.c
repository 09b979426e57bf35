/* A client's and a server's filter, joined with no socket between them. */
#include <malloc.h>

#include "common/net/websocket.h"
#include "tests/support/test.h"

/* Sends a line of each length at which a frame's head changes, and delivers it in pieces. */
static void carry(WebSocket *from, WebSocket *to, size_t piece) {
    static const size_t lengths[] = {0, 1, 125, 126, 127, 65535, 65536, 3};
    Buf sent = {0}, wire = {0}, received = {0}, answer = {0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (size_t j = 0; j < lengths[i]; j++) buf_add_char(&sent, (char)('a' + j % 23));
        buf_add_char(&sent, '\n');
    }
    websocket_send(from, (Span){sent.data, sent.size}, &wire);
    for (size_t at = 0; at < wire.size; at += piece) {
        Span input = {wire.data + at, wire.size - at < piece ? wire.size - at : piece};
        assert_true(websocket_receive(to, input, &received, &answer));
    }
    assert_string_equal(received.data, sent.data);
    assert_int_equal(answer.size, 0);
    buf_free(&sent);
    buf_free(&wire);
    buf_free(&received);
}

TEST(messages_cross_in_pieces_of_any_size) {
    static const size_t pieces[] = {1, 2, 7, 4096, 1000000};
    WebSocket *client = websocket_new(WEBSOCKET_CLIENT), *server = websocket_new(WEBSOCKET_SERVER);
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        carry(client, server, pieces[i]);
        carry(server, client, pieces[i]);
    }
    websocket_free(client);
    websocket_free(server);
}

TEST(between_messages_a_socket_holds_next_to_nothing) {
    WebSocket *client = websocket_new(WEBSOCKET_CLIENT), *servers[100];
    size_t before = mallinfo2().uordblks;
    for (size_t i = 0; i < COUNT_OF(servers); i++)
        carry(client, servers[i] = websocket_new(WEBSOCKET_SERVER), 1000);
    assert_true(mallinfo2().uordblks < before + COUNT_OF(servers) * 1024);
    for (size_t i = 0; i < COUNT_OF(servers); i++) websocket_free(servers[i]);
    websocket_free(client);
}

TEST(a_close_is_answered_once_and_nothing_follows_it) {
    WebSocket *client = websocket_new(WEBSOCKET_CLIENT), *server = websocket_new(WEBSOCKET_SERVER);
    Buf wire = {0}, lines = {0}, answer = {0};
    websocket_close(client, WEBSOCKET_GOING_AWAY, "bye", &wire);
    assert_false(websocket_receive(server, (Span){wire.data, wire.size}, &lines, &answer));
    websocket_send(server, (Span){"late\n", 5}, &answer);
    websocket_close(server, WEBSOCKET_REFUSED, "", &answer);
    assert_string_equal(answer.data, "\x88\x05\x03\xe9"
                                     "bye");
    assert_int_equal(lines.size, 0);
    buf_free(&wire);
    buf_free(&answer);
    websocket_free(client);
    websocket_free(server);
}

RUN_TESTS(cmocka_unit_test(messages_cross_in_pieces_of_any_size),
          cmocka_unit_test(between_messages_a_socket_holds_next_to_nothing),
          cmocka_unit_test(a_close_is_answered_once_and_nothing_follows_it))
