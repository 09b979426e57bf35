#include "server/core/record.h"

#include <stdlib.h>

#include "common/base/varint.h"

/* A stored step is three varints (refusal * 2 + seat - 1, at_ms, clock_ms) and its text's run. */
void record_add_step(GameRecord *record, const Step *step) {
    varint_add(&record->steps, step->refusal * 2 + step->seat - 1);
    varint_add(&record->steps, step->at_ms > 0 ? step->at_ms : 0); /* wall time can go back */
    varint_add(&record->steps, step->clock_ms);
    varint_add_run(&record->steps, (Span){step->text, strlen(step->text)});
}

bool record_next_step(Span *steps, Step *step) {
    Span rest = *steps, text;
    int64_t kind;
    if (!varint_take(&rest, &kind) || !varint_take(&rest, &step->at_ms) ||
        !varint_take(&rest, &step->clock_ms) || !varint_take_run(&rest, &text) ||
        kind / 2 >= REFUSAL_COUNT || text.size >= sizeof step->text)
        return false;
    step->seat = (int)(kind % 2) + 1;
    step->refusal = (Refusal)(kind / 2);
    *(char *)mempcpy(step->text, text.data, text.size) = '\0';
    *steps = rest;
    return true;
}

bool record_replay(const GameRecord *record, Replay *replay) {
    const Terms *terms = &record->terms;
    *replay = (Replay){.position = terms->start,
                       .clock_ms = {terms->clock.initial_ms, terms->clock.initial_ms}};
    Span steps = record_steps(record);
    for (Step step; record_next_step(&steps, &step);) {
        if (step.refusal) {
            replay->refusals[step.seat - 1]++;
            continue;
        }
        Move move;
        if (replay->ply == GAME_MAX_PLIES || step.seat != replay->position.seat ||
            result_of(&replay->position, replay->ply, terms->move_limit).reason ||
            terms->game->read_move(&replay->position, step.text, &move))
            return false;
        terms->game->play(&replay->position, move);
        replay->moves[replay->ply++] = move;
        replay->clock_ms[step.seat - 1] = step.clock_ms;
    }
    if (record->result.reason == REASON_TIMEOUT) replay->clock_ms[replay->position.seat - 1] = 0;
    return !steps.size;
}

void record_free(GameRecord *record) {
    free(record->players[0].name);
    free(record->players[1].name);
    buf_free(&record->steps);
}
