#include "server/host/ratings.h"

#include <math.h>

#include "server/tournament/standings.h"

enum { ELO_START = 1500, ELO_K = 32 };

double ratings_gain(double rating, double opponent, double score) {
    double expected = 1 / (1 + pow(10, (opponent - rating) / 400));
    return ELO_K * (score - expected);
}

/* A player who sets up the position or the move limit could hand out any result. And an absence
 * that began with both away may be the server's own. */
bool ratings_count(const Match *match) {
    const Terms *terms = &match->terms;
    Reason reason = match->result.reason;
    if (reason == REASON_ABORTED || (reason == REASON_ABANDONED && match->paused) ||
        !match_both_have_moved(match))
        return false;
    return terms->tournament ||
           (!terms->is_private && terms->move_limit == terms->game->move_limit &&
            terms_have_usual_start(terms));
}

double ratings_add(Storage *storage, const Match *match) {
    const Game *game = match->terms.game;
    int64_t first = match->players[0].account, second = match->players[1].account;
    double ratings[] = {storage->host->rating_to_change(storage, game, first, ELO_START),
                        storage->host->rating_to_change(storage, game, second, ELO_START)};
    double gain = ratings_gain(ratings[0], ratings[1], standings_points(match->result, 1));
    storage->host->save_rating(storage, game, first, ratings[0] + gain, 1);
    storage->host->save_rating(storage, game, second, ratings[1] - gain, 1);
    return gain;
}

void ratings_take_back(Storage *storage, const Tournament *tournament, const Fixture *fixture) {
    if (!fixture->rated) return;
    const Game *game = tournament->settings.game;
    for (int side = 0; side < 2; side++) {
        int64_t account = tournament->entrants[fixture->entrants[side]].account;
        double rating = storage->host->rating_to_change(storage, game, account, ELO_START);
        double gain = side ? -fixture->rating_gain : fixture->rating_gain;
        storage->host->save_rating(storage, game, account, rating - gain, -1);
    }
}
