#include "client/roster/encoding.h"

#include <errno.h>
#include <iconv.h>

#include "common/base/text.h"

static bool starts_with(const char *bytes, size_t size, const char *mark, size_t mark_size) {
    return size >= mark_size && !memcmp(bytes, mark, mark_size);
}

static const char *marked_encoding(const char *bytes, size_t size) {
    if (starts_with(bytes, size, "\xef\xbb\xbf", 3)) return "UTF-8";
    if (starts_with(bytes, size, "\xff\xfe\0\0", 4)) return "UTF-32LE";
    if (starts_with(bytes, size, "\0\0\xfe\xff", 4)) return "UTF-32BE";
    if (starts_with(bytes, size, "\xff\xfe", 2)) return "UTF-16LE";
    return starts_with(bytes, size, "\xfe\xff", 2) ? "UTF-16BE" : NULL;
}

/* UTF-16 shows itself by the zero halves of its ASCII characters. A file with even one UTF-8
 * character is taken for UTF-8, so that a mixed file is refused and not misread. */
static const char *guess_encoding(const char *bytes, size_t size) {
    size_t zeros[2] = {0};
    for (size_t i = 0; i < size; i++) zeros[i % 2] += !bytes[i];
    if (zeros[0] + zeros[1] > size / 16) return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
    Buf copy = {0};
    buf_add(&copy, bytes, size);
    bool utf8 = false;
    for (const char *at = copy.data; *at && !utf8;) utf8 = text_next(&at) >= 0x80;
    buf_free(&copy);
    return utf8 ? "UTF-8" : "WINDOWS-1252";
}

/* Converts as far as the bytes make sense, and returns whether that was all of them. */
static bool convert(iconv_t converter, const char *bytes, size_t size, Buf *out) {
    for (char *input = (char *)bytes; size;) {
        char block[1024], *end = block;
        size_t room = sizeof block;
        bool stuck = iconv(converter, &input, &size, &end, &room) == (size_t)-1 && errno != E2BIG;
        buf_add(out, block, (size_t)(end - block));
        if (stuck) return false;
    }
    return true;
}

/* Copies up to the first NUL, and returns the number of the line that it reached. */
static int tidy(const char *raw, Buf *text) {
    enum {
        BYTE_ORDER_MARK = 0xfeff,
        ZERO_WIDTH_SPACE = 0x200b,
        NO_BREAK_SPACE = 0xa0,
        EOF_MARK = 26
    };
    int line = 1;
    while (*raw) {
        const char *start = raw;
        int32_t character = text_next(&raw);
        if (character == '\r' || character == '\n') {
            raw += character == '\r' && *raw == '\n';
            buf_add_char(text, '\n');
            line++;
        } else if (character == NO_BREAK_SPACE) {
            buf_add_char(text, ' ');
        } else if (character != BYTE_ORDER_MARK && character != ZERO_WIDTH_SPACE &&
                   (character != EOF_MARK || *raw)) {
            buf_add(text, start, (size_t)(raw - start));
        }
    }
    return line;
}

bool encoding_decode(const char *bytes, size_t size, Buf *text, Fault *fault) {
    if (starts_with(bytes, size, "PK\3\4", 4) || starts_with(bytes, size, "\xd0\xcf\x11\xe0", 4))
        return FAIL(fault, "this is a spreadsheet's own format: save it as CSV");
    const char *encoding = marked_encoding(bytes, size);
    if (!encoding) encoding = guess_encoding(bytes, size);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL(fault, "this system cannot read %s: save the file as UTF-8", encoding);
    Buf raw = {0};
    bool whole = convert(converter, bytes, size, &raw) && strlen(buf_text(&raw)) == raw.size;
    iconv_close(converter);
    int line = tidy(buf_text(&raw), text);
    buf_free(&raw);
    return whole || FAIL(fault,
                         "line %d is not %s text, as the rest seems to be: save the file again "
                         "as UTF-8",
                         line, encoding);
}
