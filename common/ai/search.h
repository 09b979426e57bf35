/* The one search, for every game and every use. It proves what it can (proof.h), and estimates the
 * rest (mcts.h); or, given a solved game's values, looks them up. It is bounded by work and never
 * by time, so the same Rng gives the same answer. It keeps no state, so any thread may call it. */
#pragma once

#include "common/ai/proof.h"
#include "common/ai/value.h"
#include "common/base/rng.h"

/* A unit of work is about one move tried: some tens of nanoseconds. */
typedef struct {
    int depth;          /* the most plies that a proof may take */
    int64_t proof_work; /* for that */
    int playouts;       /* 0 takes every unproved move for even */
    int64_t playout_work;
} Effort;

/* For a strong move: about a tenth of a second. */
#define EFFORT_STRONG ((Effort){PROOF_MAX_DEPTH, 1000000, INT32_MAX, 3000000})
/* For analysis: about a second. */
#define EFFORT_ANALYSIS ((Effort){PROOF_MAX_DEPTH, 10000000, INT32_MAX, 5000000})

typedef struct {
    const Game *game;
    const Position *position; /* unfinished */
    int plies_left;           /* after them, the game is drawn */
    Effort effort;
    bool every_move; /* prove the other moves too, once the best is known */
    /* Look the values up if that can be done, with `table` if the game needs one. */
    bool looks_up;
    const Table *table;
    /* Optional: a move that has been searched already, from the position that it leads to. */
    Move known;
    Outlook known_outlook;
} Search;

typedef struct {
    Move best;
    Outlook outlook; /* of the position */
    int count;
    Bounds moves[GAME_MAX_MOVES]; /* read them with search_outlook */
} Findings;

/* Of moves that look equally good, each is as likely to be the best. */
void search_run(const Search *search, Rng *rng, Findings *findings);

/* What was found of a legal move. The estimate of an unproved one says nothing, unless it is the
 * best or the known one. */
Outlook search_outlook(const Search *search, const Findings *findings, Move move);
