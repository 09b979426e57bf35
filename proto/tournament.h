/* The words that hosts, clients and the server use for tournaments. */
#pragma once

#include <stdint.h>

#define TOURNAMENT_MAX_SEED ((INT64_C(1) << 53) - 1) /* exact in any JSON reader */

#define TOURNAMENT_FORMATS "round-robin, swiss or ladder"

typedef enum { FORMAT_ROUND_ROBIN, FORMAT_SWISS, FORMAT_LADDER, FORMAT_COUNT } TournamentFormat;

typedef enum {
    TOURNAMENT_PREPARING, /* waits for the solved table */
    TOURNAMENT_RUNNING,
    TOURNAMENT_PAUSED,
    TOURNAMENT_FINISHED,
    TOURNAMENT_STATUS_COUNT
} TournamentStatus;

const char *tournament_format_code(TournamentFormat format);
/* FORMAT_COUNT for an unknown code. */
TournamentFormat tournament_format_find(const char *code);

const char *tournament_status_code(TournamentStatus status);
/* TOURNAMENT_STATUS_COUNT for an unknown code. */
TournamentStatus tournament_status_find(const char *code);
