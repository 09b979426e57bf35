/* The text of an identity's file. Its four lines are the name, the token, "person" or "bot", and
 * "open" or "closed". */
#pragma once

#include <stdbool.h>

#include "proto/limits.h"

enum { SAVED_TEXT_SIZE = 256 };

typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE];
    bool person, open;
} Saved;

/* Cuts `text` up as it reads. */
bool saved_read(char *text, Saved *saved);
/* Returns the length. */
int saved_write(const Saved *saved, char text[SAVED_TEXT_SIZE]);
