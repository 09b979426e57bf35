/* One game as it is stored: its terms, its players and its steps. Every position follows from these
 * by replaying. A record owns its names and steps; the holder calls record_free. */
#pragma once

#include "common/rules/result.h"
#include "proto/limits.h"
#include "proto/request.h"

typedef struct {
    const Game *game;
    Position start;
    int move_limit;
    TimeControl clock;
    bool is_private;
    int64_t tournament; /* 0 for none */
    int refusal_limit;  /* refused moves in one turn that forfeit the game; 0 for no limit */
} Terms;

typedef struct {
    int64_t id; /* the account's; 0 for the computer */
    char *name; /* NULL while the seat is empty */
} Sitter;

typedef struct {
    int64_t match;
    char code[CODE_SIZE];
    Terms terms;
    Sitter players[2];
    Buf steps;
    Result result;
    int64_t started_at, ended_at; /* wall time; 0 until it happens */
} GameRecord;

enum { STEP_TEXT_SIZE = 33 };

/* A move that was played, or refused. */
typedef struct {
    int seat;
    Refusal refusal;
    int64_t at_ms;    /* since the game started */
    int64_t clock_ms; /* what the seat then had left; 0 with no clock */
    char text[STEP_TEXT_SIZE];
} Step;

void record_add_step(GameRecord *record, const Step *step);

/* Reads from the front of *steps, which starts as record_steps(record). False at the end, and at
 * damage, which leaves *steps not empty. */
bool record_next_step(Span *steps, Step *step);

static inline Span record_steps(const GameRecord *record) {
    return (Span){record->steps.data, record->steps.size};
}

typedef struct {
    Position position;
    int ply;
    int64_t clock_ms[2];
    int refusals[2];
    Move moves[GAME_MAX_PLIES];
} Replay;

/* False if the steps are damaged or break the rules. */
bool record_replay(const GameRecord *record, Replay *replay);

void record_free(GameRecord *record);
