#include "tests/simulation/actor.h"

#include "common/base/text.h"
#include "proto/writer.h"

static bool chance(Actor *actor, uint32_t one_in) { return rng_below(actor->rng, one_in) == 0; }

/* The caller adds further fields, and ends the message. */
static Buf *begin(Actor *actor, const char *type, const char *room, Sent sent) {
    buf_add(&actor->sent, &sent, sizeof sent);
    write_message(&actor->output, type);
    write_int(&actor->output, "id", (int64_t)(actor->sent.size / sizeof sent));
    if (room) write_text(&actor->output, "room", room);
    return &actor->output;
}

static void request(Actor *actor, const char *type, const char *room) {
    write_message_end(begin(actor, type, room, (Sent){0}));
}

static void send_move(Actor *actor, Sent move) {
    const Entry *entry = move.entry;
    char text[MOVE_TEXT_SIZE];
    entry->game->write_move(entry->plies[move.ply].chosen, text);
    Buf *out = begin(actor, "move", entry->room, move);
    write_text(out, "move", text);
    write_int(out, "match", entry->match);
    if (!actor->omits_ply) write_int(out, "ply", move.ply);
    write_message_end(out);
}

void actor_connect(Actor *actor) {
    buf_truncate(&actor->output, 0);
    buf_truncate(&actor->sent, 0);
    actor->answered = 0;
    actor->connection++;
    actor->welcomed = actor->stuck = false;
    Buf *out = begin(actor, "hello", NULL, (Sent){0});
    write_text(out, "name", actor->name);
    write_text(out, "token", *actor->token ? actor->token : NULL);
    write_message_end(out);
}

static void open_room(Actor *actor, const char *code) {
    Buf *out = begin(actor, code ? "create" : "seek", code, (Sent){0});
    write_text(out, "game", game_list[rng_below(actor->rng, GAME_COUNT)]->name);
    if (chance(actor, 3)) write_raw(out, "clock", "{\"initial_ms\":15000,\"increment_ms\":200}");
    if (code) {
        write_int(out, "seat", 1 + rng_below(actor->rng, 2));
        write_int(out, "move_limit", 5 + rng_below(actor->rng, 25));
        write_text(out, "opponent", chance(actor, 3) ? "random" : NULL);
    }
    write_message_end(out);
}

void actor_act(Actor *actor) {
    if (!actor->welcomed) return;
    /* Few codes, so that they collide and are used again. */
    const char code[] = {(char)('A' + rng_below(actor->rng, 8)), '\0'};
    uint32_t choice = rng_below(actor->rng, 20);
    if (choice < 2)
        open_room(actor, NULL);
    else if (choice < 6)
        open_room(actor, code);
    else if (choice < 11)
        request(actor, "join", code);
    else if (choice < 14)
        request(actor, "watch", code);
    else if (choice == 14 && actor->name[0] % 2)
        request(actor, "register", NULL);
    else if (actor->latest_move.entry)
        send_move(actor, actor->latest_move);
}

static void hear_state(Actor *actor, const Push *push) {
    if (push->state.status == PUSH_WAITING) return;
    Entry *entry = ledger_see_state(actor->ledger, push);
    int seat = entry_seat(entry, actor->name);
    if (push->state.status != PUSH_OVER || !seat || entry->told[seat - 1]) return;
    entry->told[seat - 1] = true;
    if (!actor->winding_down && chance(actor, 2)) request(actor, "rematch", entry->room);
}

static void take_turn(Actor *actor, Sent move) {
    Ply *ply = &move.entry->plies[move.ply];
    Move legal[GAME_MAX_MOVES];
    int count = move.entry->game->legal(&ply->position, legal);
    if (!ply->chosen) ply->chosen = legal[rng_below(actor->rng, (uint32_t)count)];
    if (chance(actor, 10)) {
        Buf *out = begin(actor, "move", move.entry->room, (Sent){0});
        write_text(out, "move", "oops");
        write_message_end(out);
    }
    if (chance(actor, 30)) request(actor, chance(actor, 3) ? "resign" : "draw", move.entry->room);
    if (actor->latest_move.entry && chance(actor, 5)) send_move(actor, actor->latest_move);
    send_move(actor, actor->latest_move = move);
}

static void hear_turn(Actor *actor, const Push *push) {
    Ledger *ledger = actor->ledger;
    Entry *entry = ledger_find(ledger, push->match);
    int seat = entry ? entry_seat(entry, actor->name) : 0, ply = push->turn.ply;
    ledger_require(ledger, seat && push->turn.yours == (seat == push->seat),
                   "%s got a turn that does not fit match %d", actor->name, (int)push->match);
    if (!seat) return;
    ledger_see_position(ledger, entry, ply, &push->turn.position);
    int64_t mark = (int64_t)actor->connection * GAME_MAX_PLIES + ply;
    ledger_require(ledger, mark > entry->latest_turn[seat - 1], "%s got turn %d of match %d twice",
                   actor->name, ply, (int)push->match);
    entry->latest_turn[seat - 1] = mark;
    if (push->turn.yours && !ledger->broken) take_turn(actor, (Sent){entry, ply});
}

static void hear_reply(Actor *actor, const Push *push) {
    Ledger *ledger = actor->ledger;
    if (!ledger_require(ledger, actor_unanswered(actor) && push->id == (int64_t)++actor->answered,
                        "%s got a reply out of order: %s", actor->name, push->line.data))
        return;
    Sent move = ((const Sent *)actor->sent.data)[push->id - 1];
    if (!move.entry || push->type != PUSH_OK) return;
    Ply *ply = &move.entry->plies[move.ply];
    ledger_require(ledger, push->duplicate || !ply->acknowledged,
                   "match %d has a move applied twice at ply %d", (int)move.entry->match, move.ply);
    ply->acknowledged = true;
    if (move.ply >= move.entry->ply) move.entry->ply = move.ply + 1;
}

static void hear_welcome(Actor *actor, const PushWelcome *welcome) {
    ledger_require(actor->ledger,
                   !actor->registered ||
                       (welcome->registered && !strcmp(welcome->token, actor->token)),
                   "the registration of %s is lost", actor->name);
    text_copy(actor->token, TOKEN_SIZE, welcome->token);
    actor->welcomed = true;
    request(actor, "ping", NULL);
    if (actor->latest_move.entry) send_move(actor, actor->latest_move);
}

/* By the pong that follows a welcome, a game that has not been resumed has ended. */
static void ask_for_lost_results(Actor *actor) {
    LIST_EACH(entry, &actor->ledger->entries, Entry, link) {
        int seat = entry_seat(entry, actor->name);
        if (!seat || entry->told[seat - 1]) continue;
        int64_t connection = entry->latest_turn[seat - 1] / GAME_MAX_PLIES;
        if (!connection || connection == actor->connection) continue;
        Buf *out = begin(actor, "record", NULL, (Sent){0});
        write_int(out, "match", entry->match);
        write_message_end(out);
    }
}

static void hear_record(Actor *actor, const Push *push) {
    Entry *entry = ledger_find(actor->ledger, push->match);
    ledger_see_record(actor->ledger, entry, &push->record);
    entry->told[entry_seat(entry, actor->name) - 1] = true;
}

void actor_hear(Actor *actor, Span line) {
    Push push;
    Fault fault;
    if (!push_decode(line, &push, &fault)) {
        ledger_require(actor->ledger, false, "%s: %.*s", fault.text, (int)line.size, line.data);
        return;
    }
    if (push.id) hear_reply(actor, &push);
    switch (push.type) {
    case PUSH_WELCOME:
        hear_welcome(actor, &push.welcome);
        break;
    case PUSH_REGISTERED:
        actor->registered = true;
        break;
    case PUSH_STATE:
        hear_state(actor, &push);
        break;
    case PUSH_TURN:
        hear_turn(actor, &push);
        break;
    case PUSH_PONG:
        ask_for_lost_results(actor);
        break;
    case PUSH_RECORD:
        hear_record(actor, &push);
        break;
    case PUSH_OFFER:
        if (push.offer == PUSH_OFFER_DRAW && chance(actor, 2)) request(actor, "draw", push.room);
        break;
    case PUSH_ERROR:
        /* A guest's name may be held by an older connection of its own, whose welcome was lost. */
        actor->stuck = push.error.code == ERROR_NAME_TAKEN;
        ledger_require(actor->ledger, !actor->stuck || !actor->registered,
                       "the token of %s is lost", actor->name);
        break;
    default:
        break;
    }
    push_free(&push);
}

size_t actor_unanswered(const Actor *actor) {
    return actor->sent.size / sizeof(Sent) - actor->answered;
}

void actor_free(Actor *actor) {
    buf_free(&actor->output);
    buf_free(&actor->sent);
}
