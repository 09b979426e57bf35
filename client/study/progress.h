/* A progress bar on standard error, drawn only if that is a terminal. Start with {.label = ...}. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *label;
    double started_s, drawn_s;
    bool drawn;
} Progress;

/* Seconds on a clock that never goes back. */
double progress_now_s(void);

/* `done` is from 0 to 1. */
void progress_show(Progress *progress, double done);
/* Wipes the bar. */
void progress_end(Progress *progress);
