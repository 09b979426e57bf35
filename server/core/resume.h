/* What a returning player is sent after `welcome`: the results that it missed, and its rooms. */
#pragma once

#include "server/core/state.h"

enum { NO_CURSOR = -1 };

/* The cursor after which the session's results begin. `since` is its own, or NO_CURSOR. */
int64_t resume_cursor(const Session *session, int64_t since);
void resume(Session *session, int64_t since);
