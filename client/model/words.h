/* The sentences that both displays and the listings use. Each is returned by value, so it can be
 * passed straight to a printf as words_x(...).text. */
#pragma once

#include "client/model/view.h"

typedef struct {
    char text[512];
} Words;

Words words_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* "Player 1 (ann)" */
Words words_player(const Transcript *record, int seat);
/* "Player 1 (ann) wins with three in a row." */
Words words_result(const Transcript *record);
/* "2 wins (50%), 1 loss (25%), 1 draw (25%)" */
Words words_score(int64_t wins, int64_t losses, int64_t draws);
/* "2 won (50%), 1 lost (25%), 1 drawn (25%)" */
Words words_short_score(int64_t wins, int64_t losses, int64_t draws);
/* "4:58", "1:00:00", and "0:09.3" near the end. */
Words words_time_left(int64_t ms);
/* "5+3" for five minutes and three seconds a move, as --clock takes it; "none" for no clock. */
Words words_clock(PushClock clock);

/* What is being asked, or else what is being waited for. */
Words words_status(const View *view);

/* The rules and the typed commands, in lines of at most 76 columns. */
const char *words_rules(const Game *game);
const char *words_commands(void);
