#include "server/core/room.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "server/core/announce.h"
#include "server/core/capacity.h"
#include "server/core/computer.h"
#include "server/core/directory.h"
#include "server/core/hooks.h"
#include "server/core/seeks.h"

/* A private room's code is its only lock, so it is long enough to be beyond guessing. */
enum { PUBLIC_CODE_LENGTH = 6, PRIVATE_CODE_LENGTH = 10 };

Seat *room_seat_of(Room *room, const Player *player) {
    for (int i = 0; i < 2; i++)
        if (room->seats[i].player == player) return &room->seats[i];
    return NULL;
}

void room_touch(Core *core, Room *room) {
    if (!list_holds(&core->unsaved, &room->unsaved_link))
        list_append(&core->unsaved, &room->unsaved_link);
}

/* The computer is not on the clock: it may have to wait for a worker, or for the table. */
static bool clock_runs(const Room *room, int seat) {
    return room->game.terms.clock.initial_ms && room_status(room) == ROOM_PLAYING &&
           room->position.seat == seat && room->notes.computer_seat != seat;
}

int64_t room_clock(const Core *core, const Room *room, int seat) {
    int64_t left = room->seats[seat - 1].clock_ms;
    if (clock_runs(room, seat)) left -= core->now.ms - room->turn_began_ms;
    return left > 0 ? left : 0;
}

static void flag_fell(Core *core, Timer *timer) {
    Room *room = CONTAINER_OF(timer, Room, flag);
    room_finish(core, room, (Result){seat_other(room->position.seat), REASON_TIMEOUT});
}

static void begin_turn(Core *core, Room *room) {
    room->turn_began_ms = core->now.ms;
    room->turn_refusals = room->seats[0].refusals_shown = room->seats[1].refusals_shown = 0;
    if (clock_runs(room, room->position.seat))
        timer_set(core, &room->flag, room_seat(room, room->position.seat)->clock_ms);
    else
        timer_cancel(core, &room->flag);
    announce_state(core, room);
    announce_turn(core, room);
    if (room->position.seat == room->notes.computer_seat) computer_prompt(core, room);
}

/* The lists and counts that depend on the status: delist before changing it, and enlist after. */
static List *seat_list(const Seat *seat) {
    return room_status(seat->room) == ROOM_OVER ? &seat->player->finished : &seat->player->playing;
}

static List *room_list(Core *core, const Room *room) {
    return room_status(room) == ROOM_OVER ? &core->finished : &core->unfinished;
}

static void count(Core *core, const Room *room, int change) {
    RoomStatus status = room_status(room);
    size_t *totals[] = {&core->stats.rooms_waiting, &core->stats.rooms_playing,
                        &core->stats.rooms_over};
    *totals[status] += change;
}

static void enlist(Core *core, Room *room) {
    count(core, room, 1);
    if (room_status(room) != ROOM_OVER) directory_add(&core->directory, room);
    list_append(room_list(core, room), &room->link);
    for (Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat->player) list_append(seat_list(seat), &seat->link);
}

static void delist(Core *core, Room *room) {
    count(core, room, -1);
    if (room_status(room) != ROOM_OVER) directory_remove(&core->directory, room);
    list_remove(room_list(core, room), &room->link);
    for (Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat->player) list_remove(seat_list(seat), &seat->link);
}

bool room_replay(Room *room) {
    Replay replay;
    if (!record_replay(&room->game, &replay)) return false;
    room->position = replay.position;
    room->ply = replay.ply;
    room->last = replay.ply ? replay.moves[replay.ply - 1] : 0;
    for (int i = 0; i < 2; i++) {
        room->seats[i].room = room;
        room->seats[i].clock_ms = replay.clock_ms[i];
        room->seats[i].refusals_kept = replay.refusals[i];
    }
    return true;
}

static void begin_match(Core *core, Room *room) {
    room->game.match = ++core->last_match;
    CHECK(room_replay(room));
    enlist(core, room);
    room_touch(core, room);
}

static void invent_code(const Core *core, char *code, size_t length) {
    static const char symbols[32] = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"; /* no 0, 1, I or O */
    do {
        core->config.random_bytes(code, length);
        for (size_t i = 0; i < length; i++) code[i] = symbols[code[i] & 31];
    } while (map_get(&core->rooms_by_code, code));
}

Room *room_open(Core *core, const char *code, const Terms *terms) {
    Room *room = mem_alloc(sizeof *room);
    room->game.terms = *terms;
    room->flag.fire = flag_fell;
    if (code)
        text_copy(room->game.code, sizeof room->game.code, code);
    else
        invent_code(core, room->game.code,
                    terms->is_private ? PRIVATE_CODE_LENGTH : PUBLIC_CODE_LENGTH);
    map_add(&core->rooms_by_code, room->game.code, room);
    begin_match(core, room);
    return room;
}

void room_sit(Core *core, Room *room, int number, Player *player) {
    Seat *seat = room_seat(room, number);
    Sitter *sitter = &room->game.players[number - 1];
    seat->player = player;
    list_append(seat_list(seat), &seat->link);
    if (!sitter->name) *sitter = (Sitter){player->account.id, mem_copy_text(player->name)};
    room_touch(core, room);
}

void room_start(Core *core, Room *room) {
    seeks_remove(core, room);
    count(core, room, -1);
    room->game.started_at = core->now.wall_ms > 0 ? core->now.wall_ms : 1;
    count(core, room, 1);
    directory_update(&core->directory, room);
    for (Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat->player) player_note_played(core, seat->player);
    room_touch(core, room);
    computer_prepare(core, room);
    begin_turn(core, room);
    for (Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat->player && !seat->player->session) announce_presence(core, seat, false);
}

void room_add_step(Core *core, Room *room, int seat, Refusal refusal, const char *text) {
    Step step = {seat, refusal, core->now.wall_ms - room->game.started_at,
                 room_clock(core, room, seat)};
    text_copy(step.text, sizeof step.text, text);
    size_t offset = room->game.steps.size;
    record_add_step(&room->game, &step);
    core->storage->add_steps(core->storage, &room->game, offset);
    core->epoch_entries++;
}

void room_play(Core *core, Room *room, Move move) {
    const Terms *terms = &room->game.terms;
    int mover = room->position.seat;
    if (clock_runs(room, mover))
        room_seat(room, mover)->clock_ms =
            room_clock(core, room, mover) + terms->clock.increment_ms;
    room->turn_began_ms = core->now.ms;
    terms->game->play(&room->position, move);
    room->ply++;
    room->last = move;
    core->stats.moves++;
    char text[MOVE_TEXT_SIZE];
    terms->game->write_move(move, text);
    room_add_step(core, room, mover, REFUSAL_NONE, text);
    if (room->notes.offers[seat_other(mover) - 1]) {
        room->notes.offers[seat_other(mover) - 1] = false;
        room_touch(core, room);
    }
    Result result = result_of(&room->position, room->ply, terms->move_limit);
    if (result.reason)
        room_finish(core, room, result);
    else
        begin_turn(core, room);
}

void room_finish(Core *core, Room *room, Result result) {
    CHECK(room_status(room) == ROOM_PLAYING);
    GameRecord *game = &room->game;
    timer_cancel(core, &room->flag);
    computer_forget_room(room);
    for (int seat = 1; seat <= 2; seat++)
        room_seat(room, seat)->clock_ms = room_clock(core, room, seat);
    delist(core, room);
    game->result = result;
    game->ended_at = core->now.wall_ms;
    enlist(core, room);
    room->ending = ++core->endings;
    room->returns = 0;
    room->notes.offers[0] = room->notes.offers[1] = false;
    if (result.reason != REASON_ABORTED) room->notes.score[result.winner ? result.winner - 1 : 2]++;
    core->stats.results[result.reason]++;

    core->storage->archive_game(core->storage, game);
    room_touch(core, room);
    for (Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat->player && !seat->player->session)
            core->storage->add_missed(core->storage, seat->player->account.id, game);
    log_event(&core->config.log, LOG_DEBUG, "game over match=%" PRId64 " winner=%d reason=%s",
              game->match, result.winner, reason_code(result.reason));
    announce_state(core, room);

    core->config.host->note_result(core, room);
    capacity_shed_finished(core, room);
}

static void unstore(Core *core, Room *room) {
    if (room->saved_epoch || room->game.steps.size)
        core->storage->drop_room(core->storage, &room->game);
    room->saved_epoch = 0;
}

void room_rematch(Core *core, Room *room) {
    unstore(core, room);
    delist(core, room);
    GameRecord *game = &room->game;
    RoomNotes *notes = &room->notes;
    SWAP(room->seats[0], room->seats[1]);
    SWAP(game->players[0], game->players[1]);
    SWAP(notes->score[0], notes->score[1]);
    if (notes->computer_seat) notes->computer_seat = seat_other(notes->computer_seat);
    notes->offers[0] = notes->offers[1] = false;
    buf_truncate(&game->steps, 0);
    game->result = (Result){0};
    game->started_at = game->ended_at = 0;
    begin_match(core, room);
    room_start(core, room);
}

void room_leave(Core *core, Seat *seat) {
    Room *room = seat->room;
    if (room_status(room) == ROOM_PLAYING)
        room_finish(core, room, (Result){seat_other(seat_number(seat)), REASON_RESIGNED});
    announce_presence(core, seat, true);
    list_remove(seat_list(seat), &seat->link);
    seat->player = NULL;
    room->notes.offers[0] = room->notes.offers[1] = false;
    if (seat_opposite(seat)->player)
        room_touch(core, room);
    else
        room_close(core, room);
}

void room_free(Core *core, Room *room) {
    LIST_EACH(watch, &room->watches, Watch, room_link) room_unwatch(watch);
    seeks_remove(core, room);
    computer_forget_room(room);
    delist(core, room);
    timer_cancel(core, &room->flag);
    list_remove(&core->unsaved, &room->unsaved_link);
    map_remove(&core->rooms_by_code, room->game.code);
    record_free(&room->game);
    free(room);
}

void room_close(Core *core, Room *room) {
    CHECK(room_status(room) != ROOM_PLAYING);
    announce_closed(core, room);
    unstore(core, room);
    room_free(core, room);
}

/* Whether the stored parts of a room agree, so that nothing later trips over them. */
static bool is_sound(Room *room) {
    int computer = room->notes.computer_seat;
    int players = (room->seats[0].player != NULL) + (room->seats[1].player != NULL);
    if (!room_replay(room) || room->seats[0].player == room->seats[1].player ||
        (computer && room_seat(room, computer)->player))
        return false;
    if (room_status(room) == ROOM_OVER) return true;
    return players + (computer != 0) == (room_status(room) == ROOM_PLAYING ? 2 : 1) &&
           !result_of(&room->position, room->ply, room->game.terms.move_limit).reason;
}

bool room_restore(Core *core, StoredRoom *stored) {
    Room *room = mem_alloc(sizeof *room);
    *room = (Room){.game = stored->game,
                   .notes = stored->notes,
                   .flag.fire = flag_fell,
                   .saved_epoch = FIRST_EPOCH};
    stored->game = (GameRecord){0};
    bool sound = !map_get(&core->rooms_by_code, room->game.code);
    for (int i = 0; i < 2; i++) {
        const char *name = room->game.players[i].name;
        room->seats[i].player = stored->seated[i] && name ? player_load(core, name) : NULL;
        sound = sound && stored->seated[i] == (room->seats[i].player != NULL);
    }
    if (!sound || !is_sound(room)) {
        record_free(&room->game);
        free(room);
        return false;
    }
    map_add(&core->rooms_by_code, room->game.code, room);
    enlist(core, room);
    if (room_status(room) != ROOM_PLAYING) return true;
    computer_prepare(core, room);
    begin_turn(core, room);
    return true;
}
