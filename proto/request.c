#include "proto/request.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#include "common/base/text.h"
#include "proto/limits.h"
#include "proto/writer.h"

#define HOW_TO_START                                                                               \
    "Send one JSON object a line. Start with {\"type\":\"hello\",\"name\":\"ann\"} and then "      \
    "{\"type\":\"seek\"} to find a game."

void request_refuse(Request *request, ErrorCode error, const char *format, ...) {
    if (request->error) return;
    request->error = error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request->fault.text, sizeof request->fault.text, format, arguments);
    va_end(arguments);
}

/* A field, whichever parser read it. */
typedef struct {
    bool present, is_integer;
    const char *text;
    int64_t number;
    const json_t *json;
} Value;

static Value member_of(const json_t *object, const char *key) {
    const json_t *json = json_object_get(object, key);
    return (Value){json && !json_is_null(json), json_is_integer(json), json_string_value(json),
                   json_integer_value(json), json};
}

static Value field_of(const Request *request, const char *key) {
    if (request->json) return member_of(request->json, key);
    const FlatField *field = flat_find(&request->flat, key);
    return field ? (Value){true, !field->text, field->text, field->number} : (Value){0};
}

bool request_has(const Request *request, const char *key) { return field_of(request, key).present; }

bool request_need(Request *request, const char *key) {
    if (request_has(request, key)) return true;
    request_refuse(request, ERROR_BAD_REQUEST, "This request needs the field \"%s\".", key);
    return false;
}

const char *request_text(Request *request, const char *key) {
    Value value = field_of(request, key);
    if (value.present && !value.text)
        request_refuse(request, ERROR_BAD_REQUEST, "\"%s\" must be a string.", key);
    return value.text;
}

static int64_t read_int(Request *request, Value value, const char *key, int64_t min, int64_t max,
                        int64_t otherwise) {
    if (!value.present) return otherwise;
    if (value.is_integer && value.number >= min && value.number <= max) return value.number;
    if (max == INT64_MAX)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"%s\" must be an integer, %" PRId64 " or more.", key, min);
    else
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"%s\" must be an integer from %" PRId64 " to %" PRId64 ".", key, min, max);
    return otherwise;
}

int64_t request_int(Request *request, const char *key, int64_t min, int64_t max,
                    int64_t otherwise) {
    return read_int(request, field_of(request, key), key, min, max, otherwise);
}

bool request_bool(Request *request, const char *key) {
    Value value = field_of(request, key);
    if (value.present && !json_is_boolean(value.json))
        request_refuse(request, ERROR_BAD_REQUEST, "\"%s\" must be true or false.", key);
    return json_is_true(value.json);
}

const Game *request_game(Request *request, const Game *otherwise) {
    const char *name = request_text(request, "game");
    const Game *game = name ? game_find(name) : NULL;
    if (name && !game)
        request_refuse(request, ERROR_UNKNOWN_GAME,
                       "There is no game \"%.40s\". Choose tictactwo or tictactoe.", name);
    return game ? game : otherwise;
}

TimeControl request_clock(Request *request) {
    Value clock = field_of(request, "clock");
    Value initial = member_of(clock.json, "initial_ms"),
          increment = member_of(clock.json, "increment_ms");
    if (clock.present && !initial.present)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"clock\" must look like {\"initial_ms\":60000,\"increment_ms\":1000}.");
    return (TimeControl){read_int(request, initial, "initial_ms", 1, LIMIT_CLOCK_MS, 0),
                         read_int(request, increment, "increment_ms", 0, LIMIT_CLOCK_MS, 0)};
}

const char *request_move(Request *request) {
    Value value = field_of(request, "move");
    if (value.text) return value.text;
    if (value.is_integer) {
        snprintf(request->digits, sizeof request->digits, "%" PRId64, value.number);
        return request->digits;
    }
    return request_need(request, "move") ? request_text(request, "move") : NULL;
}

size_t request_texts(Request *request, const char *key, const char **texts, size_t limit) {
    Value value = field_of(request, key);
    const json_t *array = value.json;
    size_t count = json_array_size(array);
    bool fit = !value.present || (json_is_array(array) && count <= limit);
    for (size_t i = 0; fit && i < count; i++) {
        texts[i] = json_string_value(json_array_get(array, i));
        fit = texts[i] != NULL;
    }
    if (fit) return count;
    request_refuse(request, ERROR_BAD_REQUEST, "\"%s\" must be an array of at most %zu strings.",
                   key, limit);
    return 0;
}

/* jansson would recurse 2,048 deep, and lets a NUL after a number pass. */
static void check_shape(Request *request, const char *line, size_t size) {
    if (memchr(line, '\0', size))
        request_refuse(request, ERROR_BAD_JSON,
                       "The line holds a NUL byte. Send UTF-8, not UTF-16.");
    int depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < size && depth <= LIMIT_NESTING; i++) {
        if (line[i] == '"')
            quoted = !quoted;
        else if (quoted)
            i += line[i] == '\\';
        else
            depth += (line[i] == '{' || line[i] == '[') - (line[i] == '}' || line[i] == ']');
    }
    if (depth > LIMIT_NESTING)
        request_refuse(request, ERROR_BAD_JSON, "The JSON is nested more than %d deep.",
                       LIMIT_NESTING);
}

static void read_id(Request *request, Buf *id) {
    Value value = field_of(request, "id");
    if (value.is_integer)
        buf_add_int(id, value.number);
    else if (value.text && strlen(value.text) <= LIMIT_ID_BYTES)
        write_quoted(id, value.text);
    else if (value.present)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"id\" must be an integer, or a string of at most %d bytes.",
                       LIMIT_ID_BYTES);
}

static void parse_fully(Request *request, const char *line, size_t size) {
    request->flat.count = 0;
    check_shape(request, line, size);
    if (request->error) return;
    json_error_t error;
    request->json = json_loadb(line, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (request->json) return;
    if (json_error_code(&error) == json_error_null_character)
        request_refuse(request, ERROR_BAD_JSON, "A string cannot hold \\u0000: leave it out.");
    else
        request_refuse(request, ERROR_BAD_JSON, "That is not JSON (%s). " HOW_TO_START, error.text);
}

bool request_parse(Request *request, const char *line, size_t size, Buf *id) {
    request->json = NULL;
    request->error = ERROR_NONE;
    if (!flat_parse(&request->flat, line, size)) parse_fully(request, line, size);
    read_id(request, id);
    request->type = field_of(request, "type").text;
    if (!request->type)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "A request is an object with a string \"type\". " HOW_TO_START);
    return !request->error;
}

void request_free(Request *request) { json_decref(request->json); }
