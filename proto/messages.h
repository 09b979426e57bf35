/* Writes games as the fields of messages, for the server and for the programs that stand in for
 * one. Each function adds to an object or array that the caller has opened. */
#pragma once

#include "common/rules/match.h"

/* One field each. Those for a move, a clock, a result or a number write null for none or 0. */
void write_position(Buf *out, const char *key, const Game *game, const Position *position);
void write_move(Buf *out, const char *key, const Game *game, Move move);
void write_moves(Buf *out, const char *key, const Game *game, const Move *moves, int count);
void write_unless_zero(Buf *out, const char *key, int64_t value);
void write_clock(Buf *out, TimeControl clock);
void write_result(Buf *out, const Game *game, Result result);
void write_players(Buf *out, const Match *match);
/* `clock_ms` */
void write_times(Buf *out, const Match *match, int64_t now_ms);

/* `start`, `move_limit`, `clock`, `private`, `tournament` and `moves`: the game so far. */
void write_terms_and_moves(Buf *out, const Match *match);

/* A `turn` is its head, which both players' copies share, and then one player's ending. Together
 * they make the whole line. */
void write_turn_head(Buf *out, const char *room, const Match *match, int64_t now_ms);
void write_turn_end(Buf *out, const Match *match, bool yours);
/* The line that `exam --rules` gives a command in place of a `turn`. */
void write_rules_question(Buf *out, const Game *game, const Position *position);
