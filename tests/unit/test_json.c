#include "common/base/rng.h"
#include "tests/support/json_check.h"
#include "tests/support/test.h"

static const char usual[] = "{\"type\": \"turn\", \"ply\":0,\"match\":170,\"last\":null,"
                            "\"yours\":true,\"legal\":[\"A5\",\"m1\"],\"result\":{\"winner\":2}}";

static Span span_of(const char *text) { return (Span){text, strlen(text)}; }

static Json *parse(const char *text) {
    Fault fault;
    Json *json = json_parse(span_of(text), &fault);
    if (!json) fail_msg("%s", fault.text);
    return json;
}

static void expect_usual(const Json *json) {
    assert_true(json_is(json, "type", "turn") && json_bool(json, "yours"));
    assert_int_equal(json_count(json, "match"), 170);
    assert_int_equal(json_length(json, "legal"), 2);
    assert_string_equal(json_text(json, "legal.1"), "m1");
    assert_int_equal(json_int(json, "result.winner", 0, 2, -1), 2);
}

TEST(both_readers_give_the_same_lookups) {
    JsonScratch scratch;
    expect_usual(json_scan(span_of(usual), &scratch));
    Json *parsed = parse(usual), *clone = json_clone(parsed);
    expect_usual(parsed);
    json_free(parsed);
    expect_usual(clone);
    json_free(clone);
}

TEST(what_is_missing_or_unfit_reads_as_its_fallback) {
    Json *json = parse("{\"text\":\"x\",\"big\":9007199254740993,\"low\":-1,\"real\":0.5,"
                       "\"nothing\":null,\"list\":[1]}");
    static const char *const paths[] = {"tex",    "texts",  "text.0", "nothing",
                                        "list.1", "list.x", "a.b.c"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) assert_null(json_at(json, paths[i]));
    assert_string_equal(json_text(json, "big"), "");
    assert_false(json_bool(json, "list.0"));
    assert_int_equal(json_count(json, "big") + json_count(json, "low"), 0);
    assert_int_equal(json_int(json, "real", 0, 9, 7), 7);
    assert_int_equal(json_length(json, "text"), 0);
    assert_true(json_number(json, "real") + json_number(json, "low") == -0.5);
    assert_string_equal(json_text(NULL, "a"), "");
    json_free(json);
}

TEST(a_whole_real_is_an_integer) {
    Json *json = parse("[2.0,1e3,1e300]");
    assert_true(json_count(json, "0") == 2 && json_count(json, "1") == 1000);
    assert_int_equal(json_kind(json, "2"), JSON_KIND_REAL);
    json_free(json);
}

TEST(text_is_printable_unless_it_is_wanted_exact) {
    Span line = span_of("{\"a\":[\"Zo\xc3\xab\\u001b[2J\\u202e\"]}");
    Fault fault;
    Json *safe = json_parse(line, &fault), *exact = json_parse_exact(line, &fault);
    assert_string_equal(json_text(safe, "a.0"), "Zo\xc3\xab?[2J?");
    assert_contains(json_text(exact, "a.0"), "\x1b[2J");
    json_free(safe);
    json_free(exact);
}

TEST(what_is_not_json_is_refused_with_the_cause) {
    static const char *const cases[][2] = {{"{\"a\":1,\"a\":2}", "duplicate"},
                                           {"{\"a\":", "end of file"},
                                           {"9223372036854775808", "64 bits"},
                                           {"\"\\u0000\"", "\\u0000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fault fault;
        assert_null(json_parse(span_of(cases[i][0]), &fault));
        assert_contains(fault.text, cases[i][1]);
    }
}

TEST(a_value_is_written_out_again) {
    Json *json = parse("{\"id\":3, \"a\\\"\":[0.25,-2,true,\"x y\"], \"b\":{}, \"c\":null}");
    json_remove(json, "id");
    Buf out = {0};
    json_write(&out, NULL, json);
    assert_string_equal(out.data, "{\"a\\\"\":[0.25,-2,true,\"x y\"],\"b\":{},\"c\":null}");
    buf_truncate(&out, 0);
    json_write_plain(&out, json_first(json, ""));
    assert_string_equal(out.data, "0.25 -2 yes x y");
    buf_free(&out);
    json_free(json);
}

TEST(the_short_cut_leaves_the_rest_to_jansson) {
    static const char *const lines[] = {"",
                                        "{\"a\":1,\"a\":2}",
                                        "{\"a\":01}",
                                        "{\"a\":1.5}",
                                        "{\"a\":1e3}",
                                        "{\"a\":-1}",
                                        "{\"a\":1,}",
                                        "{\"a\":\"\\n\"}",
                                        "{\"a\":\"\xc3\xa9\"}",
                                        "{\"a\":nul}",
                                        "{\"a\":[1}}",
                                        "{\"a\":[[[[[1]]]]]}",
                                        "{\"a\":1}x",
                                        "{\"a\":\"b",
                                        "{\"a\":9223372036854775808}"};
    JsonScratch scratch;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_null(json_scan(span_of(lines[i]), &scratch));
}

TEST(the_short_cut_stays_within_its_scratch) {
    JsonScratch scratch;
    Buf many = {0}, wide = {0};
    buf_add_text(&many, "{\"a\":1,\"b\":[0");
    for (size_t i = 0; i < COUNT_OF(scratch.values); i++) buf_add_text(&many, ",0");
    buf_add_text(&many, "]}");
    buf_printf(&wide, "{\"a\":1,\"b\":%*d}", (int)sizeof scratch.bytes - 11, 1234);
    for (int i = 0; i < 2; i++) {
        Span line = span_of(i ? wide.data : many.data);
        assert_null(json_scan(line, &scratch));
        assert_null(json_scan_head(line, 2, &scratch));
        const Json *head = json_scan_head(line, 1, &scratch);
        assert_int_equal(json_length(head, ""), 1);
        assert_int_equal(json_count(head, "a"), 1);
    }
    buf_free(&many);
    buf_free(&wide);
}

TEST(the_short_cut_agrees_with_jansson_on_damaged_lines) {
    static const char symbols[] = "{}[]\":, 019-.e\\amtn\t\x7f\x80";
    Rng rng = {1};
    int accepted = 0;
    for (int run = 0; run < 50000; run++) {
        char line[sizeof usual];
        memcpy(line, usual, sizeof usual);
        for (int changes = 1 + run % 3; changes; changes--)
            line[rng_below(&rng, sizeof usual - 1)] = symbols[rng_below(&rng, sizeof symbols)];
        JsonScratch scratch;
        Span text = {line, sizeof usual - 1};
        const Json *json = json_scan(text, &scratch);
        accepted += json != NULL;
        if (json && !json_agrees(json, text)) fail_msg("read differently: %s", line);
    }
    assert_in_range(accepted, 1000, 49000);
}

RUN_TESTS(cmocka_unit_test(both_readers_give_the_same_lookups),
          cmocka_unit_test(what_is_missing_or_unfit_reads_as_its_fallback),
          cmocka_unit_test(a_whole_real_is_an_integer),
          cmocka_unit_test(text_is_printable_unless_it_is_wanted_exact),
          cmocka_unit_test(what_is_not_json_is_refused_with_the_cause),
          cmocka_unit_test(a_value_is_written_out_again),
          cmocka_unit_test(the_short_cut_leaves_the_rest_to_jansson),
          cmocka_unit_test(the_short_cut_stays_within_its_scratch),
          cmocka_unit_test(the_short_cut_agrees_with_jansson_on_damaged_lines))
