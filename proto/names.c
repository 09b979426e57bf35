#include "proto/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

#include "common/base/text.h"

/* Comparing */

enum { BRAILLE_BLANK = 0x2800, NULL_NOTEHEAD = 0x1d159 }; /* symbols that are drawn as nothing */

static bool is_blank(int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS || character == BRAILLE_BLANK ||
           character == NULL_NOTEHEAD;
}

NameKey names_key(const char *name) {
    NameKey key = {0};
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name);
    text_copy(key.text, sizeof key.text, folded ? folded : name);
    free(folded);
    char *end = key.text;
    for (const char *at = key.text; *at;) {
        const char *start = at;
        if (!is_blank(text_next(&at)))
            while (start < at) *end++ = *start++;
        else if (end > key.text && end[-1] != ' ')
            *end++ = ' ';
    }
    if (end > key.text && end[-1] == ' ') end--;
    *end = '\0';
    return key;
}

bool names_same(const char *a, const char *b) {
    return !strcmp(names_key(a).text, names_key(b).text);
}

void names_add_number(const char *name, int number, char numbered[NAME_SIZE]) {
    char suffix[16];
    int room = LIMIT_NAME_CHARACTERS - snprintf(suffix, sizeof suffix, "~%d", number);
    const char *end = name;
    for (; *end && room; room--) text_next(&end);
    snprintf(numbered, NAME_SIZE, "%.*s%s", (int)(end - name), name, suffix);
}

bool names_is_numbered(const char *name, const char *old_name) {
    const char *suffix = strrchr(name, '~');
    int64_t number;
    char numbered[NAME_SIZE];
    if (!suffix || !text_to_int(suffix + 1, 2, INT32_MAX, &number)) return false;
    names_add_number(old_name, (int)number, numbered);
    return names_same(name, numbered);
}

/* Checking */

/* Those whose letters look like each other's are told apart. Chinese, Japanese and Korean are
 * written without spaces or with Latin letters in their words, so they go with any. */
typedef enum { ANY_SCRIPT, LATIN, GREEK, CYRILLIC, ARMENIAN, CHEROKEE, OTHER_SCRIPT } Script;

/* Of a letter in a key. utf8proc does not know scripts, so these are Unicode's blocks. */
static Script script_of(int32_t letter) {
    static const struct {
        int32_t first, last;
        Script script;
    } blocks[] = {
        {0x0000, 0x02af, LATIN},        {0x02b0, 0x02ff, ANY_SCRIPT},
        {0x0370, 0x03ff, GREEK},        {0x0400, 0x052f, CYRILLIC},
        {0x0530, 0x058f, ARMENIAN},     {0x1100, 0x11ff, ANY_SCRIPT},
        {0x13a0, 0x13ff, CHEROKEE},     {0x1d00, 0x1d25, LATIN},
        {0x1d6b, 0x1eff, LATIN},        {0x1f00, 0x1fff, GREEK},
        {0x2c60, 0x2c7f, LATIN},        {0x3000, 0x9fff, ANY_SCRIPT},
        {0xa640, 0xa69f, CYRILLIC},     {0xa720, 0xa7ff, LATIN},
        {0xab30, 0xab6f, LATIN},        {0xab70, 0xabbf, CHEROKEE},
        {0xac00, 0xd7ff, ANY_SCRIPT},   {0xf900, 0xfaff, ANY_SCRIPT},
        {0x1aff0, 0x1b16f, ANY_SCRIPT}, {0x20000, 0x3ffff, ANY_SCRIPT},
    };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (letter >= blocks[i].first && letter <= blocks[i].last) return blocks[i].script;
    return OTHER_SCRIPT;
}

static bool is_in(int32_t character, utf8proc_category_t first, utf8proc_category_t last) {
    return utf8proc_category(character) >= first && utf8proc_category(character) <= last;
}

/* A word is a run of letters, with their marks, and digits. */
static bool mixes_scripts(const char *key) {
    Script word = ANY_SCRIPT;
    while (*key) {
        int32_t character = text_next(&key);
        bool is_letter = is_in(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
        Script script = is_letter ? script_of(character) : ANY_SCRIPT;
        if (script && word && script != word) return true;
        if (script || !is_in(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NO)) word = script;
    }
    return false;
}

static bool shows_something(const char *key) {
    while (*key) {
        int32_t character = text_next(&key);
        if (character != ' ' && utf8proc_category(character) != UTF8PROC_CATEGORY_CF &&
            !is_in(character, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME))
            return true;
    }
    return false;
}

static const char *computer_fault(const char *name) {
    if (strncasecmp(name, COMPUTER_NAME_PREFIX, strlen(COMPUTER_NAME_PREFIX)) != 0) return NULL;
    return "That name is kept for the computer. Choose another.";
}

const char *names_form_fault(const char *name) {
    long length = text_printable_length(name);
    if (length < 0) return "A name cannot hold control characters.";
    if (length < 1 || length > LIMIT_NAME_CHARACTERS) return "A name has 1 to 32 characters.";
    if (name[0] == ' ' || name[strlen(name) - 1] == ' ')
        return "A name cannot start or end with a blank.";
    return computer_fault(name);
}

const char *names_player_fault(const char *name) {
    const char *fault = names_form_fault(name);
    if (fault) return fault;
    NameKey key = names_key(name);
    if (!shows_something(key.text)) return "A name cannot be blank or invisible.";
    if (mixes_scripts(key.text))
        return "A word in that name mixes scripts, such as Latin and Cyrillic. Type it again in "
               "one, or put a space between them.";
    return computer_fault(key.text);
}

const char *names_room_fault(const char *code) {
    size_t length = strspn(code, "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (length && !code[length] && length <= LIMIT_CODE_CHARACTERS) return NULL;
    return "A room's code is 1 to 32 letters, digits and hyphens.";
}
