#include "proto/framer.h"
#include "tests/support/test.h"

enum { LIMIT = 8 };

/* `expected` has a '|' after each line, and a '!' for one that is too long. It must not matter in
 * what sizes the stream arrives. */
static void check_lines(const char *stream, const char *expected) {
    size_t size = strlen(stream);
    for (size_t step = 1; step <= size; step++) {
        Framer framer = {.limit = LIMIT};
        FramerStatus status = FRAMER_MORE;
        Buf lines = {0};
        Span line;
        for (size_t at = 0; at < size && status == FRAMER_MORE; at += step) {
            Span input = {stream + at, size - at < step ? size - at : step};
            while ((status = framer_next(&framer, &input, &line)) == FRAMER_LINE)
                buf_printf(&lines, "%.*s|", (int)line.size, line.data);
        }
        if (status == FRAMER_TOO_LONG)
            buf_add_char(&lines, '!');
        else if (framer_next(&framer, &(Span){"\n", 1}, &line) == FRAMER_LINE)
            buf_printf(&lines, "%.*s|", (int)line.size, line.data);
        assert_string_equal(buf_text(&lines), expected);
        buf_free(&lines);
        framer_free(&framer);
    }
}

TEST(line_ends_blank_lines_and_marks_are_dropped) {
    check_lines("one\ntwo\r\n\n \t\r\nthree\n", "one|two|three|");
    check_lines("\xef\xbb\xbfone\n\xef\xbb\xbf\r\n\xef\xbb\xbftwo\n", "one|two|");
    check_lines("in\rside\n", "in\rside|");
}

TEST(the_last_line_needs_no_end) {
    check_lines("one\ntwo", "one|two|");
    check_lines("one\r", "one|");
    check_lines("one\n  ", "one|");
}

TEST(the_limit_is_exact_and_leaves_out_the_line_end) {
    check_lines("12345678\n12345678\r\n12345678", "12345678|12345678|12345678|");
    check_lines("one\n123456789\ntwo\n", "one|!");
    check_lines("123456789", "!");
    check_lines("12345678\r\r\n", "!");
}

TEST(an_idle_framer_holds_no_memory) {
    Framer framer = {.limit = LIMIT};
    Span start = {"on", 2}, rest = {"e\n", 2}, line;
    assert_int_equal(framer_next(&framer, &start, &line), FRAMER_MORE);
    assert_int_equal(framer_next(&framer, &rest, &line), FRAMER_LINE);
    assert_int_equal(framer_next(&framer, &rest, &line), FRAMER_MORE);
    assert_null(framer.partial.data);
}

RUN_TESTS(cmocka_unit_test(line_ends_blank_lines_and_marks_are_dropped),
          cmocka_unit_test(the_last_line_needs_no_end),
          cmocka_unit_test(the_limit_is_exact_and_leaves_out_the_line_end),
          cmocka_unit_test(an_idle_framer_holds_no_memory))
