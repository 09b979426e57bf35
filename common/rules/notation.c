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

int notation_read_square(const char *text, int side, Fault *why) {
    char symbols[2] = "", corner[3];
    bool fits = notation_read_symbols(text, symbols, 2);
    char letter = text_lower(symbols[0]);
    int column = letter - 'a', row = symbols[1] - '1';
    notation_write_square(side * side - 1, side, corner);
    if (!fits || letter < 'a' || letter > 'z' || symbols[1] < '0' || symbols[1] > '9')
        fault_format(why, "That is not a move: give a square from a1 to %s.", corner);
    else if (column >= side || row < 0 || row >= side)
        fault_format(why, "There is no square %c%c: give one from a1 to %s.", letter, symbols[1],
                     corner);
    else
        return row * side + column;
    return -1;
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

bool notation_read_marks(char *cells, int rows, int columns, Fault *fault) {
    for (int cell = 0; cell < rows * columns; cell++) {
        char mark = cells[cell] = text_upper(cells[cell]);
        if (mark != 'X' && mark != 'O' && mark != '.')
            return FAIL(fault, "row %d has a cell that is not X, O or a dot", cell / columns + 1);
    }
    return true;
}

bool notation_check_turn(const char *cells, int count, const Position *position, Fault *fault) {
    int xs = 0, os = 0;
    for (int cell = 0; cell < count; cell++) {
        xs += cells[cell] == 'X';
        os += cells[cell] == 'O';
    }
    return position->result.reason || xs - os == position->seat - 1 ||
           FAIL(fault,
                "with %d X and %d O it cannot be seat %d's move: X starts and turns alternate", xs,
                os, position->seat);
}
