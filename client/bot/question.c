#include "client/bot/question.h"

#include "common/base/text.h"
#include "proto/writer.h"

void question_write(const Question *question, Buf *out) {
    if (question->line) {
        buf_printf(out, "%s\n", question->line);
        return;
    }
    const Game *game = question->game;
    char position[POSITION_TEXT_SIZE], text[MOVE_TEXT_SIZE];
    game->write_position(&question->position, position);
    write_message(out, "turn");
    write_text(out, "room", "LOCAL");
    write_int(out, "match", question->match);
    write_text(out, "game", game->name);
    write_int(out, "ply", question->ply);
    write_int(out, "seat", question->position.seat);
    write_text(out, "position", position);
    write_null(out, "clock_ms");
    write_bool(out, "yours", true);
    write_array(out, "legal");
    Move moves[GAME_MAX_MOVES];
    for (int i = 0, count = game->legal(&question->position, moves); i < count; i++) {
        game->write_move(moves[i], text);
        write_text(out, NULL, text);
    }
    write_array_end(out);
    write_message_end(out);
}

Answer question_judge(const Question *question, const char *printed) {
    Answer answer = {ANSWER_MOVE};
    Refusal refusal = question->game->read_move(&question->position, printed, &answer.move);
    if (!refusal) return answer;

    char start[61];
    const char *more = text_copy(start, sizeof start, printed) ? "" : "...";
    Buf shown = {0};
    text_add_printable(&shown, text_trim(start));
    answer.kind = refusal == REFUSAL_BAD_MOVE ? ANSWER_NOT_A_MOVE : ANSWER_ILLEGAL;
    if (answer.kind == ANSWER_ILLEGAL)
        fault_format(&answer.diagnosis, "played the illegal move %s (%s). %s", buf_text(&shown),
                     refusal_code(refusal), refusal_message(question->game, refusal));
    else
        fault_format(
            &answer.diagnosis,
            "printed \"%s%s\", which is not a move. Print only one of the turn's \"legal\" "
            "moves, and send debug text to standard error.",
            buf_text(&shown), more);
    buf_free(&shown);
    return answer;
}

const char *answer_kind_name(AnswerKind kind) {
    static const char *const names[ANSWER_KIND_COUNT] = {
        "moved", "cannot_start", "crashed", "hung", "unflushed", "not_a_move", "illegal"};
    return names[kind];
}
