/* Connects to whichever of a host's addresses answers first, starting them a moment apart. A dial
 * frees itself once it has answered or been cancelled. */
#pragma once

#include <uv.h>

#include "common/net/address.h"

typedef struct Dial Dial;

/* Gets a connected socket to keep, or a negative libuv error. Never called from dial_start. */
typedef void DialDone(void *context, int socket);

Dial *dial_start(uv_loop_t *loop, const Address *address, DialDone *done, void *context);
/* Only before the answer, which then never comes. */
void dial_cancel(Dial *dial);
