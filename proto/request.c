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

static json_t *present(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

bool request_has(const Request *request, const char *key) { return present(request->json, key); }

bool request_need(Request *request, const char *key) {
    if (request_has(request, key)) return true;
    request_refuse(request, ERROR_BAD_REQUEST, "This request needs the field \"%s\".", key);
    return false;
}

const char *request_text(Request *request, const char *key) {
    const json_t *value = present(request->json, key);
    if (value && !json_is_string(value))
        request_refuse(request, ERROR_BAD_REQUEST, "\"%s\" must be a string.", key);
    return json_string_value(value);
}

static int64_t read_int(Request *request, const json_t *object, const char *key, int64_t min,
                        int64_t max, int64_t otherwise) {
    const json_t *value = present(object, key);
    if (!value) return otherwise;
    int64_t number = json_integer_value(value);
    if (json_is_integer(value) && number >= min && number <= max) return number;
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
    return read_int(request, request->json, key, min, max, otherwise);
}

bool request_bool(Request *request, const char *key) {
    const json_t *value = present(request->json, key);
    if (value && !json_is_boolean(value))
        request_refuse(request, ERROR_BAD_REQUEST, "\"%s\" must be true or false.", key);
    return json_is_true(value);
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
    const json_t *clock = present(request->json, "clock");
    if (clock && !present(clock, "initial_ms"))
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"clock\" must look like {\"initial_ms\":60000,\"increment_ms\":1000}.");
    return (TimeControl){read_int(request, clock, "initial_ms", 1, LIMIT_CLOCK_MS, 0),
                         read_int(request, clock, "increment_ms", 0, LIMIT_CLOCK_MS, 0)};
}

const char *request_move(Request *request) {
    const json_t *value = present(request->json, "move");
    if (json_is_string(value)) return json_string_value(value);
    if (json_is_integer(value)) {
        json_object_set_new(request->json, "move",
                            json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
    }
    return request_need(request, "move") ? request_text(request, "move") : NULL;
}

size_t request_texts(Request *request, const char *key, const char **texts, size_t limit) {
    const json_t *array = present(request->json, key);
    size_t count = json_array_size(array);
    bool fit = !array || (json_is_array(array) && count <= limit);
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
    const json_t *value = present(request->json, "id");
    if (json_is_integer(value))
        buf_add_int(id, json_integer_value(value));
    else if (json_is_string(value) && json_string_length(value) <= LIMIT_ID_BYTES)
        write_quoted(id, json_string_value(value));
    else if (value)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "\"id\" must be an integer, or a string of at most %d bytes.",
                       LIMIT_ID_BYTES);
}

bool request_parse(Request *request, const char *line, size_t size, Buf *id) {
    request->type = request->json = NULL;
    request->error = ERROR_NONE;
    check_shape(request, line, size);
    if (request->error) return false;
    json_error_t error;
    json_t *json = json_loadb(line, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    request->json = json;
    if (!json)
        request_refuse(request, ERROR_BAD_JSON, "That is not JSON (%s). " HOW_TO_START, error.text);
    read_id(request, id);
    request->type = json_string_value(json_object_get(json, "type"));
    if (!request->type)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "A request is an object with a string \"type\". " HOW_TO_START);
    return !request->error;
}

void request_free(Request *request) { json_decref(request->json); }
