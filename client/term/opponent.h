/* A bot's command as the other player of a local game. The holder calls opponent_stop, lets the
 * loop run out, and then calls opponent_close and lets it run out again. */
#pragma once

#include "client/bot/runner.h"
#include "client/model/view.h"

typedef struct {
    /* Set by the holder, before opponent_open */
    View *view;
    int64_t move_ms;
    int64_t pause_ms;               /* before it is asked, so that the eye can follow */
    void (*on_change)(void *owner); /* of the view, or of what opponent_tick would do */
    void *owner;

    Output errors;
    Runner runner;
} Opponent;

/* Under a full screen, what it writes to a terminal is held back until opponent_close. */
void opponent_open(Opponent *opponent, uv_loop_t *loop, BotCommand *command, bool full_screen);
/* Is to be called after any event, and ten times a second. */
void opponent_tick(Opponent *opponent);
void opponent_stop(Opponent *opponent);
void opponent_close(Opponent *opponent);
