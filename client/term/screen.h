/* The full-screen display, played by typing, by arrow keys or by mouse. */
#pragma once

#include "client/term/app.h"

Display *screen_open(App *app);
