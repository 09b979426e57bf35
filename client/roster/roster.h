/* Reads a list of names from a file as people really save it: a table with a `name` column, or a
 * bare list. What could be read in two ways is refused. The holder calls roster_free. */
#pragma once

#include "common/base/fault.h"
#include "proto/limits.h"

enum { ROSTER_FILE_BYTES = 4 * 1024 * 1024 };

typedef struct {
    char name[NAME_SIZE];
    int line;
} RosterEntry;

typedef struct {
    RosterEntry *entries;
    int count;
} Roster;

/* On failure the roster is empty, and the fault has the line and the cause. */
bool roster_read(const char *bytes, size_t size, Roster *roster, Fault *fault);
void roster_free(Roster *roster);
