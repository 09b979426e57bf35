#include "client/bot/seats.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "proto/messages.h"
#include "proto/reading.h"
#include "proto/writer.h"

static int64_t job_count(const Seats *seats) {
    return seats->player->command ? seats->player->jobs : 0;
}

static void forget_turn(Seats *seats, BotSeat *seat) {
    list_remove(&seats->queue, &seat->in_queue);
    for (int i = 0; i < job_count(seats); i++)
        if (seats->jobs[i].seat == seat) seats->jobs[i].seat = NULL;
    match_free(&seat->turn);
}

BotSeat *seats_enter(Seats *seats, const char *room, int64_t match, bool playing) {
    BotSeat *seat = map_get(&seats->by_room, room);
    if (!seat) {
        seat = mem_alloc(sizeof *seat);
        text_copy(seat->room, sizeof seat->room, room);
        map_add(&seats->by_room, seat->room, seat);
        list_append(&seats->all, &seat->in_all);
    }
    if (seat->match != match) forget_turn(seats, seat);
    seats->playing = seats->playing - seat->playing + playing;
    seat->playing = playing;
    seat->match = match;
    seat->confirmed = true;
    return seat;
}

void seats_remove(Seats *seats, BotSeat *seat) {
    forget_turn(seats, seat);
    seats->playing -= seat->playing;
    map_remove(&seats->by_room, seat->room);
    list_remove(&seats->all, &seat->in_all);
    free(seat);
}

/* Answers */

static void send_answer(Seats *seats, const BotSeat *seat) {
    Buf out = {0};
    write_message(&out, seat->progress == SEAT_MOVED ? "move" : "resign");
    write_text(&out, "room", seat->room);
    if (seat->progress == SEAT_MOVED) {
        write_int(&out, "match", seat->match);
        write_int(&out, "ply", seat->turn.ply);
        write_move(&out, "move", seat->turn.terms.game, seat->move);
    } else {
        write_text(&out, "why", seat->why);
    }
    write_message_end(&out);
    link_send(seats->link, &out); /* if the link is down, the turn will come again */
    buf_free(&out);
}

static void make_move(Seats *seats, BotSeat *seat, Move move) {
    seat->progress = SEAT_MOVED;
    seat->move = move;
    send_answer(seats, seat);
}

void seats_resign(Seats *seats, BotSeat *seat, const char *fault) {
    Fault why;
    fault_format(&why, "the command %s", fault);
    text_copy(seat->why, sizeof seat->why, why.text);
    seat->progress = SEAT_RESIGNED;
    send_answer(seats, seat);
}

static Move choose_by_level(Seats *seats, const Match *turn) {
    const Game *game = turn->terms.game;
    const Table *table = tables_status(seats->player->tables, game).table;
    Level level = seats->player->level;
    if ((level_needs_table(game, level) && !table) || level_objection(game, level))
        level = LEVEL_HARD;
    return level_choose(game, table, level, &turn->position, match_plies_left(turn), &seats->rng);
}

/* The command's jobs */

static void hand_out_turns(Seats *seats) {
    for (int i = 0; i < job_count(seats) && seats->queue.first; i++) {
        BotJob *job = &seats->jobs[i];
        if (job->runner.phase != RUNNER_IDLE) continue;
        BotSeat *seat = job->seat = LIST_ITEM(seats->queue.first, BotSeat, in_queue);
        list_remove(&seats->queue, &seat->in_queue);
        int64_t clock_ms = match_deadline(&seat->turn), move_ms = seats->player->move_ms;
        runner_ask(&job->runner,
                   &(Question){&seat->turn, clock_ms < move_ms ? clock_ms : move_ms, seat->room});
    }
}

static void report_fault(const BotJob *job, const Answer *answer) {
    const Match *asked = &job->runner.asked;
    char position[POSITION_TEXT_SIZE];
    asked->terms.game->write_position(&asked->position, position);
    output_say(job->seats->errors, "tictactwo: match %" PRId64 ", position \"%s\": the command %s",
               asked->number, position, answer->diagnosis.text);
    if (answer->kind != ANSWER_CANNOT_START)
        output_say(job->seats->errors, "tictactwo: %s; the command starts again for the next.",
                   job->seat ? "resigning that game" : "that game is over");
}

static void on_job_answer(void *owner, const Answer *answer) {
    BotJob *job = owner;
    Seats *seats = job->seats;
    if (answer->kind != ANSWER_MOVE) {
        report_fault(job, answer);
        if (job->seat) seats_resign(seats, job->seat, answer->diagnosis.text);
    } else if (job->seat) {
        make_move(seats, job->seat, answer->move);
    }
    job->seat = NULL;
    seats->on_answer(seats, answer->kind);
    hand_out_turns(seats);
}

void seats_take_turn(Seats *seats, const Json *turn) {
    Match match;
    Fault fault;
    if (!read_snapshot(turn, 0, &match, &fault) || match_status(&match) != MATCH_PLAYING) {
        output_say(seats->errors, "tictactwo: a turn cannot be played: %s",
                   match.terms.game ? "its game is over" : fault.text);
        match_free(&match);
        return;
    }
    BotSeat *seat = seats_enter(seats, json_text(turn, "room"), match.number, true);
    if (seat->turn.terms.game && seat->turn.ply == match.ply) {
        if (seat->progress != SEAT_THINKING) send_answer(seats, seat);
        match_free(&match);
        return;
    }
    forget_turn(seats, seat);
    seat->turn = match;
    seat->progress = SEAT_THINKING;
    if (seats->player->command) {
        list_append(&seats->queue, &seat->in_queue);
        hand_out_turns(seats);
    } else {
        make_move(seats, seat, choose_by_level(seats, &match));
    }
}

bool seats_are_busy(const Seats *seats) {
    for (int i = 0; i < job_count(seats); i++)
        if (seats->jobs[i].runner.phase != RUNNER_IDLE) return true;
    return false;
}

bool seats_open(Seats *seats, uv_loop_t *loop, Fault *fault) {
    char *const *command = seats->player->command;
    seats->rng = (Rng){rng_system_seed()};
    for (int i = 0; i < job_count(seats); i++) {
        BotJob *job = &seats->jobs[i];
        *job = (BotJob){seats, {command, seats->errors, on_job_answer, job}};
        runner_open(&job->runner, loop);
    }
    Fault cause;
    return !command || runner_start(&seats->jobs[0].runner, &cause) ||
           FAIL(fault, "the command cannot be started: %s", cause.text);
}

void seats_close(Seats *seats) {
    LIST_EACH(seat, &seats->all, BotSeat, in_all) seats_remove(seats, seat);
    map_free(&seats->by_room);
    for (int i = 0; i < job_count(seats); i++) runner_close(&seats->jobs[i].runner);
}
