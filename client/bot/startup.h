/* Why a command does not start, where the system's own words would mislead. */
#pragma once

#include "common/base/fault.h"

/* Looks at the file that `name` stands for, as a path or on PATH. Returns whether it found a cause,
 * which it words with no full stop. */
bool startup_explain(const char *name, Fault *cause);
/* The same for the program that a line for the shell begins with. */
bool startup_explain_line(const char *line, Fault *cause);
