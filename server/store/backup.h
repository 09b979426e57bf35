/* A copy of the live database, read through a connection of its own so that games go on. */
#pragma once

#include <limits.h>
#include <stdint.h>

#include "common/base/fault.h"

/* Copies the database at `from` into the folder `backups` beside it, and gives the copy's path. The
 * copy gets that name only when it is whole. */
bool backup_write(const char *from, int64_t wall_ms, char path[PATH_MAX], Fault *fault);
