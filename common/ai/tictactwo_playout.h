/* Random games of Tic-Tac-Two. */
#pragma once

#include "common/ai/playout.h"

void tictactwo_playout(const Playout *playout);
