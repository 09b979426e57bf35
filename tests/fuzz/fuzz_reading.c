/* Whatever is read from a server's lines must be safe to show, to play on and to look back through.
 */
#include "common/base/text.h"
#include "proto/reading.h"

static void check_sound(const Match *match) {
    Move legal[GAME_MAX_MOVES];
    if (match_status(match) == MATCH_PLAYING)
        CHECK(match->terms.game->legal(&match->position, legal) > 0 && match_plies_left(match) > 0);
    for (int i = 0; i < 2; i++)
        CHECK(!match->players[i].name || text_printable_length(match->players[i].name) > 0);
    CHECK(match->result.winner <= 2 && match_deadline(match) >= 0);
}

static void take(const Json *message, Match *match) {
    Fault fault;
    Match read;
    if (read_snapshot(message, 0, &read, &fault)) check_sound(&read);
    match_free(&read);
    if (!read_update(message, 0, match)) {
        match_free(match);
        if (!read_match(message, 0, match, &fault)) return;
    }
    check_sound(match);
    Move last;
    Position replayed = match_position_at(match, match->ply, &last);
    CHECK(!memcmp(&replayed, &match->position, sizeof replayed) && last == match->last);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Match match = {0};
    for (size_t start = 0, end; start < size; start = end + 1) {
        for (end = start; end < size && data[end] != '\n';) end++;
        Fault fault;
        Json *message = json_parse((Span){(const char *)data + start, end - start}, &fault);
        take(message, &match);
        json_free(message);
    }
    match_free(&match);
    return 0;
}
