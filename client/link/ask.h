/* Blocking requests, for commands that ask a server something and end. An Ask has a loop of its
 * own, and fails when its connection does, since a request may not be safe to repeat. */
#pragma once

#include "client/link/link.h"

typedef struct Ask Ask;

/* Connects and waits for `welcome`; NULL on failure. */
Ask *ask_open(const LinkConfig *config, Fault *fault);

/* Sends one message, as proto/writer.h makes it and without an id, and waits for its reply. Pushes
 * that come before the reply are dropped. An `error` reply is a failure with its message as the
 * fault, and reply->error.code tells which. Call push_free whatever the result. */
bool ask_request(Ask *ask, const Buf *request, Push *reply, Fault *fault);

/* The same for a reply that must be of one type. It ends the message, and frees it. */
bool ask_for(Ask *ask, Buf *request, PushType type, Push *reply, Fault *fault);

/* Accepts NULL. */
void ask_close(Ask *ask);
