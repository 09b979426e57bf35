/* Lists from a server's reply, laid out as a table for people or as CSV. Results are appended to
 * the caller's Buf. */
#pragma once

#include "proto/reply.h"

typedef enum { CELL_PLAIN, CELL_PERCENT, CELL_TIME } CellStyle;

/* A list of columns ends with {0}. */
typedef struct {
    const char *heading;
    const char *path; /* within a row; NULL numbers the rows */
    CellStyle style;
    bool optional; /* a table leaves it out if it has only blanks, zeros and "no" */
} Column;

void sheet_add_table(Buf *out, const Column *columns, const Reply *rows);
void sheet_add_csv_heading(Buf *out, const Column *columns);
void sheet_add_csv_rows(Buf *out, const Column *columns, const Reply *rows);

/* In UTC, to the millisecond. */
void sheet_add_time(Buf *out, int64_t wall_ms);

/* Appends as much of one line of text as fits `width` cells of a terminal. Returns the cells used.
 */
int sheet_add_clipped(Buf *out, const char *text, int width);
