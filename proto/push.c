#include "proto/push.h"

#include <stdlib.h>

#include "common/base/text.h"
#include "proto/push_room.h"

static int read_ply(const json_t *object, const char *key) {
    return (int)field_int(object, key, 0, GAME_MAX_PLIES, 0);
}

static void read_players(const json_t *object, char players[2][NAME_SIZE]) {
    for (size_t i = 0; i < 2; i++) FIELD_COPY(players[i], field_item(object, "players", i), NULL);
}

static PushStatus read_status(const json_t *object) {
    const char *status = field_text(object, "status");
    if (text_same(status, "playing")) return PUSH_PLAYING;
    return text_same(status, "over") ? PUSH_OVER : PUSH_WAITING;
}

static PushClock read_clock(const json_t *object) {
    const json_t *clock = json_object_get(object, "clock");
    return (PushClock){field_count(clock, "initial_ms"), field_count(clock, "increment_ms")};
}

static bool read_times(const json_t *object, int64_t clock_ms[2]) {
    for (size_t i = 0; i < 2; i++)
        clock_ms[i] = field_count(field_item(object, "clock_ms", i), NULL);
    return field_item(object, "clock_ms", 1) != NULL;
}

static bool read_board(const json_t *object, const char *key, const Game **game, Position *position,
                       Fault *fault) {
    return field_game(object, game, fault) && field_position(object, key, *game, position, fault);
}

static bool read_moves(const json_t *object, PushMoves *played, Fault *fault) {
    if (!read_board(object, "start", &played->game, &played->start, fault)) return false;
    const Game *game = played->game;
    played->move_limit = (int)field_int(object, "move_limit", 1, GAME_MAX_PLIES, game->move_limit);
    Position position = played->start;
    for (const json_t *item; (item = field_item(object, "moves", (size_t)played->count));) {
        Move move;
        if (played->count == GAME_MAX_PLIES || position.outcome ||
            game->read_move(&position, field_text(item, NULL), &move))
            return FAIL(fault, "move %d is not legal", played->count + 1);
        game->play(&position, move);
        played->moves[played->count++] = move;
    }
    return true;
}

/* Makes room for the array at `key`, and returns its length. */
static size_t make_list(const json_t *object, const char *key, size_t item_size, Push *push) {
    size_t count = json_array_size(json_object_get(object, key));
    if (count > LIMIT_ROOMS) count = LIMIT_ROOMS;
    push->list = mem_alloc((count + 1) * item_size);
    return count;
}

static void read_welcome(const json_t *root, Push *push) {
    PushWelcome *welcome = &push->welcome;
    FIELD_COPY(welcome->name, root, "name");
    FIELD_COPY(welcome->token, root, "token");
    welcome->registered = push->type == PUSH_REGISTERED || field_bool(root, "registered");
    welcome->room_count = make_list(root, "rooms", CODE_SIZE, push);
    welcome->rooms = push->list;
    for (size_t i = 0; i < welcome->room_count; i++)
        FIELD_COPY(welcome->rooms[i], field_item(root, "rooms", i), NULL);
}

static bool read_state(const json_t *root, PushState *state, Fault *fault) {
    state->status = read_status(root);
    state->ply = read_ply(root, "ply");
    read_players(root, state->players);
    FIELD_COPY(state->last, root, "last");
    state->timed = read_times(root, state->clock_ms);
    state->result = field_result(root);
    for (size_t i = 0; i < COUNT_OF(state->score); i++)
        state->score[i] = field_count(field_item(root, "score", i), NULL);
    return read_board(root, "position", &state->game, &state->position, fault);
}

static bool read_turn(const json_t *root, PushTurn *turn, Fault *fault) {
    turn->ply = read_ply(root, "ply");
    turn->yours = field_bool(root, "yours");
    turn->timed = read_times(root, turn->clock_ms);
    if (!read_board(root, "position", &turn->game, &turn->position, fault)) return false;
    return !turn->position.outcome || FAIL(fault, "the turn is in a finished position");
}

static void read_rejected(const json_t *root, PushRejected *rejected) {
    rejected->yours = field_bool(root, "yours");
    FIELD_COPY(rejected->move, root, "move");
    FIELD_COPY(rejected->message, root, "message");
    rejected->refusal = REFUSAL_BAD_MOVE;
    for (Refusal refusal = REFUSAL_BAD_MOVE; refusal < REFUSAL_COUNT; refusal++)
        if (text_same(field_text(root, "code"), refusal_code(refusal))) rejected->refusal = refusal;
}

static bool read_details(const json_t *root, PushDetails *details, Fault *fault) {
    details->clock = read_clock(root);
    details->tournament = field_count(root, "tournament");
    for (size_t i = 0; i < 2; i++) {
        details->present[i] = field_bool(field_item(root, "present", i), NULL);
        details->draw[i] = field_bool(field_item(root, "draw", i), NULL);
        details->rematch[i] = field_bool(field_item(root, "rematch", i), NULL);
    }
    return read_moves(root, &details->played, fault);
}

bool push_read_room(const json_t *object, PushRoom *room) {
    FIELD_COPY(room->room, object, "room");
    room->match = field_count(object, "match");
    room->status = read_status(object);
    read_players(object, room->players);
    room->ply = read_ply(object, "ply");
    room->clock = read_clock(object);
    room->spectators = field_count(object, "spectators");
    Fault ignored;
    return read_board(object, "position", &room->game, &room->position, &ignored);
}

static void read_rooms(const json_t *root, Push *push) {
    PushRooms *rooms = &push->rooms;
    size_t listed = make_list(root, "rooms", sizeof(PushRoom), push);
    rooms->rooms = push->list;
    for (size_t i = 0; i < listed; i++)
        rooms->count += push_read_room(field_item(root, "rooms", i), &rooms->rooms[rooms->count]);
    rooms->total = field_count(root, "total");
    rooms->next = field_count(root, "next");
}

static void read_hint(const json_t *root, PushHint *hint) {
    hint->ply = read_ply(root, "ply");
    FIELD_COPY(hint->move, root, "move");
    hint->has_value = json_is_integer(json_object_get(root, "value"));
    hint->value = (int)field_int(root, "value", -GAME_MAX_PLIES, GAME_MAX_PLIES, 0);
}

static bool read_record(const json_t *root, PushRecord *record, Fault *fault) {
    read_players(root, record->players);
    record->result = field_result(root);
    return read_moves(root, &record->played, fault);
}

static bool read_past_game(const json_t *object, PushPastGame *past) {
    past->match = field_count(object, "match");
    read_players(object, past->players);
    past->seat = (int)field_int(object, "seat", 1, 2, 1);
    past->plies = read_ply(object, "plies");
    past->result = field_result(object);
    past->ended_at = field_count(object, "ended_at");
    Fault ignored;
    return field_game(object, &past->game, &ignored);
}

static void read_history(const json_t *root, Push *push) {
    PushHistory *history = &push->history;
    const json_t *totals = json_object_get(root, "totals");
    FIELD_COPY(history->name, root, "name");
    history->wins = field_count(totals, "wins");
    history->losses = field_count(totals, "losses");
    history->draws = field_count(totals, "draws");
    history->next = field_count(root, "next");
    size_t listed = make_list(root, "games", sizeof(PushPastGame), push);
    PushPastGame *games = history->games = push->list;
    for (size_t i = 0; i < listed; i++)
        history->count += read_past_game(field_item(root, "games", i), &games[history->count]);
}

static bool read_body(const json_t *root, Push *push, Fault *fault) {
    switch (push->type) {
    case PUSH_STATE:
        return read_state(root, &push->state, fault);
    case PUSH_TURN:
        return read_turn(root, &push->turn, fault);
    case PUSH_DETAILS:
        return read_details(root, &push->details, fault);
    case PUSH_RECORD:
        return read_record(root, &push->record, fault);
    case PUSH_WELCOME:
    case PUSH_REGISTERED:
        read_welcome(root, push);
        break;
    case PUSH_OK:
        push->duplicate = field_bool(root, "duplicate");
        break;
    case PUSH_ERROR:
        push->error.code = error_find(field_text(root, "code"));
        FIELD_COPY(push->error.message, root, "message");
        break;
    case PUSH_REJECTED:
        read_rejected(root, &push->rejected);
        break;
    case PUSH_ROOMS:
        read_rooms(root, push);
        break;
    case PUSH_PRESENCE:
        push->presence = (PushPresence){field_bool(root, "present"), field_bool(root, "left"),
                                        field_count(root, "grace_ms")};
        break;
    case PUSH_OFFER:
        push->offer = text_same(field_text(root, "offer"), "draw")      ? PUSH_OFFER_DRAW
                      : text_same(field_text(root, "offer"), "rematch") ? PUSH_OFFER_REMATCH
                                                                        : PUSH_OFFER_OTHER;
        break;
    case PUSH_CHAT:
        FIELD_COPY(push->chat.name, root, "name");
        FIELD_COPY(push->chat.text, root, "text");
        break;
    case PUSH_TABLE:
        push->table = (PushTable){field_int(root, "percent", 0, 100, 0), field_bool(root, "ready")};
        break;
    case PUSH_HINT:
        read_hint(root, &push->hint);
        break;
    case PUSH_TOURNAMENT:
        push->tournament.id = field_count(root, "tournament");
        FIELD_COPY(push->tournament.name, root, "name");
        FIELD_COPY(push->tournament.status, root, "status");
        break;
    case PUSH_HISTORY:
        read_history(root, push);
        break;
    default: /* the shared fields are all that it has */
        break;
    }
    return true;
}

static PushType find_type(const char *name) {
    static const char *const names[] = {
        [PUSH_WELCOME] = "welcome",   [PUSH_REGISTERED] = "registered",
        [PUSH_PONG] = "pong",         [PUSH_OK] = "ok",
        [PUSH_ERROR] = "error",       [PUSH_JOINED] = "joined",
        [PUSH_STATE] = "state",       [PUSH_TURN] = "turn",
        [PUSH_REJECTED] = "rejected", [PUSH_DETAILS] = "details",
        [PUSH_ROOMS] = "rooms",       [PUSH_PRESENCE] = "presence",
        [PUSH_OFFER] = "offer",       [PUSH_CHAT] = "chat",
        [PUSH_CLOSED] = "closed",     [PUSH_TABLE] = "table",
        [PUSH_HINT] = "hint",         [PUSH_TOURNAMENT] = "tournament",
        [PUSH_RECORD] = "record",     [PUSH_HISTORY] = "history"};
    for (size_t type = PUSH_OTHER + 1; type < COUNT_OF(names); type++)
        if (text_same(name, names[type])) return (PushType)type;
    return PUSH_OTHER;
}

bool push_decode(Span line, Push *push, Fault *fault) {
    memset(push, 0, sizeof *push);
    json_t *root = fields_parse(line, fault);
    if (!root) return false;
    FIELD_COPY(push->type_name, root, "type");
    push->type = find_type(push->type_name);
    push->line = (Span){memcpy(mem_alloc(line.size + 1), line.data, line.size), line.size};
    push->id = field_count(root, "id");
    push->match = field_count(root, "match");
    FIELD_COPY(push->room, root, "room");
    push->seat = (int)field_int(root, "seat", 0, 2, 0);
    bool sound = read_body(root, push, fault);
    json_decref(root);
    if (!sound) push_free(push);
    return sound;
}

void push_free(Push *push) {
    free((char *)push->line.data);
    free(push->list);
    memset(push, 0, sizeof *push);
}
