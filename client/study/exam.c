#include "client/study/exam.h"

#include "client/bot/program.h"
#include "client/study/progress.h"
#include "common/ai/value.h"
#include "common/base/text.h"
#include "proto/writer.h"

enum { SILENCES_IN_A_ROW = 3 }; /* each costs the whole time for a move */

static Question question_for(const Exam *exam, int index) {
    const Position *position = &exam->puzzles[index].position;
    /* The least ply that fits, so that it follows from the position when that is asked again. */
    int ply = __builtin_popcount(position->cells[0] | position->cells[1]);
    ply += (ply + position->seat - 1) % 2;
    return (Question){exam->game, *position, index + 1, ply, exam->move_ms};
}

bool exam_run(Exam *exam, Fault *fault) {
    Program *program = program_open(exam->command);
    Progress bar = {"Asking"};
    bool started = true;
    for (int silences = 0; started && exam->asked < exam->count && silences < SILENCES_IN_A_ROW;) {
        if (exam->asked) progress_show(&bar, (double)exam->asked / exam->count);
        Question question = question_for(exam, exam->asked);
        Answer answer = exam->answers[exam->asked++] = program_ask(program, &question);
        silences = answer.kind == ANSWER_HUNG || answer.kind == ANSWER_UNFLUSHED ? silences + 1 : 0;
        if (answer.kind == ANSWER_CANNOT_START)
            started = FAIL(fault, "the command %s", answer.diagnosis.text);
    }
    progress_end(&bar);
    program_close(program);
    return started;
}

static Judgement judge(const Exam *exam, int index) {
    return value_judge(exam->game, exam->table, &exam->puzzles[index].position,
                       exam->answers[index].move);
}

static bool is_right(const Exam *exam, int index) {
    return index < exam->asked && exam->answers[index].kind == ANSWER_MOVE &&
           verdict_keeps_value(judge(exam, index).verdict);
}

typedef struct {
    int positions, right;
} Score;

typedef struct {
    Score total, depths[PUZZLES_MAX_DEPTH + 1];
    Faults faults;
} Marks;

static Marks mark(const Exam *exam) {
    Marks marks = {.total.positions = exam->count};
    for (int i = 0; i < exam->count; i++) {
        bool right = is_right(exam, i);
        marks.total.right += right;
        marks.depths[exam->puzzles[i].depth].right += right;
        marks.depths[exam->puzzles[i].depth].positions++;
        if (i < exam->asked && exam->answers[i].kind) marks.faults.counts[exam->answers[i].kind]++;
    }
    return marks;
}

static void add_shell_word(Buf *out, const char *word) {
    bool plain = *word;
    for (const char *c = word; *c; c++)
        plain &=
            (text_lower(*c) >= 'a' && text_lower(*c) <= 'z') || strchr("0123456789_-./=:,+", *c);
    buf_add_text(out, plain ? " " : " '");
    for (const char *c = word; *c; c++) {
        if (*c == '\'') buf_add_text(out, "'\\'");
        buf_add_char(out, *c);
    }
    if (!plain) buf_add_char(out, '\'');
}

static void add_retry(const Exam *exam, int index, Buf *out) {
    char position[POSITION_TEXT_SIZE];
    exam->game->write_position(&exam->puzzles[index].position, position);
    buf_add_text(out, "tictactwo exam");
    if (exam->game != game_list[0]) buf_printf(out, " --game %s", exam->game->name);
    if (exam->move_ms != QUESTION_DEFAULT_MS)
        buf_printf(out, " --move-time %g", (double)exam->move_ms / 1000);
    buf_printf(out, " --position '%s' --", position);
    for (char *const *word = exam->command; *word; word++) add_shell_word(out, *word);
}

/* Goes after "the command ". */
static void add_finding(const Exam *exam, int index, Buf *out) {
    const Answer *answer = &exam->answers[index];
    if (answer->kind) {
        buf_add_text(out, answer->diagnosis.text);
        return;
    }
    Judgement judgement = judge(exam, index);
    char move[MOVE_TEXT_SIZE], value[VALUE_TEXT_SIZE];
    exam->game->write_move(answer->move, move);
    buf_printf(out, "played %s, which %s", move, value_describe(judgement.value, value));
    if (judgement.better) {
        exam->game->write_move(judgement.better, move);
        buf_printf(out, "; %s %s", move, value_describe(judgement.best, value));
    }
    buf_add_char(out, '.');
}

/* The score comes last, where it stays on the screen. */
void exam_write_text(const Exam *exam, Buf *out) {
    for (int i = 0; i < exam->asked; i++) {
        if (is_right(exam, i)) continue;
        buf_printf(out, "Depth %d: the command ", exam->puzzles[i].depth);
        add_finding(exam, i, out);
        buf_add_text(out, "\n  ");
        add_retry(exam, i, out);
        buf_add_text(out, "\n\n");
    }
    Marks marks = mark(exam);
    buf_printf(out, "%s exam, seed %lld\n\nDepth  Task                    Right\n",
               exam->game->title, (long long)exam->seed);
    for (int depth = 1; depth <= PUZZLES_MAX_DEPTH; depth++) {
        Score score = marks.depths[depth];
        const char *task = depth % 2 ? "keep a win in" : "avoid a loss in";
        if (score.positions)
            buf_printf(out, "%5d  %s %-*d %3d of %d\n", depth, task, 20 - (int)strlen(task), depth,
                       score.right, score.positions);
    }
    if (exam->asked < exam->count)
        buf_printf(out, "\nAfter %d silences in a row, the last %d positions were not asked.",
                   SILENCES_IN_A_ROW, exam->count - exam->asked);
    buf_add_text(out, "\nFaults: ");
    faults_describe(&marks.faults, out);
    buf_printf(out, "\nScore: %d of %d (%.1f%%)\n", marks.total.right, exam->count,
               100.0 * marks.total.right / exam->count);
}

void exam_write_single(const Exam *exam, Buf *out) {
    Question question = question_for(exam, 0);
    buf_add_text(out, "Sent: ");
    question_write(&question, out);
    buf_printf(out, "%s: the command ", is_right(exam, 0) ? "Right" : "Wrong");
    add_finding(exam, 0, out);
    buf_add_char(out, '\n');
}

static void write_wrong(const Exam *exam, int index, Buf *out) {
    const Answer *answer = &exam->answers[index];
    char position[POSITION_TEXT_SIZE], move[MOVE_TEXT_SIZE];
    exam->game->write_position(&exam->puzzles[index].position, position);
    if (!answer->kind) exam->game->write_move(answer->move, move);
    Buf finding = {0}, retry = {0};
    add_finding(exam, index, &finding);
    add_retry(exam, index, &retry);
    write_object(out, NULL);
    write_text(out, "position", position);
    write_int(out, "depth", exam->puzzles[index].depth);
    write_text(out, "move", answer->kind ? NULL : move);
    write_text(out, "fault", answer->kind ? answer_kind_name(answer->kind) : NULL);
    write_text(out, "message", buf_text(&finding));
    write_text(out, "retry", buf_text(&retry));
    write_object_end(out);
    buf_free(&finding);
    buf_free(&retry);
}

static void write_score(Score score, Buf *out) {
    write_int(out, "positions", score.positions);
    write_int(out, "right", score.right);
}

void exam_write_json(const Exam *exam, Buf *out) {
    Marks marks = mark(exam);
    write_object(out, NULL);
    write_text(out, "game", exam->game->name);
    write_int(out, "seed", exam->seed);
    write_score(marks.total, out);
    write_int(out, "asked", exam->asked);
    write_array(out, "depths");
    for (int depth = 1; depth <= PUZZLES_MAX_DEPTH; depth++) {
        if (!marks.depths[depth].positions) continue;
        write_object(out, NULL);
        write_int(out, "depth", depth);
        write_score(marks.depths[depth], out);
        write_object_end(out);
    }
    write_array_end(out);
    faults_write_json(&marks.faults, out, "faults");
    write_array(out, "wrong");
    for (int i = 0; i < exam->asked; i++)
        if (!is_right(exam, i)) write_wrong(exam, i, out);
    write_array_end(out);
    write_message_end(out);
}
