/* Where a server is, read from what a person typed or pasted. */
#pragma once

#include "common/net/address.h"
#include "proto/limits.h"

enum { ADDRESS_TEXT_SIZE = sizeof(Address) + 16 };

typedef struct {
    Address at; /* its host is in lower case */
    bool tls;
    char room[CODE_SIZE]; /* from a link's ?room=CODE, or "" */
} ServerAddress;

/* Takes host, host:port, a bare IPv6 address, [v6]:port, any of them after tls:// or tcp://, and
 * http(s) links. NULL is this machine. */
bool server_address_parse(const char *text, ServerAddress *address, Fault *fault);

/* Whether the host is a usual name of this machine's loopback. */
bool server_address_is_local(const ServerAddress *address);

/* Writes the shortest SERVER argument that means the same, without the room. */
void server_address_format(const ServerAddress *address, char text[ADDRESS_TEXT_SIZE]);
