#include "common/base/rng.h"
#include "tests/support/flat_check.h"
#include "tests/support/test.h"

static const char usual[] = "{\"type\": \"move\", \"move\":\"A5\",\"ply\":0,\"match\":170}";

TEST(reads_a_usual_move) {
    Flat flat;
    assert_true(flat_parse(&flat, usual, strlen(usual)));
    assert_string_equal(flat_find(&flat, "move")->text, "A5");
    assert_int_equal(flat_find(&flat, "match")->number, 170);
    assert_null(flat_find(&flat, "room"));
}

TEST(leaves_the_rest_to_jansson) {
    static const char *const lines[] = {"",
                                        "{}",
                                        "{\"a\":1,\"a\":2}",
                                        "{\"a\":01}",
                                        "{\"a\":1.5}",
                                        "{\"a\":1e3}",
                                        "{\"a\":-1}",
                                        "{\"a\":1,}",
                                        "{\"a\":\"\\n\"}",
                                        "{\"a\":\"\xc3\xa9\"}",
                                        "{\"a\":null}",
                                        "{\"a\":1}x",
                                        "{\"a\":\"b",
                                        "{\"a\":9223372036854775808}"};
    Flat flat;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_false(flat_parse(&flat, lines[i], strlen(lines[i])));
}

TEST(agrees_with_jansson_on_damaged_lines) {
    static const char symbols[] = "{}\":, 019-.e\\am\t\x7f\x80";
    Rng rng = {1};
    int accepted = 0;
    for (int run = 0; run < 50000; run++) {
        char line[sizeof usual];
        memcpy(line, usual, sizeof usual);
        for (int changes = 1 + run % 3; changes; changes--)
            line[rng_below(&rng, sizeof usual - 1)] = symbols[rng_below(&rng, sizeof symbols)];
        Flat flat;
        if (!flat_parse(&flat, line, sizeof usual - 1)) continue;
        accepted++;
        if (!flat_agrees(&flat, line, sizeof usual - 1)) fail_msg("read differently: %s", line);
    }
    assert_in_range(accepted, 1000, 49000);
}

RUN_TESTS(cmocka_unit_test(reads_a_usual_move), cmocka_unit_test(leaves_the_rest_to_jansson),
          cmocka_unit_test(agrees_with_jansson_on_damaged_lines))
