#include "proto/fields.h"

#include "common/base/text.h"

json_t *fields_parse(Span line, Fault *fault) {
    json_t *root = json_loadb(line.data, line.size, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_string(json_object_get(root, "type"))) return root;
    fault_format(fault, root ? "the line has no type" : "the line is not JSON");
    json_decref(root);
    return NULL;
}

static const json_t *field(const json_t *object, const char *key) {
    return key ? json_object_get(object, key) : object;
}

int64_t field_int(const json_t *object, const char *key, int64_t min, int64_t max,
                  int64_t fallback) {
    const json_t *value = field(object, key);
    int64_t number = json_integer_value(value);
    return json_is_integer(value) && number >= min && number <= max ? number : fallback;
}

int64_t field_count(const json_t *object, const char *key) {
    return field_int(object, key, 0, INT64_C(1) << 53, 0); /* small enough to add up safely */
}

double field_real(const json_t *object, const char *key, double fallback) {
    const json_t *value = field(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

bool field_bool(const json_t *object, const char *key) {
    const json_t *value = field(object, key);
    return json_is_true(value);
}

const char *field_text(const json_t *object, const char *key) {
    const char *text = json_string_value(field(object, key));
    return text ? text : "";
}

void field_copy(char *out, size_t size, const json_t *object, const char *key) {
    Buf printable = {0};
    text_add_printable(&printable, field_text(object, key));
    text_copy(out, size, buf_text(&printable));
    buf_free(&printable);
}

const json_t *field_item(const json_t *object, const char *key, size_t index) {
    return json_array_get(field(object, key), index);
}

Result field_result(const json_t *object) {
    const json_t *result = field(object, "result");
    if (!json_is_object(result)) return (Result){0};
    Reason reason = reason_find(field_text(result, "reason"));
    return (Result){field_int(result, "winner", 0, 2, 0), reason ? reason : REASON_ABORTED};
}

bool field_game(const json_t *object, const Game **game, Fault *fault) {
    *game = game_find(field_text(object, "game"));
    return *game || FAIL(fault, "the game is not one that this version knows");
}

bool field_position(const json_t *object, const char *key, const Game *game, Position *position,
                    Fault *fault) {
    return game->read_position(field_text(object, key), position, fault);
}
