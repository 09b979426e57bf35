/* Answers questions about tournaments: the list, the standings and the games. */
#pragma once

#include "server/host/director.h"

/* The tournament that the request names, or else the newest. NULL if the request is refused. */
Event *results_lookup(Session *session, Request *request);

void results_reply_standings(Session *session, const Event *event);
