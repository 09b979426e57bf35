/* The server's flags, each of which can also come from the environment. */
#pragma once

#include "server/net/config.h"

typedef enum { OPTIONS_RUN, OPTIONS_HELP, OPTIONS_VERSION, OPTIONS_WRONG } OptionsVerdict;

/* The config borrows from argv and the environment. Its `data` is NULL unless one was named. */
OptionsVerdict options_read(int argc, char **argv, ServerConfig *config, Fault *fault);

void options_print_help(void);
