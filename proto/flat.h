/* A short cut for the requests that make up nearly all traffic: a small object of plain ASCII
 * strings and unsigned integers, read with no allocation in a tenth of jansson's time. It decides
 * nothing: whatever it does not recognise, valid or not, is left to jansson, and tests hold it to
 * jansson's reading of the rest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FLAT_BYTES = 192, FLAT_FIELDS = 8 };

typedef struct {
    const char *key;
    const char *text; /* NULL for an integer */
    int64_t number;
} FlatField;

/* Its fields point into it, so it cannot be copied. */
typedef struct {
    int count;
    FlatField fields[FLAT_FIELDS];
    char bytes[FLAT_BYTES];
} Flat;

bool flat_parse(Flat *flat, const char *line, size_t size);
/* NULL if there is no such field. */
const FlatField *flat_find(const Flat *flat, const char *key);
