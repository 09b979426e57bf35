/* The parts of move and position text that games share. A position is written as its rows from the
 * top with / between them, a character a cell, and then fields of one character after blanks. */
#pragma once

#include "common/rules/game.h"

/* Reads exactly `count` characters, with any blanks around them. */
bool notation_read_symbols(const char *text, char *symbols, int count);

/* Reads the rows into `cells`, and then `count` fields, which `field_names` describes for the error
 * message. */
bool notation_read_position(const char *text, int rows, int columns, char *cells, int count,
                            char *fields, const char *field_names, Fault *fault);
bool notation_read_seat(char field, Position *position, Fault *fault);

/* Returns the end of the text. It is inline so that a game's own sizes unroll it. */
static inline char *notation_write_position(const char *cells, int rows, int columns,
                                            const char *fields, char *text) {
    for (int row = 0; row < rows; row++) {
        if (row) *text++ = '/';
        for (int column = 0; column < columns; column++) *text++ = *cells++;
    }
    for (; *fields; fields++) {
        *text++ = ' ';
        *text++ = *fields;
    }
    *text = '\0';
    return text;
}
