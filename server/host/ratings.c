#include "server/host/ratings.h"

#include <math.h>

#include "common/base/text.h"
#include "proto/writer.h"
#include "server/host/commands.h"
#include "server/tournament/elo.h"
#include "server/tournament/standings.h"

static Rating rating_of(Core *core, const Game *game, const char *name) {
    Rating rating = {.value = ELO_START};
    text_copy(rating.name.text, NAME_SIZE, name);
    core->storage->host->find_rating(core->storage, game, &rating);
    return rating;
}

static void adjust(Core *core, const Game *game, Rating rating, double gain, int games) {
    rating.value += gain;
    rating.games += games;
    core->storage->host->save_rating(core->storage, game, &rating);
}

/* A player who sets up the position or the move limit could hand out any result. */
static bool is_rated(const Room *room) {
    const Terms *terms = &room->game.terms;
    for (const Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (!seat->player || !seat->player->account.registered) return false;
    bool usual = !terms->is_private && terms->move_limit == terms->game->move_limit &&
                 !memcmp(&terms->start, &terms->game->start, sizeof terms->start);
    return room->game.result.reason != REASON_ABORTED && (usual || terms->tournament);
}

double ratings_note_result(Core *core, const Room *room) {
    if (!is_rated(room)) return 0;
    const Game *game = room->game.terms.game;
    Rating first = rating_of(core, game, room->seats[0].player->name);
    Rating second = rating_of(core, game, room->seats[1].player->name);
    double gain = elo_gain(first.value, second.value, standings_points(room->game.result, 1));
    adjust(core, game, first, gain, 1);
    adjust(core, game, second, -gain, 1);
    return gain;
}

void ratings_take_back(Core *core, const Game *game, const char *first, const char *second,
                       double gain) {
    adjust(core, game, rating_of(core, game, first), -gain, -1);
    adjust(core, game, rating_of(core, game, second), gain, -1);
}

void handle_leaderboard(Session *session, Request *request) {
    Storage *storage = session->core->storage;
    const Game *game = request_game(request, game_list[0]);
    int limit = (int)request_int(request, "limit", 1, LIMIT_PAGE, DEFAULT_PAGE);
    if (request->error) return;
    Rating best[LIMIT_PAGE];
    int count = storage->host->list_ratings(storage, game, best, limit);
    Buf *out = session_reply(session, "leaderboard");
    write_text(out, "game", game->name);
    write_array(out, "players");
    for (int i = 0; i < count; i++) {
        write_object(out, NULL);
        write_text(out, "name", best[i].name.text);
        write_int(out, "rating", llround(best[i].value));
        write_int(out, "games", best[i].games);
        write_object_end(out);
    }
    write_array_end(out);
    session_reply_end(session);
}
