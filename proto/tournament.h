/* The words that hosts, clients and the server use for tournaments. */
#pragma once

#include "common/rules/result.h"
#include "proto/limits.h"

enum {
    DEFAULT_OPENINGS = 2,
    DEFAULT_TOURNAMENT_INITIAL_MS = 60 * 1000,
    DEFAULT_TOURNAMENT_INCREMENT_MS = 1000,
};

#define TOURNAMENT_MAX_SEED ((INT64_C(1) << 53) - 1) /* exact in any JSON reader */

typedef enum { FORMAT_ROUND_ROBIN, FORMAT_SWISS, FORMAT_COUNT } TournamentFormat;

typedef enum {
    TOURNAMENT_PREPARING, /* waits for the solved table */
    TOURNAMENT_RUNNING,
    TOURNAMENT_PAUSED,
    TOURNAMENT_FINISHED,
    TOURNAMENT_STATUS_COUNT
} TournamentStatus;

typedef struct {
    char name[NAME_SIZE];
    const Game *game;
    TournamentFormat format;
    int64_t rounds;
    int64_t openings; /* 0 plays from the empty board */
    int64_t seed;
    int64_t initial_ms, increment_ms, move_limit;
    int64_t parallel; /* games at once, an entrant */
    int64_t wait_ms;  /* for an entrant who is away */
    int64_t rest_ms;  /* between an entrant's games */
} TournamentSettings;

const char *tournament_format_code(TournamentFormat format);
/* FORMAT_COUNT for an unknown code. */
TournamentFormat tournament_format_find(const char *code);

const char *tournament_status_code(TournamentStatus status);
/* TOURNAMENT_STATUS_COUNT for an unknown code. */
TournamentStatus tournament_status_find(const char *code);
