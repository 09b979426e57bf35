#include "client/load/matches.h"

#include <stdio.h>
#include <stdlib.h>

#include "client/load/glance.h"
#include "proto/push.h"
#include "proto/writer.h"

struct LoadMatch {
    Position position;
    int ply;
    int mover;     /* the side, 0 or 1, that has the turn or whose move is under way */
    bool has_turn; /* and has not moved yet */
    bool joined, begun;
    uint8_t echoes[2]; /* lines that a relay owes each side for its own moves */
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
    if (!match->has_turn || !matches->start_ns) return;
    int64_t tick = tick_of(matches, match, match->sent);
    bool paced = matches->config->interval_ns;
    if (paced && tick >= matches->ticks) return;
    match->due_ns = paced ? tick_time(matches, tick) : now_ns;
    match->has_turn = false;
    match->sent++;
    match->echoes[match->mover]++;

    const Game *game = matches->config->game;
    Move legal[GAME_MAX_MOVES];
    int count = game->legal(&match->position, legal);
    Move move = legal[rng_below(&matches->rng, (uint32_t)count)];
    char text[MOVE_TEXT_SIZE];
    game->write_move(move, text);
    game->play(&match->position, move);
    Buf *out = begin_room_request(matches, index_of(matches, match), match->mover, "move");
    if (matches->config->replies) write_int(out, "id", match->sent);
    write_int(out, "ply", match->ply++);
    write_text(out, "move", text);
    write_message_end(out);
}

static bool is_over(const Matches *matches, const LoadMatch *match) {
    return result_of(&match->position, match->ply, matches->config->game->move_limit).reason;
}

/* `side` has been told of the position: that answers any move of the other's. */
static void hear(Matches *matches, LoadMatch *match, int side, int64_t now_ns) {
    if (match->answered == match->sent || side == match->mover) return;
    match->answered++;
    matches->report->moves++;
    matches->report->games += is_over(matches, match);
    histogram_add(&matches->report->latency_ns, (uint64_t)(now_ns - match->due_ns));
}

static void take_turn(Matches *matches, LoadMatch *match, int side, int64_t now_ns) {
    if (!match->begun || is_over(matches, match)) {
        match->position = matches->config->game->start;
        match->ply = 0;
    }
    matches->begun += !match->begun;
    match->begun = match->has_turn = true;
    match->mover = side;
    move_if_due(matches, match, now_ns);
}

static void take_relayed(Matches *matches, LoadMatch *match, int side, int64_t now_ns) {
    if (match->echoes[side]) {
        match->echoes[side]--;
        return;
    }
    hear(matches, match, side, now_ns);
    take_turn(matches, match, side, now_ns);
}

static bool report_fault(Span line, Fault *fault) {
    Push push;
    if (!push_decode(line, &push, fault)) return false;
    fault_format(fault, "the server says: %s",
                 push.type == PUSH_REJECTED ? push.rejected.message : push.error.message);
    push_free(&push);
    return false;
}

bool matches_take_line(Matches *matches, int64_t connection, Span line, int64_t now_ns,
                       Fault *fault) {
    int side = (int)(connection % 2);
    if (matches->config->relay) {
        take_relayed(matches, &matches->all[connection / 2], side, now_ns);
        return true;
    }
    Glance glance = glance_at(line);
    if (glance.kind == GLANCE_OTHER) return true;
    if (glance.kind == GLANCE_FAULT) return report_fault(line, fault);
    if (glance.room < 0 || glance.room >= matches->config->matches ||
        glance.room / matches->config->rooms != connection / 2)
        return FAIL(fault, "a message came for a room that its connection is not in");

    LoadMatch *match = &matches->all[glance.room];
    if (glance.kind == GLANCE_JOINED) {
        if (!match->joined) write_message_end(begin_room_request(matches, glance.room, 1, "join"));
        match->joined = true;
        return true;
    }
    hear(matches, match, side, now_ns);
    bool over = is_over(matches, match);
    if (glance.kind == GLANCE_OVER ? !over : glance.ply != (over ? 0 : match->ply))
        return FAIL(fault, "room %s%d did not go as the rules say", matches->prefix,
                    (int)glance.room);
    if (glance.kind == GLANCE_OVER)
        write_message_end(begin_room_request(matches, glance.room, side, "rematch"));
    else
        take_turn(matches, match, side, now_ns);
    return true;
}

void matches_open(Matches *matches) {
    const LoadConfig *config = matches->config;
    if (config->relay) {
        /* The later connection starts: by the time that it is read, the relay has paired it. */
        for (int64_t i = 0; i < config->matches; i++) take_turn(matches, &matches->all[i], 1, 0);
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
                         .rng = {rng_system_seed()}};
    snprintf(matches->prefix, sizeof matches->prefix, "L%05X-", rng_below(&matches->rng, 1 << 20));
}

void matches_free(Matches *matches) {
    for (int64_t i = 0; i < matches_connections(matches->config); i++)
        buf_free(&matches->outputs[i]);
    free(matches->outputs);
    free(matches->all);
}
