/* Draws the View's scene. Every mark has a shape as well as a colour. */
#pragma once

#include "client/term/page.h"

/* The board and the hands at the left, and the scene's buttons at (y, x). Returns the first line
 * that is free below them all. */
int page_board_draw(Screen *screen, int y, int x);

/* The key of the piece that has been chosen for the next move, which is the typed line; or "". */
const char *page_board_chosen(const Screen *screen);

/* NULL if the seat's pieces are shown by their marks. */
const char *page_board_disc(const Canvas *canvas, const Scene *scene, int seat);
/* Draws what a seat's pieces look like, and returns the column after it. */
int page_board_draw_mark(Screen *screen, int y, int x, int seat);

/* Whether the scene has buttons to draw. */
bool page_board_has_buttons(const Scene *scene);
