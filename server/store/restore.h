/* Makes a data folder of a backup. */
#pragma once

#include "common/base/buf.h"
#include "common/base/fault.h"

/* The folder must have no database. The backup is converted and checked aside, and the database
 * gets its name last, so a failure leaves none. Appends what it holds to `report`, as lines. */
bool restore_backup(const char *backup, const char *folder, Buf *report, Fault *fault);
