#include "common/ai/value.h"

#include <math.h>
#include <stdio.h>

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

Outlook outlook_estimated(double score) {
    return (Outlook){.estimate = round(1000 * fmin(fmax(score, 0.01), 0.99)) / 1000};
}

const char *outlook_describe(Outlook outlook, char text[VALUE_TEXT_SIZE]) {
    if (outlook.proved) return value_describe(outlook.value, text);
    snprintf(text, VALUE_TEXT_SIZE, "about %.0f%%", fmin(100 * outlook.estimate, 99));
    return text;
}
