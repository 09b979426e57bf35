#include "client/model/view.h"

#include "common/ai/value.h"
#include "common/base/text.h"

void view_reset(View *view) {
    *view = (View){.on_note = view->on_note,
                   .listener = view->listener,
                   .now_ms = view->now_ms,
                   .table_percent = -1};
}

void view_note(const View *view, NoteKind kind, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf_printable(&text, format, arguments);
    va_end(arguments);
    view->on_note(view->listener, kind, buf_text(&text));
    buf_free(&text);
}

void view_fail(View *view, const char *cause) {
    view->stage = STAGE_FAILED;
    fault_format(&view->failure, "%s", cause);
}

void view_show_ply(View *view, int ply) {
    const Transcript *record = &view->record;
    view->ply = ply;
    view->position = transcript_position(record, ply);
    view->stage = ply == record->plies && record->result.reason ? STAGE_OVER : STAGE_PLAYING;
    *view->last = *view->hint = '\0';
    if (ply) record->game->write_move(record->moves[ply - 1], view->last);
    view->on_note(view->listener, NOTE_BOARD, "");
}

void view_show_latest(View *view) {
    Result result = view->record.result;
    if (result.winner)
        view->seats[result.winner - 1].wins++;
    else if (result.reason && result.reason != REASON_ABORTED)
        view->draws++;
    view_show_ply(view, view->record.plies);
}

void view_show_hint(View *view, const char *move, const int *value) {
    char words[VALUE_TEXT_SIZE];
    text_copy(view->hint, sizeof view->hint, move);
    if (value)
        view_note(view, NOTE_INFO, "Hint: %s. With best play it %s.", move,
                  value_describe(*value, words));
    else
        view_note(view, NOTE_INFO, "Hint: %s looks good. Exact hints need the solved table.", move);
}

void view_show_table(View *view, int percent) {
    if (percent >= 0 && view->table_percent < 0)
        view_note(view, NOTE_INFO, "Solving the game for perfect play. This is done only once.");
    if (percent < 0 && view->table_percent >= 0) view_note(view, NOTE_INFO, "Solving has ended.");
    view->table_percent = percent;
}

int view_own_seat(const View *view) {
    int mover = view->position.seat;
    if (!view_is_seated(view)) return 0;
    return view->seats[mover - 1].mine ? mover : seat_other(mover);
}

bool view_is_deserted(const View *view) {
    return view->room_closed || view->seats[0].left || view->seats[1].left;
}

Question view_question(const View *view) {
    int seat = view_own_seat(view);
    if (view->busy || !seat) return QUESTION_NONE;
    if (view->stage == STAGE_PLAYING && seat == view->position.seat) return QUESTION_MOVE;
    if (view->stage == STAGE_OVER && !view->seats[seat - 1].offers_rematch &&
        !view->in_tournament && !view_is_deserted(view))
        return QUESTION_AGAIN;
    return QUESTION_NONE;
}

int64_t view_clock_ms(const View *view, int seat) {
    int64_t left = view->seats[seat - 1].clock_ms;
    if (view->stage == STAGE_PLAYING && view->position.seat == seat && !view->offline)
        left -= view->now_ms - view->clocks_at_ms;
    return left > 0 ? left : 0;
}
