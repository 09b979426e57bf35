/* The parts of move and position text that the games share. For the rules files only. */
#pragma once

#include "common/rules/game.h"

/* Reads exactly `count` characters, with any blanks around them. */
bool notation_read_symbols(const char *text, char *symbols, int count);

/* Reads "row/row/... f f": `side` rows into `cells`, then `count` one-character fields, which
 * `field_names` describes for the error message. */
bool notation_read_position(const char *text, int side, char *cells, int count, char *fields,
                            const char *field_names, Fault *fault);
void notation_write_position(const Picture *picture, int side, const char *fields, char *text);

bool notation_read_seat(char field, Position *position, Fault *fault);
