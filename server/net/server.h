/* The running server: it puts sockets, time, threads and signals around the core, and holds the
 * gate that lets no message out before its changes are committed. */
#pragma once

#include "server/core/core.h"
#include "server/net/config.h"

typedef struct Server Server;

/* Loads the certificate and starts to listen. Borrows the config. NULL on failure. */
Server *server_open(const ServerConfig *config, Fault *fault);
/* Brings back the games in `storage`. Borrows the arguments until server_close. */
bool server_restore(Server *server, Storage *storage, const char *admin_token, Fault *fault);
const Address *server_address(const Server *server);
/* Serves until SIGINT or SIGTERM, or fails because a commit did. */
bool server_run(Server *server, Fault *fault);
/* Accepts NULL. */
void server_close(Server *server);
