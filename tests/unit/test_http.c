#include "server/net/http.h"
#include "tests/support/test.h"

static Span span(const char *text) { return (Span){text, strlen(text)}; }

TEST(a_request_line_is_told_from_other_first_lines) {
    const char *line = "\r\nGET /a?b HTTP/1.1\r\n";
    for (size_t size = 0; size < strlen(line); size++)
        assert_int_equal(http_sniff((Span){line, size}), HTTP_UNSURE);
    assert_int_equal(http_sniff(span(line)), HTTP_YES);
    assert_int_equal(http_sniff(span("OPTIONS * HTTP/1.0\n")), HTTP_YES);
    const char *others[] = {
        "{",       "\n{",        "hello",           "\xef\xbb\xbf",         "GET\n",
        "GET /\n", "GET a game", "GET  HTTP/1.1\n", "GET / HTTP/1.1 please"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(http_sniff(span(others[i])), HTTP_NO);
}

TEST(a_request_is_taken_only_when_whole) {
    const char *text =
        "HEAD /a?b=c HTTP/1.1\r\nhOST:  x:1 \r\nConnection: Upgrade, close\r\n\r\nnext";
    HttpRequest request;
    for (size_t size = 0; size < strlen(text) - strlen("next"); size++) {
        Span part = {text, size};
        assert_int_equal(http_parse(&part, &request), HTTP_MORE);
        assert_int_equal(part.size, size);
    }
    Span input = span(text);
    assert_int_equal(http_parse(&input, &request), HTTP_OK);
    assert_string_equal(input.data, "next");
    assert_string_equal(request.path, "/a");
    assert_string_equal(request.query, "b=c");
    assert_string_equal(request.host, "x:1");
    assert_true(request.head_only && request.wants_upgrade && !request.keep_alive);
    assert_null(request.origin);
}

TEST(what_a_proxy_could_read_differently_is_refused) {
    static const struct {
        const char *text;
        int status;
    } cases[] = {
        {"GET / HTTP/1.0\n\n", HTTP_OK},
        {"GET / HTTP/1.1\nHost: x\nContent-Length: 0\n\n", HTTP_OK},
        {"GET / HTTP/1.1\n\n", 400},
        {"GET / HTTP/1.1\nHost: x\nHost: y\n\n", 400},
        {"GET / HTTP/1.1\nHost: x; script-src *\n\n", 400},
        {"GET / HTTP/1.1\nHost : x\n\n", 400},
        {"GET / HTTP/1.1\nHost: x\n folded\n\n", 400},
        {"GET / HTTP/1.1\nHost: x\nA: b\rC: d\n\n", 400},
        {"GET x HTTP/1.1\nHost: x\n\n", 400},
        {"nonsense\n\n", 400},
        {"PUT / HTTP/1.1\nHost: x\n\n", 405},
        {"GET / HTTP/1.1\nHost: x\nContent-Length: 1\n\n", 413},
        {"GET / HTTP/1.1\nHost: x\nTransfer-Encoding: chunked\n\n", 413},
        {"PRI * HTTP/2.0\r\n\r\n", 505},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Span input = span(cases[i].text);
        HttpRequest request;
        int status = http_parse(&input, &request);
        if (status != cases[i].status) fail_msg("%d for %s", status, cases[i].text);
    }
}

TEST(a_head_may_fill_the_limit_and_no_more) {
    for (int extra = 0; extra < 2; extra++) {
        Buf text = {0};
        buf_printf(&text, "GET / HTTP/1.0\nA:%*s\n\n", LIMIT_HTTP_HEAD_BYTES - 19 + extra, "");
        Span input = {text.data, text.size};
        HttpRequest request;
        assert_int_equal(http_parse(&input, &request), extra ? 431 : HTTP_OK);
        buf_free(&text);
    }
}

TEST(urls_and_addresses_are_taken_apart) {
    Url url;
    assert_true(http_parse_url("HTTPS://[::1]/play", &url));
    assert_true(url.secure && !url.has_port && url.address.port == 443);
    assert_string_equal(url.address.host, "::1");
    assert_string_equal(url.rest, "/play");
    const char *wrong[] = {"x",          "ftp://x",    "http://",     "http://x:65536",
                           "http://a@b", "http://[::", "http://x/?a", "http://x/ y"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_false(http_parse_url(wrong[i], &url));
}

RUN_TESTS(cmocka_unit_test(a_request_line_is_told_from_other_first_lines),
          cmocka_unit_test(a_request_is_taken_only_when_whole),
          cmocka_unit_test(what_a_proxy_could_read_differently_is_refused),
          cmocka_unit_test(a_head_may_fill_the_limit_and_no_more),
          cmocka_unit_test(urls_and_addresses_are_taken_apart))
