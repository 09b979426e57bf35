/* Why an operation failed, in words for a person. The caller owns the struct. */
#pragma once

#include <stdbool.h>

#include "common/base/check.h"

typedef struct {
    char text[512];
} Fault;

void fault_format(Fault *fault, const char *format, ...) PRINTF_LIKE(2, 3);

/* Describes the fault and yields false, for `return FAIL(fault, "...")`. */
#define FAIL(fault, ...) (fault_format(fault, __VA_ARGS__), false)
