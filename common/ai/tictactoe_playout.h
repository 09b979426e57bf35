/* Random games of tic-tac-toe. */
#pragma once

#include "common/ai/playout.h"

void tictactoe_playout(const Playout *playout);
