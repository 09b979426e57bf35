/* The one way to read JSON.
 *
 * A path is keys and indexes joined by dots, such as "result.reason" or "players.0", and "" is the
 * value itself. What is missing, null or of another kind reads as NULL, "", 0 or false, and every
 * function accepts NULL, so an older or a newer peer does no harm. Values and their text belong to
 * the root that they were read from. */
#pragma once

#include "common/base/buf.h"
#include "common/base/fault.h"

typedef enum {
    JSON_KIND_NULL,
    JSON_KIND_BOOL,
    JSON_KIND_INT, /* 1.0 too, as in JSON Schema */
    JSON_KIND_REAL,
    JSON_KIND_TEXT,
    JSON_KIND_ARRAY,
    JSON_KIND_OBJECT,
} JsonKind;

typedef struct Json Json;
struct Json {
    JsonKind kind;
    const char *key;  /* of a member of an object; otherwise NULL */
    const Json *next; /* in the same array or object */
    union {
        int64_t integer; /* also a bool */
        double real;
        const char *text;
        const Json *first;
    };
};

/* Reads any JSON, for the caller to release with json_free; NULL if it is not JSON. All text is
 * made printable, so that no peer can steer a terminal. */
Json *json_parse(Span text, Fault *fault);
/* The same, but the text stays as it was sent. */
Json *json_parse_exact(Span text, Fault *fault);
/* A root of its own, for keeping a value that is only borrowed. */
Json *json_clone(const Json *json);
/* Takes a member out of a root that is an object. */
void json_remove(Json *root, const char *key);
void json_free(Json *root);

/* Room for json_scan. It needs no setting up, and is too large to be worth zeroing. */
typedef struct {
    Json values[128];
    char bytes[1024];
} JsonScratch;

/* A short cut for nearly all traffic: it reads a small object of plain ASCII text and unsigned
 * integers, nested or not, with no allocation and in a tenth of the time. The result lasts as long
 * as `scratch`. NULL decides nothing: give that text, valid or not, to json_parse. */
const Json *json_scan(Span text, JsonScratch *scratch);
/* The same for an object's first members only. What follows them is not looked at. */
const Json *json_scan_head(Span text, int members, JsonScratch *scratch);

/* NULL also for a null. */
const Json *json_at(const Json *json, const char *path);
JsonKind json_kind(const Json *json, const char *path);

const char *json_text(const Json *json, const char *path);
/* Whether the text there is this one, as in json_is(message, "type", "state"). */
bool json_is(const Json *json, const char *path, const char *text);
bool json_bool(const Json *json, const char *path);
/* `fallback` unless it is an integer from `min` to `max`. */
int64_t json_int(const Json *json, const char *path, int64_t min, int64_t max, int64_t fallback);
/* An integer that is not negative and is small enough to add up safely, or else 0. */
int64_t json_count(const Json *json, const char *path);
/* An integer or a real. */
double json_number(const Json *json, const char *path);

/* The items of an array, or the members of an object. */
size_t json_length(const Json *json, const char *path);
const Json *json_first(const Json *json, const char *path);
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared
#define JSON_EACH(item, json, path)                                                                \
    for (const Json *item = json_first(json, path); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

/* Writes a value out again, as the functions of proto/writer.h do. */
void json_write(Buf *out, const char *key, const Json *json);
/* Appends a value as a person would write it: yes or no, and a list's items between blanks. */
void json_write_plain(Buf *out, const Json *json);
