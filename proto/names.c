#include "proto/names.h"

#include <strings.h>

#include "common/base/text.h"
#include "proto/limits.h"

const char *names_player_fault(const char *name) {
    long length = text_printable_length(name);
    if (length < 0) return "A name cannot hold control characters.";
    if (length < 1 || length > LIMIT_NAME_CHARACTERS) return "A name has 1 to 32 characters.";
    if (name[0] == ' ' || name[strlen(name) - 1] == ' ')
        return "A name cannot start or end with a blank.";
    if (!strncasecmp(name, COMPUTER_NAME_PREFIX, strlen(COMPUTER_NAME_PREFIX)))
        return "That name is kept for the computer. Choose another.";
    return NULL;
}

const char *names_room_fault(const char *code) {
    size_t length = strspn(code, "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (length && !code[length] && length <= LIMIT_CODE_CHARACTERS) return NULL;
    return "A room's code is 1 to 32 letters, digits and hyphens.";
}
