/* The JSON writer, judged by what jansson reads back. */
#include <jansson.h>
#include <math.h>

#include "common/base/rng.h"
#include "common/base/text.h"
#include "proto/writer.h"
#include "tests/support/test.h"

static json_t *read_back(const Buf *out) {
    json_error_t error;
    json_t *json = json_loadb(out->data, out->size, JSON_DECODE_ANY, &error);
    if (!json) fail_msg("%s in %s", error.text, out->data);
    return json;
}

TEST(nested_values_read_back) {
    Buf out = {0};
    write_message(&out, "sample");
    write_text(&out, "tricky", "ends in [");
    write_array(&out, "list");
    write_int(&out, NULL, INT64_MIN);
    write_object(&out, NULL);
    write_object_end(&out);
    write_array(&out, NULL);
    write_array_end(&out);
    write_text(&out, NULL, NULL);
    write_real(&out, NULL, 0.5);
    write_real(&out, NULL, NAN);
    write_array_end(&out);
    write_bool(&out, "yes", true);
    write_message_end(&out);
    json_t *read = read_back(&out);
    json_t *expected = json_pack("{ss ss s[I{}[]nfn] sb}", "type", "sample", "tricky", "ends in [",
                                 "list", (json_int_t)INT64_MIN, 0.5, "yes", 1);
    assert_true(json_equal(read, expected));
    assert_ptr_equal(strchr(out.data, '\n'), out.data + out.size - 1);
    json_decref(read);
    json_decref(expected);
    buf_free(&out);
}

static void check_text(const char *text) {
    Buf out = {0};
    write_quoted(&out, text);
    assert_true(text_printable_length(out.data) >= 2);
    json_t *read = read_back(&out), *valid = json_string(text);
    if (valid)
        assert_true(json_equal(read, valid));
    else
        assert_contains(json_string_value(read), "\xef\xbf\xbd");
    json_decref(read);
    json_decref(valid);
    buf_free(&out);
}

TEST(every_pair_of_bytes_reads_back_or_is_replaced) {
    for (int pair = 0; pair < 0x10000; pair++) check_text((char[]){pair >> 8, pair, 0});
}

TEST(mixed_text_reads_back_or_is_replaced) {
    const char *parts[] = {"a",  "\"",   "\\",   "\n",   "\x1b",         "é",
                           "李", "🙂", "\xf0", "\x9f", "\xe2\x80\xa8", "\xed\xa0\x80"};
    Rng rng = {1};
    for (int round = 0; round < 5000; round++) {
        Buf text = {0};
        for (int i = 0; i < 5; i++) buf_add_text(&text, parts[rng_below(&rng, COUNT_OF(parts))]);
        check_text(text.data);
        buf_free(&text);
    }
}

RUN_TESTS(cmocka_unit_test(nested_values_read_back),
          cmocka_unit_test(every_pair_of_bytes_reads_back_or_is_replaced),
          cmocka_unit_test(mixed_text_reads_back_or_is_replaced))
