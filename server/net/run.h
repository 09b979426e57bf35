/* The server's life: it puts sockets, time, threads and signals around the core, repeats the pass,
 * and opens the core afresh when a commit fails. */
#pragma once

#include "server/net/server.h"

/* Starts to listen. Borrows the config. NULL on failure. */
Server *server_open(const ServerConfig *config, Fault *fault);
/* Takes up its keys, and brings back the games in `storage`. Borrows the arguments until
 * server_close. */
bool server_restore(Server *server, Storage *storage, Key *key, const char *admin_token,
                    Fault *fault);
/* Serves until SIGINT or SIGTERM. Fails if, after a failed commit, the storage cannot be read. */
bool server_run(Server *server, Fault *fault);
/* Accepts NULL. */
void server_close(Server *server);
