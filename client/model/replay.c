#include "client/model/replay.h"

typedef struct {
    Source source;
    View *view;
} Replay;

static void act(Source *source, const Action *action) {
    View *view = CONTAINER_OF(source, Replay, source)->view;
    if (action->kind == ACTION_GO_TO && action->ply >= 0 && action->ply <= view->record.plies)
        view_show_ply(view, action->ply);
}

static void tick(Source *source UNUSED) {}

Source *replay_open(View *view, const Transcript *record) {
    Replay *replay = mem_alloc(sizeof *replay);
    *replay = (Replay){{act, tick}, view};
    view->is_replay = true;
    view->record = *record;
    view->match = 1;
    view_show_ply(view, 0);
    return &replay->source;
}
