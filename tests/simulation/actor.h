/* A simulated client. It plays at random, keeps to the protocol, sends things again whenever the
 * protocol says that is safe, and reports all that it hears to the ledger, which it borrows. */
#pragma once

#include "common/base/rng.h"
#include "tests/simulation/ledger.h"

typedef struct {
    Entry *entry; /* NULL unless the request is a move */
    int ply;
} Sent;

typedef struct {
    Ledger *ledger;
    Rng *rng;
    char name[NAME_SIZE], token[TOKEN_SIZE];
    int64_t cursor;
    bool roams; /* comes back on either of two devices, and takes its seats over */
    bool registered;
    bool is_member;    /* of the class, who marks versions of its bot */
    bool winding_down; /* starts no more games */
    bool omits_ply;    /* a planted bug */
    bool omits_cursor; /* another */
    Sent latest_move;

    /* The present connection */
    int connection; /* counts from 1 */
    bool welcomed;
    bool stuck; /* it was refused a name, and should try a new connection */
    Buf output; /* for the network to take */
    Buf sent;   /* a Sent for each id */
    size_t answered;
} Actor;

/* Starts a new connection with `hello`. */
void actor_connect(Actor *actor);
void actor_hear(Actor *actor, Span line);
/* Does something unprompted: seeks, creates, joins, watches, registers or resends. */
void actor_act(Actor *actor);
size_t actor_unanswered(const Actor *actor);
void actor_free(Actor *actor);
