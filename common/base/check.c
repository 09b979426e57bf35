#include "common/base/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "internal error at %s:%d: expected %s\n", file, line, condition);
    abort();
}

static void *obtained(void *memory) {
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    abort();
}

void *mem_alloc(size_t size) { return obtained(calloc(1, size ? size : 1)); }
void *mem_resize(void *memory, size_t size) { return obtained(realloc(memory, size ? size : 1)); }
char *mem_copy_text(const char *text) { return obtained(strdup(text)); }
