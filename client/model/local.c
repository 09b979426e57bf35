#include "client/model/local.h"

#include <stdio.h>

#include "common/ai/value.h"
#include "common/base/text.h"

typedef struct {
    Source source;
    View *view;
    TableSlot *slot;
    Level level;
    Rng rng;
    int64_t pause_ms, shown_at_ms;
    bool hint_wanted;
} Local;

static void show(Local *local) {
    local->shown_at_ms = local->view->now_ms;
    view_show_latest(local->view);
}

static void play(Local *local, const char *move) {
    Transcript *record = &local->view->record;
    Refusal refusal = transcript_play(record, move);
    if (refusal)
        view_note(local->view, NOTE_REFUSAL, "%s", refusal_message(record->game, refusal));
    else
        show(local);
}

static void end_game(Local *local, int winner, Reason reason) {
    local->view->record.result = (Result){winner, reason};
    show(local);
}

/* The players change seats, and so take turns to start. */
static void play_again(Local *local) {
    View *view = local->view;
    Transcript before = view->record;
    Seat first = view->seats[0];
    view->seats[0] = view->seats[1];
    view->seats[1] = first;
    for (int i = 0; i < 2; i++)
        memcpy(view->record.players[i], before.players[1 - i], TRANSCRIPT_NAME_SIZE);
    view->record.plies = 0;
    view->record.result = (Result){0};
    view->match++;
    show(local);
}

static void act(Source *source, const Action *action) {
    Local *local = CONTAINER_OF(source, Local, source);
    View *view = local->view;
    if (action->kind == ACTION_MOVE) play(local, action->text);
    if (action->kind == ACTION_AGAIN) play_again(local);
    if (action->kind == ACTION_DRAW) end_game(local, 0, REASON_AGREED);
    if (action->kind == ACTION_RESIGN)
        end_game(local, seat_other(view_own_seat(view)), REASON_RESIGNED);
    if (action->kind == ACTION_HINT) view->busy = local->hint_wanted = true;
}

static Move choose(Local *local, Level level, char text[MOVE_TEXT_SIZE]) {
    const View *view = local->view;
    const Game *game = view->record.game;
    Move move = level_choose(game, local->slot->table, level, &view->position,
                             view->record.move_limit - view->ply, &local->rng);
    game->write_move(move, text);
    return move;
}

/* Asks for the table if the level needs it and it is not here. */
static bool can_choose(Local *local, Level level) {
    if (!level_needs_table(local->view->record.game, level) || local->slot->table) return true;
    local->slot->wanted = true;
    return false;
}

/* A table on disk is worth waiting for; one that has to be built is not. */
static void give_hint(Local *local) {
    View *view = local->view;
    bool exact = can_choose(local, LEVEL_PERFECT);
    if (!exact && local->slot->percent < 0 && !local->slot->failed) return;
    view->busy = local->hint_wanted = false;
    char text[MOVE_TEXT_SIZE];
    Move move = choose(local, exact ? LEVEL_PERFECT : LEVEL_HARD, text);
    int value =
        exact ? value_of_move(view->record.game, local->slot->table, &view->position, move) : 0;
    view_show_hint(view, text, exact ? &value : NULL);
}

static void move_computer(Local *local) {
    char text[MOVE_TEXT_SIZE];
    if (!can_choose(local, local->level)) {
        if (local->slot->failed) view_fail(local->view, local->slot->fault.text);
    } else if (local->view->now_ms - local->shown_at_ms >= local->pause_ms) {
        choose(local, local->level, text);
        play(local, text);
    }
}

static void tick(Source *source) {
    Local *local = CONTAINER_OF(source, Local, source);
    View *view = local->view;
    view_show_table(view, local->slot->percent);
    if (local->hint_wanted) give_hint(local);
    if (view->stage == STAGE_PLAYING && view->seats[view->position.seat - 1].computer)
        move_computer(local);
}

static void set_up_game(Transcript *record, const Setup *setup) {
    Fault fault;
    transcript_init(record, setup_game(setup));
    if (setup->move_limit) record->move_limit = setup->move_limit;
    if (*setup->position)
        CHECK(game_read_start(record->game, setup->position, &record->start, &fault));
}

static void seat_players(View *view, const Setup *setup, const LocalOptions *options) {
    static const char *const usual[2] = {"Left", "Right"};
    int first = setup->seat == 2; /* the index of the first person's seat */
    for (int person = 0; person < 2; person++) {
        Seat *seat = &view->seats[person ^ first];
        char *name = view->record.players[person ^ first];
        seat->computer = setup->vs_computer && person == 1;
        seat->mine = !seat->computer;
        if (seat->computer)
            snprintf(name, TRANSCRIPT_NAME_SIZE, "computer (%s)", level_name(setup->level));
        else if (options->names[person])
            text_copy(name, TRANSCRIPT_NAME_SIZE, options->names[person]);
        else if (!*name || setup->vs_computer)
            text_copy(name, TRANSCRIPT_NAME_SIZE, setup->vs_computer ? "you" : usual[person]);
    }
}

Source *local_open(View *view, const Setup *setup, const LocalOptions *options, TableSlot *slot) {
    Local *local = mem_alloc(sizeof *local);
    *local = (Local){{act, tick}, view, slot, setup->level, {options->seed}, options->pause_ms};
    if (options->saved)
        view->record = *options->saved;
    else
        set_up_game(&view->record, setup);
    seat_players(view, setup, options);
    view->match = 1;
    show(local);
    if (setup->vs_computer) can_choose(local, setup->level);
    return &local->source;
}
