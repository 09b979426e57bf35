/* Games with no server: two people at one keyboard, or one against the computer. */
#pragma once

#include "client/model/source.h"

/* How a game asks for the solved table without waiting for it. It sets `wanted`, and the holder
 * does the rest. */
typedef struct {
    bool wanted;
    int percent;        /* while it is being built, or else -1 */
    const Table *table; /* once it is ready */
    bool failed;
    Fault fault;
} TableSlot;

typedef struct {
    const char *names[2];    /* the people's, in order; either may be NULL */
    const Transcript *saved; /* a game to go on with, or NULL */
    int64_t pause_ms;        /* before the computer's move, so that the eye can follow */
    uint64_t seed;
} LocalOptions;

/* The slot is borrowed. */
Source *local_open(View *view, const Setup *setup, const LocalOptions *options, TableSlot *slot);
