/* Both readers of a server's lines. Whatever is decoded must be safe to show and to play through.
 */
#include "client/load/glance.h"
#include "common/base/text.h"
#include "proto/push.h"

static void play_through(const PushMoves *played) {
    Position position = played->start;
    for (int i = 0; i < played->count; i++) {
        Move legal[GAME_MAX_MOVES];
        int count = played->game->legal(&position, legal);
        CHECK(memchr(legal, played->moves[i], (size_t)count));
        played->game->play(&position, played->moves[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span line = {(const char *)data, size};
    Glance glance = glance_at(line);
    CHECK(glance.room >= -1 && glance.ply >= -1);

    Push push;
    Fault fault;
    if (!push_decode(line, &push, &fault)) return 0;
    CHECK(text_printable_length(push.room) >= 0 && push.seat >= 0 && push.seat <= 2);
    if (push.type == PUSH_CHAT) CHECK(text_printable_length(push.chat.text) >= 0);
    if (push.type == PUSH_DETAILS) play_through(&push.details.played);
    if (push.type == PUSH_RECORD) play_through(&push.record.played);
    Move legal[GAME_MAX_MOVES];
    if (push.type == PUSH_TURN) CHECK(push.turn.game->legal(&push.turn.position, legal) > 0);
    push_free(&push);
    return 0;
}
