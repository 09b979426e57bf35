#include "proto/tournament.h"

#include "common/base/text.h"

static const char *const formats[FORMAT_COUNT] = {"round-robin", "swiss", "ladder"};
static const char *const statuses[TOURNAMENT_STATUS_COUNT] = {"preparing", "running", "paused",
                                                              "finished"};

static int find(const char *const *codes, int count, const char *code) {
    int index = 0;
    while (index < count && !text_same(codes[index], code)) index++;
    return index;
}

const char *tournament_format_code(TournamentFormat format) { return formats[format]; }

TournamentFormat tournament_format_find(const char *code) {
    return find(formats, FORMAT_COUNT, code);
}

const char *tournament_status_code(TournamentStatus status) { return statuses[status]; }

TournamentStatus tournament_status_find(const char *code) {
    return find(statuses, TOURNAMENT_STATUS_COUNT, code);
}
