#include "server/core/describe.h"

#include "proto/writer.h"

static const char *const status_names[] = {"waiting", "playing", "over"};

/* Positions and moves need no escaping and are most of a message, so they are written in place. */
void describe_position(Buf *out, const char *key, const Game *game, const Position *position) {
    write_key(out, key);
    char *at = buf_reserve(out, POSITION_TEXT_SIZE + 2);
    *at++ = '"';
    game->write_position(position, at);
    buf_end_at(out, stpcpy(at + strlen(at), "\""));
}

void describe_move(Buf *out, const char *key, const Game *game, Move move) {
    char text[MOVE_TEXT_SIZE];
    if (move) game->write_move(move, text);
    write_text(out, key, move ? text : NULL);
}

void describe_moves(Buf *out, const char *key, const Game *game, const Move *moves, int count) {
    write_array(out, key);
    char *at = buf_reserve(out, (size_t)count * (MOVE_TEXT_SIZE + 2));
    for (int i = 0; i < count; i++) {
        if (i) *at++ = ',';
        *at++ = '"';
        game->write_move(moves[i], at);
        while (*at) at++;
        *at++ = '"';
    }
    buf_end_at(out, at);
    write_array_end(out);
}

void describe_legal(Buf *out, const Game *game, const Position *position) {
    Move moves[GAME_MAX_MOVES];
    describe_moves(out, "legal", game, moves, game->legal(position, moves));
}

void describe_players(Buf *out, const GameRecord *game) {
    write_array(out, "players");
    for (int i = 0; i < 2; i++) write_text(out, NULL, game->players[i].name);
    write_array_end(out);
}

void describe_result(Buf *out, Result result) {
    if (!result.reason) {
        write_null(out, "result");
        return;
    }
    write_object(out, "result");
    write_int(out, "winner", result.winner);
    write_text(out, "reason", reason_code(result.reason));
    write_object_end(out);
}

void describe_clock(Buf *out, TimeControl clock) {
    if (!clock.initial_ms) {
        write_null(out, "clock");
        return;
    }
    write_object(out, "clock");
    write_int(out, "initial_ms", clock.initial_ms);
    write_int(out, "increment_ms", clock.increment_ms);
    write_object_end(out);
}

void describe_unless_zero(Buf *out, const char *key, int64_t value) {
    if (value)
        write_int(out, key, value);
    else
        write_null(out, key);
}

void describe_tournament(Buf *out, const Terms *terms) {
    describe_unless_zero(out, "tournament", terms->tournament);
}

void describe_line(Buf *out, const Picture *picture) {
    if (!picture->line) return;
    write_array(out, "line");
    for (uint32_t cells = picture->line; cells; cells &= cells - 1)
        write_int(out, NULL, __builtin_ctz(cells));
    write_array_end(out);
}

static void describe_times(Buf *out, const Core *core, const Room *room) {
    if (!room->game.terms.clock.initial_ms) {
        write_null(out, "clock_ms");
        return;
    }
    write_array(out, "clock_ms");
    for (int seat = 1; seat <= 2; seat++) write_int(out, NULL, room_clock(core, room, seat));
    write_array_end(out);
}

static void describe_match(Buf *out, const Room *room) {
    write_text(out, "room", room->game.code);
    write_int(out, "match", room->game.match);
    write_text(out, "game", room->game.terms.game->name);
}

static void describe_board(Buf *out, const Game *game, const Position *position) {
    Picture picture;
    game->picture(position, &picture);
    write_array(out, "board");
    for (int row = 0; row < game->side; row++) write_text(out, NULL, picture.rows[row]);
    write_array_end(out);
    describe_line(out, &picture);
    if (!game->has_grid) return;
    write_int(out, "grid", position->grid);
    write_array(out, "hands");
    for (int i = 0; i < 2; i++) write_text(out, NULL, picture.hands[i]);
    write_array_end(out);
}

void describe_state(Buf *out, const Core *core, const Room *room) {
    const Game *game = room->game.terms.game;
    describe_match(out, room);
    write_text(out, "status", status_names[room_status(room)]);
    write_int(out, "ply", room->ply);
    write_int(out, "turn", room_status(room) == ROOM_PLAYING ? room->position.seat : 0);
    describe_players(out, &room->game);
    describe_move(out, "last", game, room->last);
    describe_position(out, "position", game, &room->position);
    describe_board(out, game, &room->position);
    describe_times(out, core, room);
    describe_result(out, room->game.result);
    write_array(out, "score");
    for (int i = 0; i < 3; i++) write_int(out, NULL, room->notes.score[i]);
    write_array_end(out);
}

void describe_turn(Buf *out, const Core *core, const Room *room) {
    describe_match(out, room);
    write_int(out, "ply", room->ply);
    write_int(out, "seat", room->position.seat);
    describe_position(out, "position", room->game.terms.game, &room->position);
    describe_times(out, core, room);
}

void describe_listing(Buf *out, const Room *room) {
    describe_match(out, room);
    write_text(out, "status", status_names[room_status(room)]);
    describe_players(out, &room->game);
    write_int(out, "ply", room->ply);
    describe_position(out, "position", room->game.terms.game, &room->position);
    describe_clock(out, room->game.terms.clock);
    write_int(out, "spectators", (int64_t)room->watches.count);
}

static void describe_pair(Buf *out, const char *key, bool first, bool second) {
    write_array(out, key);
    write_bool(out, NULL, first);
    write_bool(out, NULL, second);
    write_array_end(out);
}

void describe_details(Buf *out, const Room *room) {
    const Terms *terms = &room->game.terms;
    const RoomNotes *notes = &room->notes;
    Replay replay;
    CHECK(record_replay(&room->game, &replay));
    describe_match(out, room);
    describe_position(out, "start", terms->game, &terms->start);
    describe_moves(out, "moves", terms->game, replay.moves, replay.ply);
    write_int(out, "move_limit", terms->move_limit);
    describe_clock(out, terms->clock);
    write_bool(out, "private", terms->is_private);
    write_text(out, "opponent", notes->computer_seat ? level_name(notes->level) : NULL);
    describe_tournament(out, terms);
    describe_pair(out, "present", seat_session(&room->seats[0]) || notes->computer_seat == 1,
                  seat_session(&room->seats[1]) || notes->computer_seat == 2);
    bool over = room_status(room) == ROOM_OVER;
    describe_pair(out, "draw", !over && notes->offers[0], !over && notes->offers[1]);
    describe_pair(out, "rematch", over && notes->offers[0], over && notes->offers[1]);
    write_int(out, "spectators", (int64_t)room->watches.count);
}
