/* Hints, and verdicts on moves. Their values are about the match, so a win that its move limit
 * would cut short counts as a draw. They keep no state, so any thread may call them. */
#pragma once

#include "common/ai/search.h"
#include "common/rules/match.h"

typedef struct {
    Move move;
    Outlook outlook;
} Hint;

/* For a match that is not over. Without the game's table, it searches as `hard` does. */
Hint hint_find(const Match *match, const Table *table, Rng *rng);

typedef enum {
    VERDICT_BEST,
    VERDICT_GOOD,       /* the same outcome by a worse way, or a small drop in the estimate */
    VERDICT_THREW_WIN,  /* proved */
    VERDICT_THREW_DRAW, /* proved */
    VERDICT_MISTAKE,    /* a big drop in the estimate */
    VERDICT_COUNT
} Verdict;

/* As in the protocol: "best", "good", "threw_win", "threw_draw", "mistake". */
const char *verdict_code(Verdict verdict);
static inline bool verdict_keeps_value(Verdict verdict) { return verdict <= VERDICT_GOOD; }

typedef struct {
    int seat;
    Move move;      /* as played */
    Outlook best;   /* of the position before the move */
    Outlook played; /* of the move */
    Verdict verdict;
    Move better; /* 0 if a best move was played */
} Judgement;

/* Judges a legal move by that search, which always gives the same answer. */
Judgement advice_judge(const Search *search, Move played);

/* Judges one ply. There is a judgement for each of the match's, and the later ones come first,
 * since each learns from the next. It needs the table if table_needed. It takes microseconds in a
 * solved game, and otherwise half of what `hard` takes. */
void review_ply(const Match *match, const Table *table, int ply, Judgement judgements[]);
/* The same for them all. */
void review_match(const Match *match, const Table *table, Judgement judgements[]);
