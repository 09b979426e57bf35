#include "client/term/opponent.h"

#include <unistd.h>

static void take_answer(View *view, const Match *asked, const Answer *answer) {
    Match *match = &view->match;
    Now now = {.ms = view->now_ms};
    bool goes_on = match->number == asked->number && match_status(match) == MATCH_PLAYING;
    if (answer->kind != ANSWER_MOVE)
        view_note(view, NOTE_REFUSAL, "The command %s", answer->diagnosis.text);
    if (!goes_on) return;
    if (answer->kind == ANSWER_MOVE)
        match_play(match, answer->move, now);
    else
        match_end(match, (Result){seat_other(asked->position.seat), REASON_RESIGNED}, now);
    view_show(view, match->ply);
}

static void on_answer(void *owner, const Answer *answer) {
    Opponent *opponent = owner;
    if (answer->kind == ANSWER_CANNOT_START) {
        Fault failure;
        fault_format(&failure, "the command %s", answer->diagnosis.text);
        view_fail(opponent->view, failure.text);
    } else {
        take_answer(opponent->view, &opponent->runner.asked, answer);
    }
    opponent->on_change(opponent->owner);
}

static void on_idle(void *owner) {
    Opponent *opponent = owner;
    opponent->on_change(opponent->owner);
}

void opponent_open(Opponent *opponent, uv_loop_t *loop, BotCommand *command, bool full_screen) {
    bool held = full_screen && isatty(STDERR_FILENO); /* no file is ever ready for it */
    output_open(&opponent->errors, loop, held ? -1 : STDERR_FILENO, CHILD_ERROR_BYTES);
    opponent->runner = (Runner){command, &opponent->errors, on_answer, on_idle, opponent};
    runner_open(&opponent->runner, loop);
    runner_start(&opponent->runner);
}

void opponent_tick(Opponent *opponent) {
    const View *view = opponent->view;
    const Match *match = &view->match;
    if (view->stage == STAGE_PLAYING && !view->seats[match->position.seat - 1].mine &&
        opponent->runner.phase == RUNNER_IDLE &&
        view->now_ms - match->turn_began_ms >= opponent->pause_ms)
        runner_ask(&opponent->runner, &(Question){match, opponent->move_ms});
}

void opponent_stop(Opponent *opponent) { runner_close(&opponent->runner); }

void opponent_close(Opponent *opponent) {
    if (opponent->errors.file < 0) opponent->errors.file = STDERR_FILENO;
    output_close(&opponent->errors);
}
