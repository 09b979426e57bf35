/* The plain display: lines out and lines in, for any terminal, a pipe or a file. */
#pragma once

#include "client/term/app.h"

Display *plain_open(App *app);
