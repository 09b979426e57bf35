#include "common/rules/result.h"

#include "common/base/text.h"

Result result_of(const Position *position, int ply, int move_limit) {
    if (position->outcome == OUTCOME_BOARD_FULL) return (Result){0, REASON_BOARD_FULL};
    if (position->outcome) return (Result){position->outcome, REASON_LINE};
    return (Result){0, ply >= move_limit ? REASON_MOVE_LIMIT : REASON_NONE};
}

static const char *const codes[REASON_COUNT] = {"",       "line",     "board_full", "move_limit",
                                                "agreed", "resigned", "timeout",    "abandoned",
                                                "absent", "illegal",  "aborted"};

const char *reason_code(Reason reason) { return codes[reason]; }

Reason reason_find(const char *code) {
    for (Reason reason = REASON_LINE; reason < REASON_COUNT; reason++)
        if (text_same(code, codes[reason])) return reason;
    return REASON_NONE;
}
