/* The listening sockets: one for each address of the host, all on one port. The holder zeroes the
 * struct, and keeps it until the loop has run out after listener_close. */
#pragma once

#include <uv.h>

#include "common/net/address.h"

typedef struct {
    uv_tcp_t sockets[8];
    size_t count;
    Address bound; /* the first address, with the real port */
} Listener;

/* Each socket's `data` is `context`. Call listener_close after a failure too. */
bool listener_open(Listener *listener, uv_loop_t *loop, const Address *address,
                   uv_connection_cb on_connection, void *context, Fault *fault);
void listener_close(Listener *listener);
