/* Names and tokens saved between runs: a file for each name on each server, with mode 0600, under
 * the user's state folder. A file is locked while a client uses it, so two clients of one user get
 * different identities, and one that was killed gets its own back. */
#pragma once

#include "client/link/address.h"

typedef enum {
    IDENTITY_NONE,     /* nothing is read or saved */
    IDENTITY_PERSON,   /* may be taken up again by a client that gives no name */
    IDENTITY_BOT,      /* only ever played under by name */
    IDENTITY_ONLOOKER, /* only read, so one that is in use will do, and its client plays on */
} IdentityUse;

typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE]; /* "" while unknown */
    bool busy; /* the name asked for is saved, but another client is using it */

    IdentityUse use;
    ServerAddress server;
    int file; /* locked, or -1 */
} Identity;

/* Takes up the saved identity of that name. With a NULL name it takes a person's that is not in
 * use: one whose client was killed if there is any, or else the latest. Having none is no fault.
 * Call identity_release afterwards. */
void identity_take(Identity *identity, IdentityUse use, const ServerAddress *server,
                   const char *name);

/* Holds this name and token from now on, and saves them. An onlooker keeps what it had. */
bool identity_save(Identity *identity, const char *name, const char *token, Fault *fault);

void identity_release(Identity *identity);
