/* The arithmetic of a load test, on virtual time. */
#include "client/load/matches.h"
#include "common/games/list.h"
#include "tests/support/test.h"

TEST(percentiles_are_never_low_and_at_most_a_64th_high) {
    Histogram histogram = {0};
    assert_int_equal(histogram_percentile(&histogram, 0.5), 0);
    for (uint64_t i = 1; i <= 1000; i++) histogram_add(&histogram, i * i * i);
    for (uint64_t i = 1; i <= 1000; i++)
        assert_in_range(histogram_percentile(&histogram, ((double)i - 0.5) / 1000), i * i * i,
                        i * i * i + i * i * i / 64);
    assert_int_equal(histogram_count_up_to(&histogram, 0), 0);
    assert_int_equal(histogram_count_up_to(&histogram, 1000), 10);
    assert_in_range(histogram_count_up_to(&histogram, 125000000), 500, 503);
    histogram_add(&histogram, UINT64_MAX);
    assert_int_equal(histogram_percentile(&histogram, 1), UINT64_MAX);
}

static void ignore_output(void *owner UNUSED, int64_t connection UNUSED) {}

static void relay_move(Matches *matches, int64_t now_ns) {
    Fault fault;
    for (int side = 0; side < 2; side++)
        assert_true(matches_take_line(matches, side, (Span){"x", 1}, now_ns, &fault));
}

TEST(a_late_move_is_timed_from_when_it_was_due) {
    LoadConfig config = {.game = game_list[0], 1, 1, .interval_ns = 10, .relay = true};
    LoadReport report = {0};
    Matches matches;
    matches_init(&matches, &config, &report, ignore_output, NULL);
    matches_open(&matches);
    matches_start(&matches, 100);
    assert_int_equal(matches_tick(&matches, 100), 110);
    assert_int_equal(matches_tick(&matches, 125), 130);
    relay_move(&matches, 126);  /* due at 100 */
    relay_move(&matches, 127);  /* due at 110, but could not be sent until 126 */
    matches_end(&matches, 129); /* due at 120 */

    assert_true(report.moves == 2 && report.unanswered == 1);
    assert_int_equal(histogram_percentile(&report.latency_ns, 0.3), 9);
    assert_int_equal(histogram_percentile(&report.latency_ns, 0.6), 17);
    assert_int_equal(histogram_percentile(&report.latency_ns, 1), 26);
    matches_free(&matches);
}

/* Gives one side a message about the only room, and returns how many moves that made the test send.
 */
static int moves_after(Matches *matches, int side, const char *type, const char *fields) {
    Buf line = {0};
    Fault fault;
    buf_printf(&line, "{\"type\":\"%s\",\"room\":\"%s0\",%s}", type, matches->prefix, fields);
    assert_true(matches_take_line(matches, side, (Span){line.data, line.size}, 1, &fault));
    buf_free(&line);
    int moves = 0;
    for (Buf *out = matches->outputs; out < matches->outputs + 2; out++) {
        moves += strstr(buf_text(out), "\"type\":\"move\"") != NULL;
        buf_truncate(out, 0);
    }
    return moves;
}

TEST(no_move_is_sent_until_both_players_have_the_last_one) {
    for (int first = 0; first < 2; first++) {
        LoadConfig config = {.game = game_list[0], 1, 1};
        LoadReport report = {0};
        Matches matches;
        matches_init(&matches, &config, &report, ignore_output, NULL);
        matches_start(&matches, 1);
        assert_int_equal(moves_after(&matches, 0, "turn", "\"ply\":0,\"seat\":1,\"yours\":true"),
                         1);
        assert_int_equal(moves_after(&matches, first, "state", "\"ply\":1"), 0);
        assert_int_equal(moves_after(&matches, first, "turn", "\"ply\":1,\"yours\":true"), 0);
        assert_int_equal(report.moves, 0);
        assert_int_equal(moves_after(&matches, !first, "state", "\"ply\":1"), 1);
        assert_int_equal(report.moves, 1);
        matches_free(&matches);
    }
}

RUN_TESTS(cmocka_unit_test(no_move_is_sent_until_both_players_have_the_last_one),
          cmocka_unit_test(percentiles_are_never_low_and_at_most_a_64th_high),
          cmocka_unit_test(a_late_move_is_timed_from_when_it_was_due))
