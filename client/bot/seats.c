#include "client/bot/seats.h"

#include <stdlib.h>

#include "common/base/text.h"
#include "proto/writer.h"

BotSeat *seats_enter(Seats *seats, const char *room) {
    BotSeat *seat = map_get(&seats->by_room, room);
    if (!seat) {
        seat = mem_alloc(sizeof *seat);
        text_copy(seat->room, sizeof seat->room, room);
        map_add(&seats->by_room, seat->room, seat);
        list_append(&seats->all, &seat->link);
    }
    seat->confirmed = true;
    return seat;
}

BotSeat *seats_play(Seats *seats, const char *room, int64_t match) {
    BotSeat *seat = seats_enter(seats, room);
    if (seat->playing && seat->match == match) return seat;
    mind_forget(seats->mind, &seat->thought);
    seats->playing += !seat->playing;
    seat->playing = true;
    seat->match = match;
    seat->ply = -1;
    return seat;
}

void seats_remove(Seats *seats, BotSeat *seat) {
    mind_forget(seats->mind, &seat->thought);
    seats->playing -= seat->playing;
    map_remove(&seats->by_room, seat->room);
    list_remove(&seats->all, &seat->link);
    free(seat);
}

void seats_clear(Seats *seats) {
    LIST_EACH(seat, &seats->all, BotSeat, link) seats_remove(seats, seat);
    map_free(&seats->by_room);
}

static void send_answer(Seats *seats, const BotSeat *seat) {
    Buf out = {0};
    write_message(&out, seat->progress == SEAT_MOVED ? "move" : "resign");
    write_text(&out, "room", seat->room);
    if (seat->progress == SEAT_MOVED) {
        write_int(&out, "match", seat->match);
        write_int(&out, "ply", seat->ply);
        write_text(&out, "move", seat->move);
    } else {
        write_text(&out, "why", seat->why);
    }
    write_message_end(&out);
    link_send(seats->link, &out); /* if the link is down, the turn will come again */
    buf_free(&out);
}

void seats_take_turn(Seats *seats, const Push *push) {
    const PushTurn *turn = &push->turn;
    BotSeat *seat = seats_play(seats, push->room, push->match);
    if (seat->ply == turn->ply) {
        if (seat->progress != SEAT_THINKING) send_answer(seats, seat);
        return;
    }
    seat->ply = turn->ply;
    seat->progress = SEAT_THINKING;
    int64_t clock_ms = turn->timed ? turn->clock_ms[turn->position.seat - 1] : INT64_MAX;
    mind_ask(seats->mind, &seat->thought,
             &(Question){turn->game, turn->position, push->match, turn->ply,
                         clock_ms < seats->move_ms ? clock_ms : seats->move_ms, push->line.data});
}

void seats_take_answer(Seats *seats, BotSeat *seat, const Game *game, const Answer *answer) {
    seat->progress = answer->kind == ANSWER_MOVE ? SEAT_MOVED : SEAT_RESIGNED;
    if (seat->progress == SEAT_MOVED) {
        game->write_move(answer->move, seat->move);
    } else {
        Fault why;
        fault_format(&why, "the command %s", answer->diagnosis.text);
        text_copy(seat->why, sizeof seat->why, why.text);
    }
    send_answer(seats, seat);
}
