/* Games that are not in the product, with what the listed ones lack. */
#pragma once

#include "common/games/list.h"

/* Cells with counts, a seat that moves twice running, and a board that is not square. */
extern const Game game_kalah;
/* The largest board. The build takes it from docs/adding-a-game.md. */
extern const Game game_gomoku;
