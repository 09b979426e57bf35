/* Invariants that stay on in every build, and allocation that cannot fail. A broken invariant or
 * exhausted memory aborts: the server's state is on disk, and going on could only damage it. */
#pragma once

#include <stddef.h>

#define CHECK(condition)                                                                           \
    (__builtin_expect(!!(condition), 1) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))
#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) swapped = (a);                                                               \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define UNUSED __attribute__((unused))
/* Always inlined, and so compiled with the caller's constants and instruction set. */
#define HOT static inline __attribute__((always_inline))

/* Asks the processor to bring these bytes into its cache, and does not wait. Any pointer is safe.
 */
static inline void prefetch(const void *start, size_t size) {
    enum { LINE_BYTES = 64 };
    for (size_t at = 0; start && at < size + LINE_BYTES - 1; at += LINE_BYTES)
        __builtin_prefetch((const char *)start + (at < size ? at : size - 1));
}

_Noreturn void check_failed(const char *condition, const char *file, int line);

/* Each result is released with free(). mem_alloc's memory is zeroed. */
void *mem_alloc(size_t size) __attribute__((returns_nonnull, malloc));
void *mem_resize(void *memory, size_t size) __attribute__((returns_nonnull));
char *mem_copy_text(const char *text) __attribute__((returns_nonnull, malloc));
