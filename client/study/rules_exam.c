#include "client/study/rules_exam.h"

#include <stdlib.h>

#include "client/bot/program.h"
#include "client/cli/command.h"
#include "client/study/progress.h"
#include "client/term/board_text.h"
#include "common/ai/rule_cases.h"
#include "proto/json.h"
#include "proto/messages.h"
#include "proto/writer.h"

enum { FINDINGS_SHOWN = 5 };

/* One position's answer, held against the rules. */
typedef struct {
    const Game *game;
    const Position *position;
    int count;
    char moves[GAME_MAX_MOVES][MOVE_TEXT_SIZE];
    Position after[GAME_MAX_MOVES];
    Json *answer; /* NULL if there was none to read */
    int finding_count;
    Buf findings;  /* the first few, a line each */
    int misplayed; /* the first move that led to the wrong position, or -1 */
} Comparison;

static void PRINTF_LIKE(2, 3) find(Comparison *comparison, const char *format, ...) {
    if (comparison->finding_count++ >= FINDINGS_SHOWN) return;
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&comparison->findings, format, arguments);
    va_end(arguments);
    buf_add_char(&comparison->findings, '\n');
}

static const Json *answer_for(const Comparison *comparison, const char *move) {
    JSON_EACH(member, comparison->answer, "")
        if (!strcmp(member->key, move)) return member;
    return NULL;
}

static void check_legal_move(Comparison *comparison, int index) {
    const char *move = comparison->moves[index];
    const Json *given = answer_for(comparison, move);
    char expected[POSITION_TEXT_SIZE];
    comparison->game->write_position(&comparison->after[index], expected);
    if (!given) {
        find(comparison, "It leaves out the legal move %s.", move);
    } else if (given->kind != JSON_KIND_TEXT) {
        find(comparison, "For %s it gives something other than a position's text.", move);
    } else if (strcmp(given->text, expected) != 0) {
        find(comparison, "It gives the wrong position after %s.", move);
        if (comparison->misplayed < 0) comparison->misplayed = index;
    }
}

static void check_given_move(Comparison *comparison, const char *text) {
    Move move;
    Fault why;
    char usual[MOVE_TEXT_SIZE];
    const char *refusal = comparison->game->read_move(comparison->position, text, &move, &why);
    if (refusal) {
        find(comparison, "It allows \"%.40s\", which is illegal (%s). %s", text, refusal, why.text);
        return;
    }
    comparison->game->write_move(move, usual);
    if (strcmp(text, usual) != 0) find(comparison, "It writes %s as \"%.40s\".", usual, text);
}

static void check_ending(Comparison *comparison) {
    Result result = comparison->position->result;
    const char *phrase = ending_phrase(game_ending(comparison->game, result.reason), result.winner);
    if (!json_first(comparison->answer, "")) return;
    if (result.winner)
        find(comparison, "It plays on, but seat %d has won with %s.", result.winner, phrase);
    else
        find(comparison, "It plays on, but the game is drawn: %s.", phrase);
}

static void compare(Comparison *comparison, const Answer *answer) {
    const Game *game = comparison->game;
    Move moves[GAME_MAX_MOVES];
    comparison->count = game->legal(comparison->position, moves);
    for (int i = 0; i < comparison->count; i++) {
        game->write_move(moves[i], comparison->moves[i]);
        comparison->after[i] = *comparison->position;
        game->play(&comparison->after[i], moves[i]);
    }
    if (answer->kind) {
        find(comparison,
             "The command %s\nWith --rules, the answer to each line is one JSON object.",
             answer->diagnosis.text);
        return;
    }
    Fault fault;
    comparison->answer = json_parse((Span){answer->object, strlen(answer->object)}, &fault);
    if (!comparison->answer) {
        find(comparison, "Its answer is not one line of JSON: %s.", fault.text);
    } else if (!comparison->count) {
        check_ending(comparison);
    } else if (!json_first(comparison->answer, "")) {
        find(comparison, "It says that the game is over, but seat %d can play %s.",
             comparison->position->seat, comparison->moves[0]);
    } else {
        JSON_EACH(member, comparison->answer, "") check_given_move(comparison, member->key);
        for (int i = 0; i < comparison->count; i++) check_legal_move(comparison, i);
    }
}

static void comparison_free(Comparison *comparison) {
    json_free(comparison->answer);
    buf_free(&comparison->findings);
}

/* Reports */

static void add_board(const Game *game, const Position *position, Buf *out) {
    Scene scene;
    game->scene(position, 0, &scene);
    buf_add_char(out, '\n');
    board_text_write(&scene, out);
    buf_add_char(out, '\n');
}

static void add_misplay(const Comparison *comparison, Buf *out) {
    const char *move = comparison->moves[comparison->misplayed];
    const char *given = answer_for(comparison, move)->text;
    const Position *after = &comparison->after[comparison->misplayed];
    char expected[POSITION_TEXT_SIZE];
    comparison->game->write_position(after, expected);
    buf_printf(out, "\nAfter %s the position is:\n", move);
    add_board(comparison->game, after, out);
    buf_printf(out, "  expected  %s\n  it gave   %.*s\n            ", expected, POSITION_TEXT_SIZE,
               given);
    size_t sizes[2] = {strlen(expected), strnlen(given, POSITION_TEXT_SIZE)};
    for (size_t i = 0; i < sizes[0] || i < sizes[1]; i++)
        buf_add_char(out, i < sizes[0] && i < sizes[1] && expected[i] == given[i] ? ' ' : '^');
    while (out->data[out->size - 1] == ' ') buf_truncate(out, out->size - 1);
    buf_add_char(out, '\n');
}

static void add_retry(const RulesExam *exam, const Position *position, Buf *out) {
    char text[POSITION_TEXT_SIZE];
    exam->game->write_position(position, text);
    buf_printf(out, "tictactwo exam --rules --game %s", exam->game->name);
    if (exam->answer_ms != QUESTION_DEFAULT_MS)
        buf_printf(out, " --move-time %g", (double)exam->answer_ms / 1000);
    buf_printf(out, " --position '%s' --%s", text, exam->quoted_command);
}

static void add_disagreement(const RulesExam *exam, const Comparison *comparison, Buf *out) {
    buf_printf(out, "%s: the answer is wrong in this position%s.\n", exam->game->title,
               exam->only ? "" : ", the simplest found");
    add_board(exam->game, comparison->position, out);
    buf_add_text(out, "Sent: ");
    write_rules_question(out, exam->game, comparison->position);
    buf_add_text(out, comparison->count ? "Expected moves:" : "Expected: {}");
    for (int i = 0; i < comparison->count; i++) buf_printf(out, " %s", comparison->moves[i]);
    buf_printf(out, "\n\n%s", buf_text(&comparison->findings));
    if (comparison->finding_count > FINDINGS_SHOWN)
        buf_printf(out, "(And %d more.)\n", comparison->finding_count - FINDINGS_SHOWN);
    if (comparison->misplayed >= 0) add_misplay(comparison, out);
    buf_add_text(out, "\nTo ask it again:\n  ");
    add_retry(exam, comparison->position, out);
    buf_add_char(out, '\n');
}

static void write_disagreement(const RulesExam *exam, const Comparison *comparison, Buf *out) {
    write_object(out, "wrong");
    write_position(out, "position", exam->game, comparison->position);
    write_object(out, "expected");
    for (int i = 0; i < comparison->count; i++)
        write_position(out, comparison->moves[i], exam->game, &comparison->after[i]);
    write_object_end(out);
    write_text(out, "message", buf_text(&comparison->findings));
    Buf retry = {0};
    add_retry(exam, comparison->position, &retry);
    write_text(out, "retry", buf_text(&retry));
    buf_free(&retry);
    write_object_end(out);
}

/* `last` is the comparison that followed `agreed` others, if it has findings. */
static void report(const RulesExam *exam, int count, int agreed, const Comparison *last) {
    Buf out = {0};
    if (exam->json) {
        write_object(&out, NULL);
        write_text(&out, "game", exam->game->name);
        write_int(&out, "seed", exam->seed);
        write_int(&out, "positions", count);
        write_int(&out, "right", agreed);
        if (last->finding_count)
            write_disagreement(exam, last, &out);
        else
            write_null(&out, "wrong");
        write_message_end(&out);
    } else if (last->finding_count) {
        add_disagreement(exam, last, &out);
    } else if (exam->only) {
        buf_printf(&out, "The command agrees with the rules of %s there.\n", exam->game->title);
    } else {
        buf_printf(&out, "The command agrees with the rules of %s in all %d positions.\n",
                   exam->game->title, count);
    }
    command_print(&out);
}

static Answer ask(const RulesExam *exam, Program *program, const Position *position) {
    Match match = {.number = 1, .terms = {exam->game, *position}, .position = *position};
    return program_ask(program, &(Question){&match, exam->answer_ms, .rules = true});
}

int rules_exam_run(const RulesExam *exam) {
    RuleCase *cases = mem_alloc(RULE_CASES_MAX * sizeof *cases);
    if (exam->only) cases[0].position = *exam->only;
    int count = exam->only ? 1 : rule_cases_choose(exam->game, (uint64_t)exam->seed, cases);

    Program *program = program_open(exam->command);
    Progress bar = {"Asking"};
    Comparison last = {0};
    Answer answer = {0};
    int agreed = 0;
    for (; agreed < count; agreed++) {
        if (agreed) progress_show(&bar, (double)agreed / count);
        comparison_free(&last);
        last = (Comparison){exam->game, &cases[agreed].position, .misplayed = -1};
        answer = ask(exam, program, last.position);
        compare(&last, &answer);
        if (last.finding_count) break;
    }
    progress_end(&bar);
    program_close(program);

    if (answer.kind == ANSWER_CANNOT_START)
        command_failed("the command %s", answer.diagnosis.text);
    else
        report(exam, count, agreed, &last);
    comparison_free(&last);
    free(cases);
    return agreed == count ? EXIT_DONE : EXIT_FAILED;
}
