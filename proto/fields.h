/* Reads the fields of a server's message from jansson's tree. For the codecs in proto/ only.
 *
 * A field that is missing, null or unfit reads as its fallback, so an older or newer server does no
 * harm, and copied text is printable, so no server can steer a terminal. `object` may be NULL. With
 * a NULL key the value read is `object` itself, which suits the elements of an array. */
#pragma once

#include <jansson.h>

#include "common/rules/result.h"
#include "proto/framer.h"

/* The line's object, which the caller releases with json_decref; NULL if it is not a message. */
json_t *fields_parse(Span line, Fault *fault);

int64_t field_int(const json_t *object, const char *key, int64_t min, int64_t max,
                  int64_t fallback);
/* A whole number that is not negative, or 0. */
int64_t field_count(const json_t *object, const char *key);
double field_real(const json_t *object, const char *key, double fallback);
bool field_bool(const json_t *object, const char *key);

/* Borrowed from the tree and not made printable: for comparing. The fallback is "". */
const char *field_text(const json_t *object, const char *key);
void field_copy(char *out, size_t size, const json_t *object, const char *key);
#define FIELD_COPY(array, object, key) field_copy(array, sizeof(array), object, key)

/* One element of the array at `key`, or NULL. */
const json_t *field_item(const json_t *object, const char *key, size_t index);

/* The object at "result". A reason that this version does not know reads as REASON_ABORTED. */
Result field_result(const json_t *object);

/* These two have no fallback. */
bool field_game(const json_t *object, const Game **game, Fault *fault);
bool field_position(const json_t *object, const char *key, const Game *game, Position *position,
                    Fault *fault);
