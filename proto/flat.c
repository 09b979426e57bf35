#include "proto/flat.h"

#include <string.h>

enum { MOST_DIGITS = 18 }; /* so that an int64_t cannot overflow */

/* Each of these steps over what it reads. The copy's final NUL stops them all. */
static bool take(char **at, char symbol) {
    while (**at == ' ') ++*at;
    if (**at != symbol) return false;
    ++*at;
    return true;
}

static const char *take_text(char **at) {
    if (!take(at, '"')) return NULL;
    char *start = *at, *end = start;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\') end++;
    if (*end != '"') return NULL;
    *end = '\0';
    *at = end + 1;
    return start;
}

static bool take_value(char **at, FlatField *field) {
    while (**at == ' ') ++*at;
    if (**at == '"') {
        field->text = take_text(at);
        return field->text;
    }
    const char *start = *at;
    for (; **at >= '0' && **at <= '9' && *at - start < MOST_DIGITS; ++*at)
        field->number = field->number * 10 + (**at - '0');
    return *at - start == 1 || (*at > start && *start != '0');
}

const FlatField *flat_find(const Flat *flat, const char *key) {
    for (const FlatField *field = flat->fields; field < flat->fields + flat->count; field++)
        if (*field->key == *key && !strcmp(field->key, key)) return field;
    return NULL;
}

bool flat_parse(Flat *flat, const char *line, size_t size) {
    flat->count = 0;
    if (size >= FLAT_BYTES) return false;
    char *at = memcpy(flat->bytes, line, size), *end = at + size;
    *end = '\0';
    if (!take(&at, '{')) return false;
    do {
        FlatField field = {take_text(&at)};
        if (!field.key || flat->count == FLAT_FIELDS || flat_find(flat, field.key) ||
            !take(&at, ':') || !take_value(&at, &field))
            return false;
        flat->fields[flat->count++] = field;
    } while (take(&at, ','));
    return take(&at, '}') && at == end;
}
