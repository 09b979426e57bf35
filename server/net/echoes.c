#include "server/net/echoes.h"

#include <stdlib.h>

#include "proto/limits.h"

/* The very next pass is too soon for an answer to the last of a batch's writes. */
enum { PASSES_HELD = 2 };

struct Echo {
    ListLink link;
    void *owner;
    uint64_t due_pass;
    int64_t due_ms;
    size_t size;
    char lines[]; /* a copy that fits, since a saturated server holds one for every match */
};

Echo *echoes_hold(Echoes *echoes, void *owner, Buf *lines, int64_t now_ms) {
    Echo *echo = mem_resize(NULL, sizeof *echo + lines->size);
    *echo = (Echo){.owner = owner,
                   .due_pass = echoes->passes + PASSES_HELD,
                   .due_ms = now_ms + LIMIT_ECHO_MS,
                   .size = lines->size};
    memcpy(echo->lines, lines->data, lines->size);
    buf_free(lines);
    list_append(&echoes->held, &echo->link);
    return echo;
}

void *echoes_overdue(const Echoes *echoes, int64_t now_ms) {
    const Echo *oldest = LIST_ITEM(echoes->held.first, Echo, link);
    bool overdue = oldest && (oldest->due_pass <= echoes->passes || oldest->due_ms <= now_ms);
    return overdue ? oldest->owner : NULL;
}

void echoes_release(Echoes *echoes, Echo *echo, Buf *lines) {
    Buf both = {0};
    buf_grow(&both, echo->size + lines->size);
    buf_add(&both, echo->lines, echo->size);
    buf_add(&both, lines->data, lines->size);
    buf_free(lines);
    *lines = both;
    list_remove(&echoes->held, &echo->link);
    free(echo);
}
