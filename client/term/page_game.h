/* The page of a game that is played, watched or replayed. */
#pragma once

#include "client/term/page.h"

extern const Page page_game;
