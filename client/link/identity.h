/* Names and tokens saved between runs: a file for each player, with mode 0600, under the user's
 * state folder. They are in identities/KEY, for the server with that key. Those that came over
 * plain TCP, or from release 1.0.0, are in identities/HOST_PORT until a server with a key knows
 * them.
 *
 * A file is found by what it holds, never by what it is called. Its lines are the name, the token,
 * "person" or "bot", the state ("open", "closed", or "taken" once the name has gone to somebody
 * else), what the person's devices are called, and all of the name's tokens, with a '?' before a
 * guest's.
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
    char text[TOKEN_SIZE];
    bool guest; /* as the server last said */
} Token;

/* A server that does not know a token gives a new one, but may get its data back. So a name keeps
 * its earlier tokens, the latest first. When there is no room, a guest's makes way. */
typedef struct {
    char name[NAME_SIZE]; /* "" while unknown, and so is the first token */
    Token tokens[1 + LIMIT_OTHER_TOKENS];
    bool bot;
} SavedName;

typedef struct {
    SavedName saved;
    char device[IDENTITY_DEVICE_SIZE];
    bool busy; /* the name asked for is saved, but another bot is using it */

    IdentityUse use;
    ServerAddress server;
    int file;      /* or -1 */
    bool unproved; /* the file is the address's, though the server has a key */
} Identity;

/* Takes up the saved identity of that name, or else one whose own name was taken. With a NULL name
 * it takes a person's that is not in use: one whose client was killed if there is any, or else the
 * latest. Having none is no fault. `server->key` is the key that the server has proved, or "" over
 * plain TCP. Call identity_release afterwards. */
void identity_take(Identity *identity, IdentityUse use, const ServerAddress *server,
                   const char *name);

/* Holds this name and token from now on, and saves them. `given` is NULL, or a token that the user
 * gave for the name, which is kept too. An onlooker keeps what it had. */
bool identity_save(Identity *identity, const char *name, const Token *token, const char *given,
                   Fault *fault);

/* Notes that somebody else has the name now, so that the next new name inherits the token. */
void identity_lose_name(Identity *identity);

void identity_release(Identity *identity);

/* Visits every saved name, in the order of the servers. `server` is a KEY or a HOST_PORT. */
typedef void IdentityVisit(void *owner, const char *server, const SavedName *saved);
void identity_each(IdentityVisit *visit, void *owner);

/* Whether the token is saved for a server with another key, and not for the one with this. */
bool identity_is_elsewhere(const char *token, const Fingerprint *key);
