/* Games that are not in the product, with what the listed ones lack. They are not named game_*,
 * so that the same games can still be added to the list. */
#pragma once

#include "common/games/list.h"

/* Cells with counts, a seat that moves twice running, and a board that is not square. */
extern const Game sample_kalah;
/* The largest board. The build takes it from docs/adding-a-game.md. */
extern const Game sample_gomoku;
