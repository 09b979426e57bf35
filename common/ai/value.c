#include "common/ai/value.h"

#include <stdio.h>

const char *value_objection(const Game *game) {
    return game_is_solved(game) ? NULL : "That game is not solved, so it has no exact values.";
}

int value_of_position(const Game *game, const Table *table, const Position *position) {
    const Extras *extras = extras_of(game);
    CHECK(!position->result.reason && extras->value && (table || !extras->table));
    return extras->value(table ? table_data(table) : (TableData){0}, position);
}

int value_of_move(const Game *game, const Table *table, const Position *position, Move move) {
    Position after = *position;
    game->play(&after, move);
    if (after.result.reason) return value_of_ending(position, &after);
    int value = value_of_position(game, table, &after);
    return value_add_ply(after.seat == position->seat ? value : -value);
}

void value_of_moves(const Game *game, const Table *table, const Position *position,
                    MoveValues *out) {
    out->count = game->legal(position, out->moves);
    out->best = VALUE_WORST;
    for (int i = 0; i < out->count; i++) {
        out->values[i] = value_of_move(game, table, position, out->moves[i]);
        out->best = value_better(out->best, out->values[i]);
    }
}

const char *value_describe(int value, char text[VALUE_TEXT_SIZE]) {
    if (value)
        snprintf(text, VALUE_TEXT_SIZE, "%s in %d", value > 0 ? "wins" : "loses",
                 value > 0 ? value : -value);
    else
        snprintf(text, VALUE_TEXT_SIZE, "draws");
    return text;
}

static Verdict verdict_of(int best, int value) {
    if (value == best) return VERDICT_BEST;
    if (best > 0 && value <= 0) return VERDICT_THREW_WIN;
    return best == 0 ? VERDICT_THREW_DRAW : VERDICT_GOOD;
}

Judgement value_judge(const Game *game, const Table *table, const Position *position, Move played,
                      int plies_left) {
    int best = value_of_position(game, table, position);
    Judgement judgement = {position->seat, played, value_within(best, plies_left),
                           value_within(value_of_move(game, table, position, played), plies_left)};
    judgement.verdict = verdict_of(judgement.best, judgement.value);
    Move moves[GAME_MAX_MOVES];
    int count = judgement.verdict == VERDICT_BEST ? 0 : game->legal(position, moves);
    for (int i = 0; i < count && !judgement.better; i++)
        if (value_of_move(game, table, position, moves[i]) == best) judgement.better = moves[i];
    return judgement;
}

const char *verdict_code(Verdict verdict) {
    static const char *const codes[VERDICT_COUNT] = {"best", "good", "threw_win", "threw_draw"};
    return codes[verdict];
}
