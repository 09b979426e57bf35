/* Blocking requests, for commands that ask a server something and end. An Ask has a loop of its
 * own, and fails when its connection does, since a request may not be safe to repeat. */
#pragma once

#include "client/link/link.h"

typedef struct Ask Ask;

/* Connects and waits for `welcome`; NULL on failure. */
Ask *ask_open(const LinkConfig *config, Fault *fault);
const PushWelcome *ask_welcome(const Ask *ask);

/* Sends one message, as proto/writer.h makes it and without an id, and waits for its reply. Pushes
 * that come before the reply are dropped. An `error` reply is a failure with its message as the
 * fault, and reply->error.code tells which. Call push_free whatever the result. */
bool ask_request(Ask *ask, const Buf *request, Push *reply, Fault *fault);

typedef enum { ASK_PUSH, ASK_TIMEOUT, ASK_FAILED } AskWait;

/* Waits for the next push; a negative timeout is none. Call push_free whatever the result. */
AskWait ask_wait(Ask *ask, int64_t timeout_ms, Push *push, Fault *fault);

/* Accepts NULL. */
void ask_close(Ask *ask);

/* ask_open, ask_request and ask_close in one. */
bool ask_once(const LinkConfig *config, const Buf *request, Push *reply, Fault *fault);
