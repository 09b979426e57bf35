#include "client/load/matches.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/json.h"
#include "proto/writer.h"

enum {
    BOTH_SIDES = 3,
    /* Reading whole lines would cost the test more than a move costs the server. */
    HEAD_MEMBERS = 6, /* as far as a state's or a turn's `ply` */
};

/* A match's two sides, 0 and 1, are its two connections. */
struct LoadMatch {
    Position position;
    int ply;
    int first_side; /* the side that has seat 1 in this game */
    int awaited;    /* a bit for each side that has yet to get the last move's snapshot */
    bool may_move, joined, begun;
    int64_t sent, answered;
    int64_t due_ns; /* of the move under way */
};

static int64_t index_of(const Matches *matches, const LoadMatch *match) {
    return match - matches->all;
}

static Buf *begin_request(Matches *matches, int64_t connection, const char *type) {
    Buf *out = &matches->outputs[connection];
    if (!out->size) matches->on_output(matches->owner, connection);
    write_message(out, type);
    return out;
}

static Buf *begin_room_request(Matches *matches, int64_t index, int side, const char *type) {
    Buf *out = begin_request(matches, index / matches->config->rooms * 2 + side, type);
    write_raw(out, "room", "\"");
    buf_add_text(out, matches->prefix);
    buf_add_int(out, index);
    buf_add_char(out, '"');
    return out;
}

/* Paced moves go round the matches, evenly spread in time. */
static int64_t tick_time(const Matches *matches, int64_t tick) {
    int64_t count = matches->config->matches, interval_ns = matches->config->interval_ns;
    return matches->start_ns + tick / count * interval_ns + tick % count * (interval_ns / count);
}

static int64_t tick_of(const Matches *matches, const LoadMatch *match, int64_t move) {
    return move * matches->config->matches + index_of(matches, match);
}

static void move_if_due(Matches *matches, LoadMatch *match, int64_t now_ns) {
    if (!match->may_move || !matches->start_ns) return;
    int64_t tick = tick_of(matches, match, match->sent);
    bool paced = matches->config->interval_ns;
    if (paced && tick >= matches->ticks) return;
    match->due_ns = paced ? tick_time(matches, tick) : now_ns;
    match->may_move = false;
    match->sent++;
    match->awaited = BOTH_SIDES;

    const Game *game = matches->config->game;
    int side = match->position.seat == 1 ? match->first_side : !match->first_side;
    Move legal[GAME_MAX_MOVES];
    int count = game->legal(&match->position, legal);
    Move move = legal[rng_below(&matches->rng, (uint32_t)count)];
    char text[MOVE_TEXT_SIZE];
    game->write_move(move, text);
    game->play(&match->position, move);
    Buf *out = begin_room_request(matches, index_of(matches, match), side, "move");
    if (matches->config->replies) write_int(out, "id", match->sent);
    write_int(out, "ply", match->ply++);
    write_text(out, "move", text);
    write_message_end(out);
}

static bool is_over(const Matches *matches, const LoadMatch *match) {
    return match->position.result.reason || match->ply == matches->config->game->move_limit;
}

static void begin_game(Matches *matches, LoadMatch *match, int first_side, int64_t now_ns) {
    match->position = matches->start;
    match->ply = 0;
    match->first_side = first_side;
    matches->begun += !match->begun;
    match->begun = match->may_move = true;
    move_if_due(matches, match, now_ns);
}

/* `side` has the snapshot of the move under way. */
static void hear(Matches *matches, LoadMatch *match, int side, int64_t now_ns) {
    match->awaited &= ~(1 << side);
    if (match->awaited) return;
    match->answered++;
    matches->report->moves++;
    histogram_add(&matches->report->latency_ns, (uint64_t)(now_ns - match->due_ns));
    match->may_move = !is_over(matches, match);
    matches->report->games += !match->may_move;
    if (match->may_move)
        move_if_due(matches, match, now_ns);
    else if (matches->config->relay)
        begin_game(matches, match, !match->first_side, now_ns);
}

/* The number after this run's prefix, or -1. */
static int64_t index_in(const Matches *matches, const char *room) {
    size_t size = sizeof matches->prefix - 1;
    if (strncmp(room, matches->prefix, size) != 0) return -1;
    int64_t index = 0;
    for (room += size; *room >= '0' && *room <= '9' && index < matches->config->matches; room++)
        index = index * 10 + (*room - '0');
    return index < matches->config->matches ? index : -1;
}

static bool take_message(Matches *matches, int64_t connection, const Json *message, int64_t now_ns,
                         Fault *fault) {
    const char *type = json_text(message, "type");
    bool state = !strcmp(type, "state"), turn = !state && !strcmp(type, "turn");
    if (!state && !turn && strcmp(type, "joined") != 0) {
        bool refused = !strcmp(type, "error") || !strcmp(type, "rejected");
        return !refused || FAIL(fault, "the server says: %s", json_text(message, "message"));
    }
    int64_t index = index_in(matches, json_text(message, "room"));
    if (index < 0 || index / matches->config->rooms != connection / 2)
        return FAIL(fault, "a message came for a room that its connection is not in");
    LoadMatch *match = &matches->all[index];
    int side = (int)(connection % 2);
    int64_t ply = json_count(message, "ply");

    if (state && ply) {
        bool over = is_over(matches, match);
        if (!(match->awaited & 1 << side) || ply != match->ply ||
            over != json_is(message, "status", "over"))
            return FAIL(fault, "room %s did not go as the rules say", json_text(message, "room"));
        if (over) write_message_end(begin_room_request(matches, index, side, "rematch"));
        hear(matches, match, side, now_ns);
    } else if (turn && !ply && json_bool(message, "yours")) {
        begin_game(matches, match, json_count(message, "seat") == 1 ? side : !side, now_ns);
    } else if (!state && !turn && !match->joined) {
        match->joined = true;
        write_message_end(begin_room_request(matches, index, 1, "join"));
    }
    return true;
}

bool matches_take_line(Matches *matches, int64_t connection, Span line, int64_t now_ns,
                       Fault *fault) {
    if (matches->config->relay) {
        LoadMatch *match = &matches->all[connection / 2];
        int side = (int)(connection % 2);
        if (!(match->awaited & 1 << side)) return FAIL(fault, "the relay sent a line too many");
        hear(matches, match, side, now_ns);
        return true;
    }
    JsonScratch scratch;
    const Json *message = json_scan_head(line, HEAD_MEMBERS, &scratch);
    bool enough = json_is(message, "type", "state") || json_is(message, "type", "turn");
    if (!enough || !json_count(message, "ply")) message = json_scan(line, &scratch);
    Json *parsed = message ? NULL : json_parse(line, fault);
    bool sound = (message || parsed) &&
                 take_message(matches, connection, message ? message : parsed, now_ns, fault);
    json_free(parsed);
    return sound;
}

void matches_open(Matches *matches) {
    const LoadConfig *config = matches->config;
    if (config->relay) {
        /* The later connection starts: by the time that it is read, the relay has paired it. */
        for (int64_t i = 0; i < config->matches; i++) begin_game(matches, &matches->all[i], 1, 0);
        return;
    }
    for (int64_t i = 0; i < matches_connections(config); i++)
        write_message_end(begin_request(matches, i, "hello"));
    for (int64_t i = 0; i < config->matches; i++) {
        Buf *out = begin_room_request(matches, i, 0, "create");
        write_text(out, "game", config->game->name);
        write_message_end(out);
    }
}

void matches_start(Matches *matches, int64_t now_ns) {
    matches->start_ns = now_ns;
    for (int64_t i = 0; i < matches->config->matches; i++)
        move_if_due(matches, &matches->all[i], now_ns);
}

int64_t matches_tick(Matches *matches, int64_t now_ns) {
    while (tick_time(matches, matches->ticks) <= now_ns)
        move_if_due(matches, &matches->all[matches->ticks++ % matches->config->matches], now_ns);
    return tick_time(matches, matches->ticks);
}

void matches_end(Matches *matches, int64_t now_ns) {
    for (int64_t i = 0; i < matches->config->matches; i++) {
        const LoadMatch *match = &matches->all[i];
        for (int64_t move = match->answered; tick_of(matches, match, move) < matches->ticks;
             move++) {
            int64_t due_ns = tick_time(matches, tick_of(matches, match, move));
            histogram_add(&matches->report->latency_ns, (uint64_t)(now_ns - due_ns));
            matches->report->unanswered++;
        }
        for (int side = 0; side < 2 && match->begun && !matches->config->relay; side++)
            write_message_end(begin_room_request(matches, i, side, "leave"));
    }
}

void matches_init(Matches *matches, const LoadConfig *config, LoadReport *report,
                  void (*on_output)(void *owner, int64_t connection), void *owner) {
    *matches = (Matches){config,
                         report,
                         mem_alloc((size_t)config->matches * sizeof(LoadMatch)),
                         mem_alloc((size_t)matches_connections(config) * sizeof(Buf)),
                         on_output,
                         owner,
                         .start = game_start(config->game),
                         .rng = {rng_system_seed()}};
    snprintf(matches->prefix, sizeof matches->prefix, "L%05X-", rng_below(&matches->rng, 1 << 20));
}

void matches_free(Matches *matches) {
    for (int64_t i = 0; i < matches_connections(matches->config); i++)
        buf_free(&matches->outputs[i]);
    free(matches->outputs);
    free(matches->all);
}
