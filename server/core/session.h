/* A client's connection, as the core sees it: who it is and what waits to be sent to it. */
#pragma once

#include "server/core/world.h"

struct Session {
    Core *core;
    void *owner;
    Player *player; /* NULL before hello, and once closing */
    Buf out;
    size_t echo_size; /* of `out`, when that held nothing but the pushes of its own move */
    Buf reply_id;     /* of the request being answered, as JSON */
    ListLink link, speaking_link;
    Job *job; /* that its reply waits for */
    ErrorCode closed;
    int errors_in_a_row;

    /* An onlooker is a guest who cannot play, and reads as the account that its hello proved. */
    bool is_onlooker;
    Sitter reads_as; /* it owns the name; {0} for none */

    List watches;
    Buf names; /* Names that the host has sent ahead */
    Timer hello_timer;
    bool is_admin, wants_table_news;
    int token_guesses;
    Allowance code_guesses;
    uint64_t missed_code; /* the hash of the last code that named no room */
    AddressGroup *group;
    char *last_error; /* "code: message", for the host */
    int64_t connected_at, last_error_at;
    char token[TOKEN_SIZE]; /* as given or issued in hello */
    char address[];
};

/* The buffer in which to write a push. */
Buf *session_output(Session *session);
/* Accepts NULL, for a player who is away. */
void session_push(Session *session, const Buf *message);

/* A direct reply: write its fields between the two calls. */
Buf *session_reply(Session *session, const char *type);
void session_reply_end(Session *session);
void session_reply_ok(Session *session);

/* Sends an error, and closes the session if the code says so. A handler uses request_refuse. */
void session_fail(Session *session, ErrorCode error, const char *message);
/* Closes a session from outside its own request, with a code that closes. */
void session_evict(Session *session, ErrorCode error, const char *message);

void session_free(Session *session);
