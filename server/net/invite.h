/* Where a friend can reach this server. Results are appended to the caller's Buf. */
#pragma once

#include "server/net/config.h"

/* `bound` is the address that the server listens on. `host` is the request's Host header, or NULL
 * outside a request. Appends the page's link, and returns whether it can work on another machine.
 */
bool invite_link(Buf *out, const ServerConfig *config, const Address *bound, const char *host,
                 bool secure);

/* Appends the HOST:PORT for `tictactwo play`. */
void invite_server(Buf *out, const ServerConfig *config, const Address *bound);

/* Appends {"url":…,"reachable":…,"qr":[rows of "0" and "1"]}. */
void invite_write_json(Buf *out, const char *url, bool reachable);
