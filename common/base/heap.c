#include "common/base/heap.h"

#include <stdlib.h>

#include "common/base/check.h"

static void put(Heap *heap, HeapNode *node, size_t place) {
    heap->nodes[place] = node;
    node->place = place;
}

static void settle(Heap *heap, HeapNode *node, size_t place) {
    for (; place > 1 && heap->nodes[place / 2]->due_ms > node->due_ms; place /= 2)
        put(heap, heap->nodes[place / 2], place);
    for (size_t child; (child = place * 2) <= heap->count; place = child) {
        if (child < heap->count && heap->nodes[child + 1]->due_ms < heap->nodes[child]->due_ms)
            child++;
        if (heap->nodes[child]->due_ms >= node->due_ms) break;
        put(heap, heap->nodes[child], place);
    }
    put(heap, node, place);
}

void heap_set(Heap *heap, HeapNode *node, int64_t due_ms) {
    if (!node->place && heap->count + 2 > heap->capacity) {
        heap->capacity = heap->capacity ? heap->capacity * 2 : 16;
        heap->nodes = mem_resize(heap->nodes, heap->capacity * sizeof *heap->nodes);
    }
    node->due_ms = due_ms;
    settle(heap, node, node->place ? node->place : ++heap->count);
}

void heap_cancel(Heap *heap, HeapNode *node) {
    if (!node->place) return;
    HeapNode *last = heap->nodes[heap->count--];
    if (last != node) settle(heap, last, node->place);
    node->place = 0;
}

HeapNode *heap_first(const Heap *heap) { return heap->count ? heap->nodes[1] : NULL; }

void heap_free(Heap *heap) {
    free(heap->nodes);
    *heap = (Heap){0};
}
