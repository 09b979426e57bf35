#include "common/rules/notation.h"

#include "common/base/text.h"

static const char *skip_blanks(const char *text) {
    while (text_is_blank(*text)) text++;
    return text;
}

bool notation_read_symbols(const char *text, char *symbols, int count) {
    for (int i = 0; i < count; i++) {
        text = skip_blanks(text);
        if (!*text) return false;
        symbols[i] = *text++;
    }
    return !*skip_blanks(text);
}

bool notation_read_position(const char *text, int rows, int columns, char *cells, int count,
                            char *fields, const char *field_names, Fault *fault) {
    text = skip_blanks(text);
    for (int row = 0; row < rows; row++) {
        size_t length = strcspn(text, "/ \t\r\n");
        if (length != (size_t)columns)
            return FAIL(fault, "row %d has %zu cells, not %d", row + 1, length, columns);
        memcpy(cells + row * columns, text, length);
        text += length;
        if ((*text == '/') != (row < rows - 1))
            return FAIL(fault, "the board needs %d rows with / between them", rows);
        if (*text == '/') text++;
    }
    for (int i = 0; i < count; i++) {
        const char *field = skip_blanks(text);
        if (field == text || !*field) return FAIL(fault, "after the board come %s", field_names);
        fields[i] = *field;
        text = field + 1;
    }
    return !*skip_blanks(text) || FAIL(fault, "after the board come only %s", field_names);
}

bool notation_read_seat(char field, Position *position, Fault *fault) {
    if (field != '1' && field != '2') return FAIL(fault, "the seat to move must be 1 or 2");
    position->seat = (uint8_t)(field - '0');
    return true;
}
