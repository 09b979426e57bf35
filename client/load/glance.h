/* Picks the little that a load test needs out of a server's line. Decoding all of it would cost
 * more than the server spends on a move. It relies on compact JSON, and on names and room codes
 * that need no escapes. */
#pragma once

#include "proto/framer.h"

typedef enum {
    GLANCE_OTHER,
    GLANCE_FAULT, /* an error or a refused move */
    GLANCE_JOINED,
    GLANCE_YOUR_TURN,
    GLANCE_OVER,
} GlanceKind;

typedef struct {
    GlanceKind kind;
    int64_t room; /* for the last three kinds: the number after the dash in its code, or -1 */
    int64_t ply;  /* for a turn; or -1 */
} Glance;

Glance glance_at(Span line);
