/* The full-screen display, played by typing, by arrow keys or by mouse. */
#pragma once

#include "client/term/app.h"

/* Whether standard input and output are a terminal that can take it. */
bool screen_is_possible(void);

Display *screen_open(App *app);
