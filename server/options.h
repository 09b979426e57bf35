/* The server's options, each of which can also come from the environment. */
#pragma once

#include "common/base/options.h"
#include "server/net/config.h"

/* Ends the program on --help, --version and wrong usage. The config borrows from argv and the
 * environment. Its `data` is NULL unless one was named. */
ServerConfig server_options_read(int argc, char **argv);
