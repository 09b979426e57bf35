/* Finished games, from a file or from a server. These block, so call them before app_run. */
#pragma once

#include "client/link/ask.h"
#include "common/rules/transcript.h"

/* "-" is standard input. */
bool records_load(const char *path, Transcript *record, Fault *fault);
bool records_fetch(const LinkConfig *config, int64_t match, Transcript *record, Fault *fault);

/* Looks on as `config->name`, or with none as the latest player here, if the token is at hand: a
 * player's private games are shown to nobody else. Otherwise it connects as a stranger.
 * *own tells which. */
Ask *records_connect(const LinkConfig *config, bool *own, Fault *fault);
