/* A person's dealings with a server: entering a room, acting in it, and picking up the thread after
 * a lost connection or a restart. The holder passes it messages and sends what it asks. */
#pragma once

#include "client/model/source.h"

typedef struct {
    void *owner;
    void (*send)(void *owner, const Buf *lines); /* may drop them while the link is down */
} RemoteOutput;

/* `server` is the address as people type it, and is borrowed. */
Source *remote_open(View *view, const char *server, const Setup *setup, RemoteOutput output);

/* The rest take only what remote_open returned. */
void remote_take(Source *source, const Push *push);
void remote_lose_link(Source *source, const char *cause);

/* Goes to another room or the lobby. A game in play is not given up: its seat is kept. */
void remote_enter(Source *source, const Setup *setup);
void remote_leave(Source *source);
