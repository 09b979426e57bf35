/* For the test and the fuzzer of proto/flat. */
#pragma once

#include <jansson.h>
#include <string.h>

#include "proto/flat.h"

/* Whether jansson reads the line just as flat_parse has. */
static inline bool flat_agrees(const Flat *flat, const char *line, size_t size) {
    json_t *json = json_loadb(line, size, JSON_REJECT_DUPLICATES, NULL);
    bool same = json && json_object_size(json) == (size_t)flat->count && !memchr(line, 0, size);
    for (const FlatField *field = flat->fields; same && field < flat->fields + flat->count;
         field++) {
        json_t *value = field->text ? json_string(field->text) : json_integer(field->number);
        same = json_equal(value, json_object_get(json, field->key));
        json_decref(value);
    }
    json_decref(json);
    return same;
}
