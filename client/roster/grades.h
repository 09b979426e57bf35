/* Writes grades for upload to where a class list came from. It needs no server. */
#pragma once

#include "client/roster/roster.h"

/* Appends CSV: the list's own columns that say who a student is, and then one headed `title`.
 * `grades` has a number for each entry, or NAN to leave the cell empty. */
void grades_write(Buf *out, const Roster *roster, const char *title, const double *grades);
