#include "common/ai/advice.h"

#include <math.h>

static const double BIG_DROP = 0.1;
#define EFFORT_REVIEW ((Effort){PROOF_MAX_DEPTH, 600000, INT32_MAX, 1200000})

Hint hint_find(const Match *match, const Table *table, Rng *rng) {
    Findings findings;
    search_run(&(Search){match->terms.game, &match->position, match_plies_left(match),
                         EFFORT_STRONG, .looks_up = true, .table = table},
               rng, &findings);
    return (Hint){findings.best, findings.outlook};
}

const char *verdict_code(Verdict verdict) {
    static const char *const codes[VERDICT_COUNT] = {"best", "good", "threw_win", "threw_draw",
                                                     "mistake"};
    return codes[verdict];
}

static Verdict verdict_of(Outlook best, Outlook played) {
    if (!best.proved || !played.proved) {
        double drop = best.estimate - played.estimate;
        return drop <= 0 ? VERDICT_BEST : drop < BIG_DROP ? VERDICT_GOOD : VERDICT_MISTAKE;
    }
    if (played.value == best.value) return VERDICT_BEST;
    if (best.value > 0 && played.value <= 0) return VERDICT_THREW_WIN;
    return best.value == 0 ? VERDICT_THREW_DRAW : VERDICT_GOOD;
}

/* It looks at the other moves only to name a better one, since a tournament grades every ply. */
static Judgement look_up(const Search *search, Move played) {
    const Game *game = search->game;
    const Position *position = search->position;
    int best = value_of_position(game, search->table, position);
    int value = value_of_move(game, search->table, position, played);
    Judgement judgement = {position->seat, played,
                           outlook_proved(value_within(best, search->plies_left)),
                           outlook_proved(value_within(value, search->plies_left))};
    judgement.verdict = verdict_of(judgement.best, judgement.played);
    Move moves[GAME_MAX_MOVES];
    int count = judgement.verdict == VERDICT_BEST ? 0 : game->legal(position, moves);
    for (int i = 0; i < count && !judgement.better; i++)
        if (value_of_move(game, search->table, position, moves[i]) == best)
            judgement.better = moves[i];
    return judgement;
}

Judgement advice_judge(const Search *search, Move played) {
    if (search->looks_up && value_can_look_up(search->game, search->table))
        return look_up(search, played);
    Findings findings;
    search_run(search, &(Rng){0}, &findings);
    Judgement judgement = {search->position->seat, played, findings.outlook,
                           search_outlook(search, &findings, played)};
    judgement.best.estimate = fmax(judgement.best.estimate, judgement.played.estimate);
    if (played != findings.best) judgement.verdict = verdict_of(judgement.best, judgement.played);
    if (judgement.verdict != VERDICT_BEST) judgement.better = findings.best;
    return judgement;
}

/* A move's outlook, from that of the position which it leads to. */
static Outlook outlook_before(Outlook after, bool same_seat) {
    if (after.proved) return outlook_proved(value_add_ply(same_seat ? after.value : -after.value));
    return same_seat ? after : outlook_estimated(1 - after.estimate);
}

static void judge_ply(const Match *match, const Table *table, int ply, const Position *position,
                      Move move, Judgement judgements[]) {
    Search search = {
        match->terms.game, position,           match_plies_left(match) + match->ply - ply,
        EFFORT_REVIEW,     .every_move = true, .looks_up = true,
        .table = table};
    if (game_is_solved(search.game)) {
        CHECK(value_can_look_up(search.game, table));
    } else if (ply + 1 < match->ply) {
        const Judgement *next = &judgements[ply + 1];
        search.known = move;
        search.known_outlook = outlook_before(next->best, next->seat == position->seat);
    } else if (!match->position.result.reason && match_plies_left(match)) {
        /* The game stopped short of its end, so no later judgement tells where this move led. */
        Findings last;
        search_run(&(Search){search.game, &match->position, search.plies_left - 1, EFFORT_REVIEW},
                   &(Rng){0}, &last);
        search.known = move;
        search.known_outlook = outlook_before(last.outlook, match->position.seat == position->seat);
    }
    judgements[ply] = advice_judge(&search, move);
}

void review_ply(const Match *match, const Table *table, int ply, Judgement judgements[]) {
    Move moves[GAME_MAX_PLIES], last;
    match_moves(match, moves);
    Position position = match_position_at(match, ply, &last);
    judge_ply(match, table, ply, &position, moves[ply], judgements);
}

void review_match(const Match *match, const Table *table, Judgement judgements[]) {
    Move moves[GAME_MAX_PLIES];
    match_moves(match, moves);
    Position positions[GAME_MAX_PLIES];
    for (int ply = 0; ply < match->ply; ply++) {
        positions[ply] = ply ? positions[ply - 1] : match->terms.start;
        if (ply) match->terms.game->play(&positions[ply], moves[ply - 1]);
    }
    for (int ply = match->ply; ply--;)
        judge_ply(match, table, ply, &positions[ply], moves[ply], judgements);
}
