/* Where a server is, read from what a person typed or pasted. */
#pragma once

#include "common/base/fault.h"
#include "proto/limits.h"

enum { HOST_SIZE = 256, ADDRESS_TEXT_SIZE = HOST_SIZE + 16 };

typedef struct {
    char host[HOST_SIZE]; /* in lower case, with no brackets */
    int port;
    bool tls;
    char room[CODE_SIZE]; /* from a link's ?room=CODE, or "" */
} ServerAddress;

/* Takes host, host:port, a bare IPv6 address, [v6]:port, any of them after tls:// or tcp://, and
 * http(s) links. NULL is this machine. */
bool address_parse(const char *text, ServerAddress *address, Fault *fault);

/* Writes the shortest SERVER argument that means the same, without the room. */
void address_format(const ServerAddress *address, char text[ADDRESS_TEXT_SIZE]);
