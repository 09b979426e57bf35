#include "client/roster/csv.h"

#include "common/base/text.h"

static bool ends_cell(const CsvReader *reader) {
    return *reader->text == '\n' || strchr(reader->separators, *reader->text); /* or its NUL */
}

static void read_quoted(CsvReader *reader, Buf *cell) {
    for (reader->text++; *reader->text; reader->text++) {
        if (*reader->text == '"' && *++reader->text != '"') return;
        reader->next_line += *reader->text == '\n';
        buf_add_char(cell, *reader->text);
    }
    reader->open_quote = true;
}

static void read_cell(CsvReader *reader, Buf *cell) {
    buf_truncate(cell, 0);
    buf_add_text(cell, "");
    while (!ends_cell(reader) && text_is_blank(*reader->text)) reader->text++;
    if (*reader->text == '"') read_quoted(reader, cell);
    while (!ends_cell(reader)) buf_add_char(cell, *reader->text++);
}

bool csv_next_row(CsvReader *reader) {
    Buf cell = {0};
    reader->width = 0;
    while (*reader->text && !reader->width) {
        buf_truncate(&reader->cells, 0);
        reader->line = reader->next_line;
        for (int column = 1;; column++) {
            read_cell(reader, &cell);
            const char *text = text_trim(cell.data);
            buf_add(&reader->cells, text, strlen(text) + 1);
            if (*text) reader->width = column;
            if (!*reader->text || *reader->text++ == '\n') break;
        }
        reader->next_line++;
    }
    buf_free(&cell);
    return reader->width;
}

const char *csv_cell(const CsvReader *reader, int column) {
    if (column >= reader->width) return "";
    const char *cell = reader->cells.data;
    while (column--) cell = csv_next_cell(cell);
    return cell;
}

void csv_reader_free(CsvReader *reader) { buf_free(&reader->cells); }

/* Where lists are split at semicolons, a spreadsheet starts a new cell after each. */
static bool starts_cell(const char *text, const char *at) { return at == text || at[-1] == ';'; }

/* Apostrophes are looked past, so that a name's own gets a second and survives the way back. */
static bool looks_like_formula(const char *text) {
    text += strspn(text, " '\"");
    return *text && strchr("=+-@\t\r", *text);
}

void csv_add_text(Buf *out, const char *text) {
    bool quoted = strpbrk(text, ",;\"\t\r\n");
    if (quoted) buf_add_char(out, '"');
    for (const char *at = text; *at; at++) {
        if (starts_cell(text, at) && looks_like_formula(at)) buf_add_char(out, '\'');
        if (*at == '"') buf_add_char(out, '"');
        buf_add_char(out, *at);
    }
    if (quoted) buf_add_char(out, '"');
}

void csv_add_unguarded(Buf *out, const char *cell) {
    for (const char *at = cell; *at; at++)
        if (*at != '\'' || !starts_cell(cell, at) || !looks_like_formula(at))
            buf_add_char(out, *at);
}
