/* Writes rooms and games as the fields of messages. The caller opens and ends the object. */
#pragma once

#include "server/core/room.h"

void describe_state(Buf *out, const Core *core, const Room *room);
/* What both players' copies of a turn share. */
void describe_turn(Buf *out, const Core *core, const Room *room);
void describe_details(Buf *out, const Room *room);
/* An entry of a list of rooms. */
void describe_listing(Buf *out, const Room *room);

/* Each of these writes one field. */
void describe_legal(Buf *out, const Game *game, const Position *position);
void describe_position(Buf *out, const char *key, const Game *game, const Position *position);
/* Null for 0. */
void describe_unless_zero(Buf *out, const char *key, int64_t value);
/* Null for no move. */
void describe_move(Buf *out, const char *key, const Game *game, Move move);
void describe_moves(Buf *out, const char *key, const Game *game, const Move *moves, int count);
void describe_players(Buf *out, const GameRecord *game);
void describe_result(Buf *out, Result result);
void describe_clock(Buf *out, TimeControl clock);
void describe_tournament(Buf *out, const Terms *terms);
/* Writes nothing unless the picture shows a line. */
void describe_line(Buf *out, const Picture *picture);
