#include "common/ai/extras.h"

extern const Extras extras_tictactwo, extras_tictactoe, extras_tictactwo_original, extras_connect4,
    extras_ultimate, extras_reversi;
static const Extras *const list[] = {&extras_tictactwo,          &extras_tictactoe,
                                     &extras_tictactwo_original, &extras_connect4,
                                     &extras_ultimate,           &extras_reversi};

const Extras *extras_of(const Game *game) {
    static const Extras none;
    for (size_t i = 0; i < COUNT_OF(list); i++)
        if (list[i]->game == game) return list[i];
    return &none;
}
