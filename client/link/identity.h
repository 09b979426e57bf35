/* Names and tokens saved between runs: a file for each player on each server, with mode 0600, under
 * the user's state folder. A file is found by what it holds, never by what it is called. Its lines
 * are the name, the token, "person" or "bot", the state ("open", "closed", or "taken" once the name
 * has gone to somebody else), and what the person's devices are called.
 *
 * Each running client locks one byte of its file, and that byte is its device: 0 for the bot, and
 * one of those after it for a person. So clients of one player do not replace each other, and one
 * that was killed comes back as the same device. */
#pragma once

#include "client/link/address.h"

typedef enum {
    IDENTITY_NONE,     /* nothing is read or saved */
    IDENTITY_PERSON,   /* has a device of its own, and may be taken up again with no name */
    IDENTITY_BOT,      /* the default device, only ever played under by name */
    IDENTITY_ONLOOKER, /* only read, so one that is in use will do, and its client plays on */
} IdentityUse;

enum { IDENTITY_DEVICE_SIZE = 24 };

typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE]; /* "" while unknown */
    char device[IDENTITY_DEVICE_SIZE];
    bool busy; /* the name asked for is saved, but another bot is using it */

    IdentityUse use;
    ServerAddress server;
    int file; /* or -1 */
} Identity;

/* Takes up the saved identity of that name, or else one whose own name was taken. With a NULL name
 * it takes a person's that is not in use: one whose client was killed if there is any, or else the
 * latest. Having none is no fault. Call identity_release afterwards. */
void identity_take(Identity *identity, IdentityUse use, const ServerAddress *server,
                   const char *name);

/* Holds this name and token from now on, and saves them. An onlooker keeps what it had. */
bool identity_save(Identity *identity, const char *name, const char *token, Fault *fault);

/* Notes that somebody else has the name now, so that the next new name inherits the token. */
void identity_lose_name(Identity *identity);

void identity_release(Identity *identity);
