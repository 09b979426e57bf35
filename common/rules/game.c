#include "common/rules/game.h"

#include "common/base/text.h"

bool game_read_position(const Game *game, const char *text, Position *position, Fault *fault) {
    *position = (Position){0};
    return game->read_position(text, position, fault);
}

bool game_read_start(const Game *game, const char *text, Position *position, Fault *fault) {
    if (!game_read_position(game, text, position, fault)) return false;
    const Ending *ending = game_ending(game, position->result.reason);
    if (!ending) return true;
    if (!position->result.winner)
        return FAIL(fault, "the position is already drawn: %s", ending_phrase(ending, 0));
    return FAIL(fault, "the position is already won: seat %d has %s", position->result.winner,
                ending->phrase);
}

Position game_start(const Game *game) {
    Position position;
    Fault fault;
    CHECK(game_read_start(game, game->start, &position, &fault));
    return position;
}

const Ending *game_ending(const Game *game, Reason reason) {
    return reason >= REASON_OF_GAME ? &game->endings[reason - REASON_OF_GAME] : NULL;
}

const char *reason_code(const Game *game, Reason reason) {
    static const char *const codes[REASON_OF_GAME] = {"",         "move_limit", "agreed",
                                                      "resigned", "timeout",    "abandoned",
                                                      "absent",   "illegal",    "aborted"};
    return reason < REASON_OF_GAME ? codes[reason] : game_ending(game, reason)->code;
}

Reason reason_find(const Game *game, const char *code) {
    for (Reason reason = REASON_NONE + 1; reason_code(game, reason); reason++)
        if (text_same(code, reason_code(game, reason))) return reason;
    return REASON_NONE;
}
