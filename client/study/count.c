#include "client/study/count.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/text.h"

/* Appends a run of digits to *value, and returns how many there were; 0 if it grows too large. */
static int read_digits(const char **text, uint64_t *value) {
    int digits = 0;
    for (; **text >= '0' && **text <= '9'; ++*text, digits++) {
        *value = *value * 10 + (uint64_t)(**text - '0');
        if (*value > COUNT_MAX) return 0;
    }
    return digits;
}

bool count_read(const char *text, uint64_t *count) {
    *count = 0;
    int digits = read_digits(&text, count), decimals = 0;
    if (!digits) return false;
    /* Groups must be of three, so that 1,5 is never taken for 15. */
    while (*text == ',' || *text == '_') {
        text++;
        if (digits > 3 || read_digits(&text, count) != 3) return false;
    }
    if (*text == '.') {
        text++;
        decimals = read_digits(&text, count);
        /* Without an exponent, 1.000 may be meant as a thousand. */
        if (!decimals || text_lower(*text) != 'e') return false;
    }
    int64_t exponent = 0;
    if (*text &&
        (text_lower(*text) != 'e' || !text_to_int(text + 1 + (text[1] == '+'), 0, 30, &exponent)))
        return false;
    for (exponent -= decimals; exponent > 0 && *count <= COUNT_MAX; exponent--) *count *= 10;
    for (; exponent < 0 && *count % 10 == 0; exponent++) *count /= 10;
    return !exponent && *count >= 1 && *count <= COUNT_MAX;
}

CountText count_write(uint64_t count) {
    char digits[21];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count), size = 0;
    CountText out = {""};
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) out.text[size++] = ',';
        out.text[size++] = digits[i];
    }
    return out;
}
