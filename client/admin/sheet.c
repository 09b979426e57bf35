#include "client/admin/sheet.h"

#include <limits.h>
#include <time.h>
#include <wchar.h>

#include "client/roster/csv.h"
#include "common/base/text.h"

enum { MAX_COLUMNS = 24, GAP = 2 };

void sheet_add_time(Buf *out, int64_t wall_ms) {
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    char text[40] = "";
    if (gmtime_r(&seconds, &parts)) strftime(text, sizeof text, "%FT%T", &parts);
    buf_printf(out, "%s.%03dZ", text, (int)(wall_ms % 1000));
}

int sheet_add_clipped(Buf *out, const char *text, int width) {
    int used = 0;
    while (*text && *text != '\n') {
        const char *start = text;
        int cells = wcwidth(text_next(&text));
        if (cells < 0) cells = 1; /* the locale does not know the character */
        if (cells > width - used) break;
        used += cells;
        buf_add(out, start, (size_t)(text - start));
    }
    return used;
}

/* Replaces the cell's text, and returns whether it is a number. */
static bool read_cell(Buf *cell, const Column *column, const Reply *rows, size_t row) {
    buf_truncate(cell, 0);
    if (!column->path) {
        buf_add_int(cell, (int64_t)row + 1);
        return true;
    }
    const Reply *value = reply_at(reply_item(rows, row), column->path);
    if (value && column->style == CELL_PERCENT)
        buf_printf(cell, "%.1f%%", 100 * reply_real(value, ""));
    else if (value && column->style == CELL_TIME)
        sheet_add_time(cell, reply_count(value, ""));
    else
        reply_add_plain(cell, value);
    return reply_is_number(value) && column->style != CELL_TIME;
}

static int width_of(const char *text) {
    Buf scrap = {0};
    int width = sheet_add_clipped(&scrap, text, INT_MAX);
    buf_free(&scrap);
    return width;
}

typedef struct {
    int width; /* 0 if the column is left out */
    bool right;
} Shape;

static Shape measure(const Column *column, const Reply *rows) {
    Shape shape = {width_of(column->heading)};
    Buf cell = {0};
    bool shown = !column->optional;
    for (size_t row = 0; row < reply_size(rows); row++) {
        shape.right |= read_cell(&cell, column, rows, row);
        const char *text = buf_text(&cell);
        shown |= *text && strcmp(text, "0") != 0 && strcmp(text, "no") != 0;
        if (width_of(text) > shape.width) shape.width = width_of(text);
    }
    buf_free(&cell);
    return shown ? shape : (Shape){0};
}

static void add_padded(Buf *out, const char *text, Shape shape) {
    int pad = shape.width - width_of(text), before = shape.right ? pad : 0;
    if (shape.width) buf_printf(out, "%*s%s%*s", before, "", text, pad - before + GAP, "");
}

static void end_line(Buf *out) {
    while (out->size && out->data[out->size - 1] == ' ') buf_truncate(out, out->size - 1);
    buf_add_char(out, '\n');
}

void sheet_add_table(Buf *out, const Column *columns, const Reply *rows) {
    Shape shapes[MAX_COLUMNS];
    int count = 0;
    for (; columns[count].heading; count++) {
        CHECK(count < MAX_COLUMNS);
        shapes[count] = measure(&columns[count], rows);
        add_padded(out, columns[count].heading, shapes[count]);
    }
    end_line(out);
    Buf cell = {0};
    for (size_t row = 0; row < reply_size(rows); row++) {
        for (int i = 0; i < count; i++) {
            read_cell(&cell, &columns[i], rows, row);
            add_padded(out, buf_text(&cell), shapes[i]);
        }
        end_line(out);
    }
    buf_free(&cell);
}

void sheet_add_csv_heading(Buf *out, const Column *columns) {
    for (; columns->heading; columns++)
        buf_printf(out, "%s%c", columns->heading, columns[1].heading ? ',' : '\n');
}

void sheet_add_csv_rows(Buf *out, const Column *columns, const Reply *rows) {
    Buf cell = {0};
    for (size_t row = 0; row < reply_size(rows); row++)
        for (const Column *column = columns; column->heading; column++) {
            if (read_cell(&cell, column, rows, row))
                buf_add_text(out, buf_text(&cell));
            else
                csv_add_text(out, buf_text(&cell));
            buf_add_char(out, column[1].heading ? ',' : '\n');
        }
    buf_free(&cell);
}
