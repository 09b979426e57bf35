#include "client/bot/runner.h"

#include "common/base/text.h"
#include "proto/messages.h"

/* Silence has several causes, and two experiments tell them apart once the time is up. Probing
 * sends the turn again: a command that reads it was waiting, and not thinking. Draining then closes
 * its input: one that prints a line as it exits had been keeping that in a buffer. */
enum { PROBE_MS = 500, DRAIN_MS = 2000, PARTING_MS = 1000 };

static void on_change(void *owner);

static void stop_child(Runner *runner, uint64_t grace_ms) {
    if (runner->child) child_stop(runner->child, grace_ms);
    runner->child = NULL;
}

static void finish(Runner *runner, const Answer *answer) {
    uv_timer_stop(&runner->timer);
    runner->phase = RUNNER_IDLE;
    runner->answered_match = runner->asked.number;
    if (answer->kind != ANSWER_MOVE) stop_child(runner, 0);
    runner->on_answer(runner->owner, answer);
}

#define DIAGNOSE(runner, fault_kind, ...)                                                          \
    do {                                                                                           \
        Answer diagnosed = {fault_kind};                                                           \
        fault_format(&diagnosed.diagnosis, __VA_ARGS__);                                           \
        finish(runner, &diagnosed);                                                                \
    } while (0)

static double limit_seconds(const Runner *runner) { return (double)runner->limit_ms / 1000; }

static void diagnose_end(Runner *runner, ChildEnd end) {
    bool never_ran = runner->answered_match < 0 && (end.status == 126 || end.status == 127);
    if (end.signal)
        DIAGNOSE(runner, ANSWER_CRASHED, "crashed: it was killed by signal %d (%s).", end.signal,
                 strsignal(end.signal));
    else if (never_ran)
        DIAGNOSE(runner, ANSWER_CANNOT_START, "cannot be started: its shell exited with status %d.",
                 end.status);
    else if (end.status)
        DIAGNOSE(runner, ANSWER_CRASHED, "crashed: it exited with status %d.", end.status);
    else
        DIAGNOSE(
            runner, ANSWER_CRASHED,
            "exited with status 0 before it moved. It must answer turns until its input ends.");
}

static void diagnose_silence(Runner *runner) {
    DIAGNOSE(runner, ANSWER_HUNG,
             "read its turn but gave no move within %g s. It must print one line for each turn, "
             "and flush it.",
             limit_seconds(runner));
}

static Answer judge(const Runner *runner, const char *printed) {
    if (runner->asked_rules && *printed == '{') return (Answer){ANSWER_MOVE, .object = printed};
    const Match *match = &runner->asked;
    Answer answer = {ANSWER_MOVE};
    Fault why;
    const char *refusal =
        runner->asked_rules
            ? REFUSAL_BAD_MOVE
            : match->terms.game->read_move(&match->position, printed, &answer.move, &why);
    if (!refusal) return answer;

    char start[61];
    const char *more = text_copy(start, sizeof start, printed) ? "" : "...";
    Buf shown = {0};
    text_add_printable(&shown, text_trim(start));
    answer.kind = strcmp(refusal, REFUSAL_BAD_MOVE) != 0 ? ANSWER_ILLEGAL : ANSWER_NOT_A_MOVE;
    if (answer.kind == ANSWER_ILLEGAL)
        fault_format(&answer.diagnosis, "played the illegal move %s (%s). %s", buf_text(&shown),
                     refusal, why.text);
    else
        fault_format(&answer.diagnosis,
                     "printed \"%s%s\", which is not %s, and send debug text to standard error.",
                     buf_text(&shown), more,
                     runner->asked_rules ? "a JSON object. Print only one for each line"
                                         : "a move. Print only one of the turn's \"legal\" moves");
    buf_free(&shown);
    return answer;
}

static void judge_line(Runner *runner, const char *line) {
    if (runner->phase == RUNNER_ASKING) {
        Answer answer = judge(runner, line);
        finish(runner, &answer);
    } else if (runner->phase == RUNNER_PROBING) {
        DIAGNOSE(runner, ANSWER_HUNG, "is too slow: it answered after the limit of %g s.",
                 limit_seconds(runner));
    } else {
        DIAGNOSE(runner, ANSWER_UNFLUSHED,
                 "does not flush its output: its answer came only when its input was closed. Flush "
                 "after each move, as in print(move, flush=True) or fflush(stdout).");
    }
}

static void on_timer(uv_timer_t *timer);

static void enter(Runner *runner, int phase, uint64_t duration_ms) {
    runner->phase = phase;
    uv_update_time(runner->timer.loop);
    uv_timer_start(&runner->timer, on_timer, duration_ms, 0);
}

static void on_begin(uv_timer_t *timer) {
    Runner *runner = CONTAINER_OF(timer, Runner, timer);
    if (!runner->child) {
        DIAGNOSE(runner, ANSWER_CANNOT_START, "cannot be started: %s.", runner->start_fault.text);
        return;
    }
    enter(runner, RUNNER_ASKING, (uint64_t)runner->limit_ms);
    on_change(runner);
}

static void send_question(Runner *runner) {
    if (runner_start(runner, &runner->start_fault)) child_write(runner->child, &runner->line);
    runner->phase = RUNNER_ASKING;
    uv_timer_start(&runner->timer, on_begin, 0, 0);
}

static void drop_ended_child(Runner *runner, const char *when) {
    ChildEnd end = child_end(runner->child);
    if (end.signal || end.status)
        output_say(runner->errors,
                   "tictactwo: the command crashed %s, with %s %d; the next turn starts it again.",
                   when, end.signal ? "signal" : "exit status",
                   end.signal ? end.signal : end.status);
    stop_child(runner, 0);
}

/* Whether it ended after an earlier game, so that this one should not pay for it. */
static bool ended_between_games(const Runner *runner) {
    return runner->phase == RUNNER_ASKING && runner->answered_match >= 0 &&
           runner->answered_match != runner->asked.number && child_has_unread_input(runner->child);
}

/* Acts on a line or on the child's end, and returns whether there was either. */
static bool look(Runner *runner) {
    const char *line = child_next_line(runner->child);
    ChildEnd end = child_end(runner->child);
    if (line) {
        judge_line(runner, line);
    } else if (!end.ended) {
        return false;
    } else if (runner->phase == RUNNER_DRAINING) {
        diagnose_silence(runner);
    } else if (ended_between_games(runner)) {
        drop_ended_child(runner, "after its last move");
        send_question(runner);
    } else {
        diagnose_end(runner, end);
    }
    return true;
}

static void on_change(void *owner) {
    Runner *runner = owner;
    if (runner->phase != RUNNER_IDLE)
        look(runner);
    else if (runner->answered_match < 0 && child_end(runner->child).ended)
        drop_ended_child(runner, "before its first turn"); /* so that no game has to show it */
}

static void on_timer(uv_timer_t *timer) {
    Runner *runner = CONTAINER_OF(timer, Runner, timer);
    if (look(runner)) return;
    Child *child = runner->child;
    if (*child_unfinished_line(child)) {
        Answer answer = judge(runner, child_unfinished_line(child));
        if (answer.kind == ANSWER_MOVE)
            DIAGNOSE(runner, ANSWER_UNFLUSHED, "printed its move with no newline after it.");
        else
            finish(runner, &answer);
    } else if (runner->phase == RUNNER_ASKING) {
        child_write(child, &runner->line);
        enter(runner, RUNNER_PROBING, PROBE_MS);
    } else if (runner->phase == RUNNER_DRAINING) {
        diagnose_silence(runner);
    } else if (child_has_unread_input(child)) {
        DIAGNOSE(runner, ANSWER_HUNG, "hangs: it gave no move within %g s, and is still busy.",
                 limit_seconds(runner));
    } else {
        child_close_input(child);
        enter(runner, RUNNER_DRAINING, DRAIN_MS);
    }
}

void runner_open(Runner *runner, uv_loop_t *loop) { uv_timer_init(loop, &runner->timer); }

bool runner_start(Runner *runner, Fault *fault) {
    if (runner->child) return true;
    runner->answered_match = -1;
    runner->child =
        child_start(runner->timer.loop, runner->argv, runner->errors, on_change, runner, fault);
    return runner->child != NULL;
}

void runner_ask(Runner *runner, const Question *question) {
    CHECK(runner->phase == RUNNER_IDLE);
    buf_truncate(&runner->line, 0);
    const Match *match = question->match;
    if (question->rules) {
        write_rules_question(&runner->line, match->terms.game, &match->position);
    } else {
        write_turn_head(&runner->line, question->room ? question->room : "LOCAL", match,
                        match->turn_began_ms);
        write_turn_end(&runner->line, match, true);
    }
    runner->asked_rules = question->rules;
    match_free(&runner->asked);
    runner->asked = match_copy(match);
    runner->limit_ms = question->limit_ms;
    send_question(runner);
}

void runner_close(Runner *runner) {
    stop_child(runner, runner->phase == RUNNER_IDLE ? PARTING_MS : 0);
    match_free(&runner->asked);
    buf_free(&runner->line);
    uv_close((uv_handle_t *)&runner->timer, NULL);
}
