/* Every game that there is. */
#pragma once

#include "common/rules/game.h"

/* A line for each game, the default first. X(name) stands for `game_name`. */
// clang-format off
#define GAMES(X) \
    X(tictactwo) \
    X(tictactoe) \
    X(tictactwo_original) \
    X(connect4) \
    X(ultimate) \
    X(reversi)
// clang-format on

#define GAME_DECLARATION(name) extern const Game game_##name;
#define GAME_INDEX(name) GAME_INDEX_##name,
GAMES(GAME_DECLARATION)
enum { GAMES(GAME_INDEX) GAME_COUNT };

extern const Game *const game_list[GAME_COUNT];

/* A listed game's place in game_list. */
int game_index(const Game *game);
/* By name or title, in any letter case; NULL if there is none. */
const Game *game_find(const char *name);
/* The first game that can read this position; or else the one that it was most likely meant for. */
const Game *game_guess(const char *position);

/* Their names as a choice to put in a sentence: "a, b or c". */
typedef struct {
    char text[256];
} GameNames;
GameNames game_names(void);
