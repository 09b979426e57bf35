#include "client/roster/roster.h"

#include <stdlib.h>
#include <strings.h>

#include "client/roster/csv.h"
#include "client/roster/encoding.h"
#include "common/base/map.h"
#include "common/base/text.h"
#include "proto/names.h"

#define ANY_SEPARATOR ",;\t"
#define ADD_HEADER "put a header row with 'name' above the names"

/* Where the names are. */
typedef struct {
    const char *separators;
    int header_line; /* 0 for a bare list */
    int column, width;
} Layout;

static bool is_header(const char *cell) { return text_same(cell, "name"); }

/* The first column from `from` on that is headed `name`, or -1. */
static int find_name_column(const CsvReader *row, int from) {
    const char *cell = row->cells.data;
    for (int column = 0; column < row->width; column++, cell = csv_next_cell(cell))
        if (column >= from && is_header(cell)) return column;
    return -1;
}

static Layout find_header(const char *text, const char *separators) {
    CsvReader row = {text, separators, 1};
    Layout layout = {separators, .width = 1};
    while (!layout.header_line && csv_next_row(&row)) {
        int column = find_name_column(&row, 0);
        if (column >= 0) layout = (Layout){separators, row.line, column, row.width};
    }
    csv_reader_free(&row);
    return layout;
}

/* The separator is the one that reveals a header. A header of one cell shows under all of them
 * and settles nothing, so then, as in a bare list, any of them ends a cell. */
static bool find_layout(const char *text, Layout *layout, Fault *fault) {
    static const char *const separators[] = {",", ";", "\t"};
    Layout best = {0};
    int ties = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        Layout found = find_header(text, separators[i]);
        if (found.width < 2) continue;
        ties = best.header_line == found.header_line ? ties + 1 : 0;
        if (!best.header_line || found.header_line < best.header_line) best = found;
    }
    *layout = best.header_line ? best : find_header(text, ANY_SEPARATOR);
    return !ties ||
           FAIL(fault, "line %d: the header mixes commas, semicolons or tabs; use one kind",
                best.header_line);
}

static bool add_name(Roster *roster, Map *seen, const char *name, int line, Fault *fault) {
    const char *cause = names_player_fault(name);
    if (cause) return FAIL(fault, "line %d: '%.80s' cannot be a name. %s", line, name, cause);
    const RosterEntry *earlier = map_get(seen, name);
    if (earlier)
        return FAIL(fault, "line %d: '%s' is a duplicate of '%s' on line %d", line, name,
                    earlier->name, earlier->line);
    if (roster->count == LIMIT_ROSTER_NAMES)
        return FAIL(fault, "line %d: a roster holds at most %d names", line, LIMIT_ROSTER_NAMES);
    RosterEntry *entry = &roster->entries[roster->count++];
    text_copy(entry->name, sizeof entry->name, name);
    entry->line = line;
    map_add(seen, entry->name, entry);
    return true;
}

static bool check_row(const CsvReader *row, const Layout *layout, Fault *fault) {
    const char *name = csv_cell(row, layout->column);
    if (row->open_quote) return FAIL(fault, "line %d: a quote is never closed", row->line);
    if (row->line == layout->header_line)
        return find_name_column(row, layout->column + 1) < 0 ||
               FAIL(fault, "line %d: two columns are headed 'name'; rename one", row->line);
    if (row->line < layout->header_line) return true;
    if (!layout->header_line && (row->width > 1 || !*name))
        return FAIL(fault,
                    "line %d has several columns and none is headed 'name': " ADD_HEADER
                    ", or quotes around a name with a comma",
                    row->line);
    if (row->width > layout->width)
        return FAIL(fault,
                    "line %d has more cells than the header on line %d: give each column a "
                    "header, or put quotes around a name with a comma",
                    row->line, layout->header_line);
    if (is_header(name))
        return FAIL(fault, "line %d: a second 'name' header, after line %d; keep one", row->line,
                    layout->header_line);
    return *name || FAIL(fault, "line %d has no name; fill it in or delete the row", row->line);
}

static bool read_names(const char *text, const Layout *layout, Roster *roster, Fault *fault) {
    CsvReader row = {text, layout->separators, 1};
    Map seen = {0};
    bool good = true;
    while (good && csv_next_row(&row)) {
        good = check_row(&row, layout, fault);
        if (!good || row.line <= layout->header_line) continue;
        Buf name = {0};
        csv_add_unguarded(&name, csv_cell(&row, layout->column));
        good = add_name(roster, &seen, buf_text(&name), row.line, fault);
        buf_free(&name);
    }
    map_free(&seen);
    csv_reader_free(&row);
    return good && (roster->count || FAIL(fault, "there are no names in it"));
}

static int count_words(const char *text) {
    int words = 1;
    for (; *text; text++) words += *text == ' ';
    return words;
}

/* A bare list has nothing to tell a title from a name, but for its looks: a usual heading, or a
 * line set apart at the top that is wordier than every name. */
static bool starts_with_title(const Roster *roster) {
    static const char *const headings[] = {"names",     "student",  "students", "student name",
                                           "full name", "username", "players",  "roster"};
    const RosterEntry *first = roster->entries;
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (text_same(first->name, headings[i])) return true;
    if (first->name[0] == '#' || first->name[strlen(first->name) - 1] == ':') return true;
    int below = 1;
    while (below < roster->count && first[below].line == first->line + below) below++;
    if (below > 3 || below == roster->count) return false;
    for (; below < roster->count; below++)
        if (count_words(first[below].name) >= count_words(first->name)) return false;
    return true;
}

/* Blanks the lines that belong to the file's wrapping: Excel's "sep=;" above the first row, and the
 * fences of a list pasted from Markdown. The other lines keep their numbers. */
static void blank_wrapping(char *text) {
    bool at_top = true;
    for (char *line = text; *(line += strspn(line, " \n"));) {
        size_t size = strcspn(line, "\n");
        const char *start = line + (*line == '"');
        bool names_separator = at_top && !strncasecmp(start, "sep=", 4) && start[4] &&
                               strchr(ANY_SEPARATOR "|", start[4]);
        bool is_fence = !strncmp(line, "```", 3) && strcspn(line, ANY_SEPARATOR "\n") == size;
        if (names_separator || is_fence)
            memset(line, ' ', size);
        else
            at_top = false;
        line += size;
    }
}

bool roster_read(const char *bytes, size_t size, Roster *roster, Fault *fault) {
    *roster = (Roster){mem_alloc(LIMIT_ROSTER_NAMES * sizeof *roster->entries)};
    Buf text = {0};
    Layout layout = {0};
    bool good = encoding_decode(bytes, size, &text, fault);
    if (text.size) blank_wrapping(text.data);
    good = good && find_layout(buf_text(&text), &layout, fault) &&
           read_names(buf_text(&text), &layout, roster, fault);
    if (good && !layout.header_line && starts_with_title(roster))
        good = FAIL(fault, "line %d: '%s' may be a title or a name: " ADD_HEADER,
                    roster->entries->line, roster->entries->name);
    buf_free(&text);
    if (!good) roster_free(roster);
    return good;
}

void roster_free(Roster *roster) {
    free(roster->entries);
    *roster = (Roster){0};
}
