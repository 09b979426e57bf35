/* CSV, read as leniently as spreadsheets write it, and written so that no text becomes a formula.
 */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

/* Set the first three fields. It borrows the text, which has LF line ends; call csv_reader_free. */
typedef struct {
    const char *text;
    const char *separators; /* each of these characters ends a cell */
    int next_line;          /* 1 at the start */

    /* The row just read */
    int line;
    int width;       /* its cells, up to the last that is not empty */
    bool open_quote; /* a quote was never closed, and took the rest of the text */
    Buf cells;
} CsvReader;

/* Reads the next row that is not empty. */
bool csv_next_row(CsvReader *reader);
/* A cell of that row, counted from 0, without quotes or blanks at its ends; "" past the last. */
const char *csv_cell(const CsvReader *reader, int column);
/* Steps from one of its cells to the next, for as long as `width` lasts. */
static inline const char *csv_next_cell(const char *cell) { return cell + strlen(cell) + 1; }
void csv_reader_free(CsvReader *reader);

/* Appends one cell. An apostrophe goes wherever a spreadsheet might start a formula. */
void csv_add_text(Buf *out, const char *text);
/* Appends a cell's text without those apostrophes. */
void csv_add_unguarded(Buf *out, const char *cell);
