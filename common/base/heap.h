/* Deadlines in order of time. Nodes live inside their owners, which cancel them before they go
 * away. {0} is an empty heap, and a node that is not set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t due_ms;
    size_t place; /* from 1; 0 when not set */
} HeapNode;

typedef struct {
    HeapNode **nodes;
    size_t count, capacity;
} Heap;

/* Adds the node or moves it. */
void heap_set(Heap *heap, HeapNode *node, int64_t due_ms);
void heap_cancel(Heap *heap, HeapNode *node);
/* The earliest node, or NULL. */
HeapNode *heap_first(const Heap *heap);
void heap_free(Heap *heap);
