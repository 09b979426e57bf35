#include "common/ai/extras.h"

#include <string.h>

#include "common/base/rng.h"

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

uint64_t extras_shape(const Game *game, const Position *position) {
    if (extras_of(game)->shape) return extras_of(game)->shape(position);
    uint64_t words[sizeof *position / sizeof(uint64_t)], hash = 0;
    memcpy(words, position, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++) hash = rng_mix(hash + words[i] + 1);
    return hash;
}
