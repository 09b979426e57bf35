#include "common/games/list.h"

#include <stdio.h>

#include "common/base/text.h"

#define GAME_ADDRESS(name) &game_##name,
const Game *const game_list[GAME_COUNT] = {GAMES(GAME_ADDRESS)};

int game_index(const Game *game) {
    int index = 0;
    while (index < GAME_COUNT - 1 && game_list[index] != game) index++;
    return index;
}

const Game *game_find(const char *name) {
    for (int i = 0; i < GAME_COUNT; i++)
        if (text_same(name, game_list[i]->name) || text_same(name, game_list[i]->title))
            return game_list[i];
    return NULL;
}

const Game *game_guess(const char *position) {
    const Game *alike = NULL; /* in the length of its first row */
    for (int i = 0; i < GAME_COUNT; i++) {
        const Game *game = game_list[i];
        if (game_read_position(game, position, &(Position){0}, &(Fault){""})) return game;
        size_t row = strcspn(game->start, "/");
        if (!alike && strcspn(position, "/") == row && position[row]) alike = game;
    }
    return alike ? alike : game_list[0];
}

GameNames game_names(void) {
    GameNames names = {0};
    for (int i = 0; i < GAME_COUNT; i++) {
        size_t used = strlen(names.text);
        const char *joint = i == GAME_COUNT - 1 ? " or " : ", ";
        snprintf(names.text + used, sizeof names.text - used, "%s%s", i ? joint : "",
                 game_list[i]->name);
    }
    return names;
}
