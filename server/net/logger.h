/* The log's lines: each has the time and its level, and is queued for standard error. */
#pragma once

#include "common/base/log.h"
#include "common/net/output.h"

/* For the loop's thread only. The holder of `errors` flushes it. */
Log logger_log(Output *errors, LogLevel least);

bool logger_find_level(const char *name, LogLevel *level);
