/* What may name a player or a room, and when two names are one. Each check gives a sentence on what
 * is wrong, or NULL. */
#pragma once

#include <stdbool.h>

#include "proto/limits.h"

#define COMPUTER_NAME_PREFIX "computer ("

/* A name as it reads: in NFKC, with case folded, nothing invisible, and single spaces between its
 * words. Keys are stored. One character grows to at most 33 bytes. */
typedef struct {
    char text[33 * LIMIT_NAME_CHARACTERS + 1];
} NameKey;

/* These two take any text. */
NameKey names_key(const char *name);
bool names_same(const char *a, const char *b);

/* Version 1.0.0 told apart names that read the same. Those that had to give way have a number, as
 * in "émile~2", and still answer to their old name. */
void names_add_number(const char *name, int number, char numbered[NAME_SIZE]);
bool names_is_numbered(const char *name, const char *old_name);

/* For a name that may be stored already. */
const char *names_form_fault(const char *name);
/* For a new one, which also must not mislead. */
const char *names_player_fault(const char *name);
const char *names_room_fault(const char *code);
