/* Finished games, from a file or from a server. These block, so call them before app_run. */
#pragma once

#include "client/link/ask.h"
#include "common/rules/transcript.h"

/* "-" is standard input. */
bool records_load(const char *path, Transcript *record, Fault *fault);
bool records_fetch(const LinkConfig *config, int64_t match, Transcript *record, Fault *fault);

/* Looks on as `config->name` if its token is at hand, since a player's private games are shown to
 * nobody else; otherwise as the latest player here, or as a stranger. */
Ask *records_connect(const LinkConfig *config, Fault *fault);
