/* Network addresses as people write them. */
#pragma once

#include <netinet/in.h>

#include "common/base/buf.h"
#include "common/base/fault.h"

typedef struct {
    char host[256]; /* a name or a number, without brackets; may be empty */
    int port;
} Address;

/* Reads `host`, `host:port`, `:port`, `[v6]`, `[v6]:port` or a bare IPv6 number. */
bool address_parse(const char *text, int default_port, Address *address, Fault *fault);

typedef struct {
    char scheme[8];  /* tcp, tls, http, https, ws or wss; "" if the text had none */
    bool secure;     /* the scheme means TLS */
    Address address; /* its host may be empty; its port is the scheme's if the text had none */
    bool has_port;
    const char *rest; /* the path, query and fragment: the end of the text that was read */
} Url;

/* Reads an address, with or without `scheme://` before it and a path after it. `default_port` is
 * for the schemes that have no port of their own. */
bool url_parse(const char *text, int default_port, Url *url, Fault *fault);

/* Appends `host:port` or `[v6]:port`. */
void address_write(Buf *out, const Address *address);

/* An IPv4 peer of a dual-stack socket comes out as plain IPv4. */
Address address_of_socket(const struct sockaddr *socket);

bool address_is_number(const char *host);
/* True for `localhost`, 127.x.x.x and ::1. */
bool address_is_loopback(const char *host);
