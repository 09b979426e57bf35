/* Blocking requests, for commands that ask a server something and end. An Ask has a loop of its
 * own, and drops pushes. A request fails when its connection does, since it may not be safe to
 * repeat; the next one connects again.
 *
 *     write_int(ask_begin(ask, "record"), "match", 17);
 *     const Json *record = ask_send(ask, &fault);
 */
#pragma once

#include "client/link/link.h"
#include "proto/writer.h"

typedef struct Ask Ask;

/* Connects and waits for `welcome`; NULL on failure. The config's text is borrowed. */
Ask *ask_open(const LinkConfig *config, Fault *fault);

/* The same, to read only, without disturbing a client that plays. It looks on as `config->name` if
 * that name's token is at hand, since a player's private games are shown to nobody else; otherwise
 * as the latest player here, or as a stranger. `config->admin` is used only if the server turns all
 * of those away. */
Ask *ask_look_on(const LinkConfig *config, Fault *fault);

/* The server's `welcome`. */
const Json *ask_welcome(const Ask *ask);
/* As link_name and link_save_fault, as of the latest `welcome`. */
const char *ask_name(const Ask *ask);
const char *ask_save_fault(const Ask *ask);

/* Starts a request, to which the caller may add any field but `id`. */
Buf *ask_begin(Ask *ask, const char *type);

/* Sends the request and waits for its reply, which has no `id` and lasts until the next is sent.
 * NULL if the link failed or the reply is an `error`, whose message is then the fault. The request
 * stays, and may be sent again. */
const Json *ask_send(Ask *ask, Fault *fault);
/* The same for a request that is safe to repeat: it waits out a lost link or a restart for up to
 * ten minutes, and says so once on standard error. */
const Json *ask_send_patiently(Ask *ask, Fault *fault);

/* Sends the request for one page after another, giving each reply's `next` as the field `key`
 * ("after" or "before") of the following one. `take` may add fields to the request, for the pages
 * still to come, and returns whether it wants them. */
typedef bool AskTakePage(void *owner, const Json *page, bool first, bool last);
bool ask_pages(Ask *ask, const char *key, AskTakePage *take, void *owner, Fault *fault);

/* Accepts NULL. */
void ask_close(Ask *ask);
