#include "client/load/glance.h"

static inline bool starts_with(Span text, const char *start) {
    return text.size >= strlen(start) && !memcmp(text.data, start, strlen(start));
}

/* What follows the first `marker`; empty if there is none. */
static inline Span after(Span text, const char *marker) {
    const char *found = memmem(text.data, text.size, marker, strlen(marker));
    size_t skipped = found ? (size_t)(found - text.data) + strlen(marker) : text.size;
    return (Span){text.data + skipped, text.size - skipped};
}

static int64_t leading_number(Span text) {
    int64_t number = 0;
    size_t digits = 0;
    for (; digits < text.size && digits < 18; digits++) {
        if (text.data[digits] < '0' || text.data[digits] > '9') break;
        number = number * 10 + (text.data[digits] - '0');
    }
    return digits ? number : -1;
}

static GlanceKind kind_of(Span line) {
    Span type = after(line, "\"type\":\"");
    if (starts_with(type, "state\""))
        return starts_with(after(line, "\"status\":"), "\"over\"") ? GLANCE_OVER : GLANCE_OTHER;
    if (starts_with(type, "turn\""))
        return starts_with(after(line, "\"yours\":"), "true") ? GLANCE_YOUR_TURN : GLANCE_OTHER;
    if (starts_with(type, "joined\"")) return GLANCE_JOINED;
    bool fault = starts_with(type, "error\"") || starts_with(type, "rejected\"");
    return fault ? GLANCE_FAULT : GLANCE_OTHER;
}

Glance glance_at(Span line) {
    Glance glance = {kind_of(line), -1, -1};
    if (glance.kind >= GLANCE_JOINED)
        glance.room = leading_number(after(after(line, "\"room\":\""), "-"));
    if (glance.kind == GLANCE_YOUR_TURN) glance.ply = leading_number(after(line, "\"ply\":"));
    return glance;
}
