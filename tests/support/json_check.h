/* For the test and the fuzzer of proto/json. */
#pragma once

#include <jansson.h>

#include "proto/json.h"

/* Whether `json`, written out again, is what jansson reads from the text. */
static inline bool json_agrees(const Json *json, Span text) {
    Buf again = {0};
    json_write(&again, NULL, json);
    size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    json_t *theirs = json_loadb(text.data, text.size, flags, NULL);
    json_t *ours = json_loadb(again.data, again.size, flags, NULL);
    bool same = json_equal(ours, theirs) && !memchr(text.data, 0, text.size);
    json_decref(theirs);
    json_decref(ours);
    buf_free(&again);
    return same;
}
