#include "common/ai/search.h"

#include <math.h>

#include "common/ai/mcts.h"

static const float EXPLORATION = 0.7f;

static Move kind_of(const Search *search, Move move) {
    const Extras *extras = extras_of(search->game);
    return extras->representative ? extras->representative(search->position, move) : move;
}

/* The index of the move, or of one that differs only in name; findings->count if there is none. */
static int find_move(const Search *search, const Findings *findings, Move move) {
    int i = 0;
    for (move = kind_of(search, move); i < findings->count; i++)
        if (kind_of(search, findings->moves[i].move) == move) break;
    return i;
}

/* One of each kind, in a random order, so that the first of the best is a fair pick among them. */
static void list_moves(const Search *search, Rng *rng, Findings *findings) {
    Move moves[GAME_MAX_MOVES];
    int count = search->game->legal(search->position, moves);
    bool has_kinds = extras_of(search->game)->representative;
    findings->count = 0;
    for (int i = 0; i < count; i++) {
        int other = i + (int)rng_below(rng, count - i);
        SWAP(moves[i], moves[other]);
        if (!has_kinds || find_move(search, findings, moves[i]) == findings->count)
            findings->moves[findings->count++] = bounds_unknown(moves[i]);
    }
}

static void settle(Bounds *bounds, int value) { bounds->floor = bounds->ceiling = value; }

static void find_bounds(const Search *search, Findings *findings) {
    const Game *game = search->game;
    if (search->looks_up && value_can_look_up(game, search->table)) {
        for (Bounds *each = findings->moves; each < findings->moves + findings->count; each++)
            settle(each, value_of_move(game, search->table, search->position, each->move));
        return;
    }
    if (search->known && search->known_outlook.proved)
        settle(&findings->moves[find_move(search, findings, search->known)],
               search->known_outlook.value);
    proof_narrow(&(Proof){game, search->position, search->plies_left, search->effort.depth,
                          search->effort.proof_work, search->every_move},
                 findings->moves, findings->count);
}

/* Keeps a score within the bounds. */
static Outlook outlook_of(const Search *search, Bounds bounds, double score) {
    if (bounds_meet(bounds)) return outlook_proved(value_within(bounds.floor, search->plies_left));
    score = fmax(score, outlook_proved(bounds.floor).estimate);
    score = fmin(score, outlook_proved(bounds.ceiling).estimate);
    return outlook_estimated(score);
}

static bool is_known(const Search *search, Move move) {
    return search->known && kind_of(search, move) == kind_of(search, search->known);
}

static Outlook outlook_before_playouts(const Search *search, Bounds bounds) {
    return outlook_of(search, bounds,
                      is_known(search, bounds.move) ? search->known_outlook.estimate : 0.5);
}

static bool is_better(Outlook a, Outlook b) {
    return a.estimate != b.estimate ? a.estimate > b.estimate
                                    : value_rank(a.value) > value_rank(b.value);
}

static void consider(Findings *findings, Move move, Outlook outlook) {
    if (findings->best && !is_better(outlook, findings->outlook)) return;
    findings->best = move;
    findings->outlook = outlook;
}

void search_run(const Search *search, Rng *rng, Findings *findings) {
    CHECK(!search->position->result.reason && search->plies_left >= 1);
    list_moves(search, rng, findings);
    find_bounds(search, findings);

    Move open[GAME_MAX_MOVES];
    int open_count = 0;
    Bounds position = {0, VALUE_WORST, VALUE_WORST};
    findings->best = 0;
    for (const Bounds *each = findings->moves; each < findings->moves + findings->count; each++) {
        position.floor = value_better(position.floor, each->floor);
        position.ceiling = value_better(position.ceiling, each->ceiling);
        if (search->effort.playouts && each->floor <= 0 && each->ceiling >= 0 &&
            !bounds_meet(*each) && !is_known(search, each->move))
            open[open_count++] = each->move;
        else
            consider(findings, each->move, outlook_before_playouts(search, *each));
    }
    if (open_count && position.floor <= 0 && !bounds_meet(position)) {
        Mcts mcts = {search->game, search->position,        search->plies_left,
                     EXPLORATION,  search->effort.playouts, search->effort.playout_work};
        Favourite favourite = mcts_choose(&mcts, open, open_count, rng);
        Bounds bounds = findings->moves[find_move(search, findings, favourite.move)];
        consider(findings, favourite.move, outlook_of(search, bounds, favourite.score));
    }
    /* A proved move may be the best in sight while another is still open. */
    findings->outlook = outlook_of(search, position, findings->outlook.estimate);
    for (int i = findings->count; i-- && bounds_meet(position);)
        if (findings->moves[i].floor == position.floor) findings->best = findings->moves[i].move;
}

Outlook search_outlook(const Search *search, const Findings *findings, Move move) {
    Bounds bounds = findings->moves[find_move(search, findings, move)];
    return bounds.move == findings->best ? outlook_of(search, bounds, findings->outlook.estimate)
                                         : outlook_before_playouts(search, bounds);
}
