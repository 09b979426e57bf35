#include "client/link/saved.h"

#include <stdio.h>

#include "common/base/text.h"

bool saved_read(char *text, Saved *saved) {
    char *lines[4];
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        lines[i] = strsep(&text, "\n");
        if (!text) return false;
    }
    saved->person = !strcmp(lines[2], "person");
    saved->open = !strcmp(lines[3], "open");
    return text_printable_length(lines[0]) > 0 && text_copy(saved->name, NAME_SIZE, lines[0]) &&
           text_copy(saved->token, TOKEN_SIZE, lines[1]);
}

int saved_write(const Saved *saved, char text[SAVED_TEXT_SIZE]) {
    return snprintf(text, SAVED_TEXT_SIZE, "%s\n%s\n%s\n%s\n", saved->name, saved->token,
                    saved->person ? "person" : "bot", saved->open ? "open" : "closed");
}
