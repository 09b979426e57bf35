/* A position as lines of plain ASCII. */
#pragma once

#include "common/base/buf.h"
#include "common/rules/game.h"

void plain_board_write(const Game *game, const Position *position, Buf *out);
