#include "server/core/computer.h"

#include "common/ai/value.h"
#include "proto/names.h"
#include "proto/writer.h"
#include "server/core/commands.h"
#include "server/core/describe.h"
#include "server/core/jobs.h"
#include "server/core/lookup.h"

/* A move for the computer, or a hint for its opponent. */
typedef struct {
    Job job;
    Player *opponent;
    char code[CODE_SIZE];
    int64_t match;
    const Game *game;
    Position position;
    int ply, plies_left;
    Level level;
    Rng rng;
    Move move;
    int value;
} Thought;

static Thought *thought_about(Core *core, const Room *room) {
    Thought *thought = mem_alloc(sizeof *thought);
    *thought = (Thought){.match = room->game.match,
                         .game = room->game.terms.game,
                         .position = room->position,
                         .ply = room->ply,
                         .plies_left = room->game.terms.move_limit - room->ply,
                         .level = room->notes.level,
                         .rng = {rng_next(&core->rng)}};
    memcpy(thought->code, room->game.code, sizeof thought->code);
    return thought;
}

static void think(Job *job) {
    Thought *thought = (Thought *)job;
    thought->move = level_choose(thought->game, job->table, thought->level, &thought->position,
                                 thought->plies_left, &thought->rng);
}

static Player *opponent_in(Room *room) {
    int seat = room->notes.computer_seat;
    return seat ? room_seat(room, seat_other(seat))->player : NULL;
}

static bool needs_table(const Room *room) {
    return room->notes.computer_seat && level_needs_table(room->game.terms.game, room->notes.level);
}

static void think_next(Core *core, Player *opponent);

static void play_thought(Core *core, Job *job) {
    Thought *thought = (Thought *)job;
    thought->opponent->computer_job = NULL;
    Room *room = map_get(&core->rooms_by_code, thought->code);
    if (room && room->game.match == thought->match && room_status(room) == ROOM_PLAYING)
        room_play(core, room, thought->move);
    think_next(core, thought->opponent);
}

static void think_next(Core *core, Player *opponent) {
    Room *room = LIST_ITEM(opponent->thinking.first, Room, thinking_link);
    if (!room || opponent->computer_job) return;
    list_remove(&opponent->thinking, &room->thinking_link);
    Thought *thought = thought_about(core, room);
    thought->job = (Job){think, play_thought};
    thought->opponent = opponent;
    opponent->computer_job = &thought->job;
    jobs_submit(core, &thought->job, false);
}

void computer_sit(Room *room, int seat, Level level) {
    Buf name = {0};
    buf_printf(&name, COMPUTER_NAME_PREFIX "%s)", level_name(level));
    room->game.players[seat - 1].name = name.data;
    room->notes.computer_seat = seat;
    room->notes.level = level;
}

void computer_prepare(Core *core, Room *room) {
    if (needs_table(room)) jobs_need_table(core, opponent_in(room)->session);
}

void computer_prompt(Core *core, Room *room) {
    if (needs_table(room) && !core->table) return;
    list_append(&opponent_in(room)->thinking, &room->thinking_link);
    think_next(core, opponent_in(room));
}

void computer_table_changed(Core *core) {
    LIST_EACH(room, &core->unfinished, Room, link) {
        if (!needs_table(room)) continue;
        if (!core->table)
            room_finish(core, room, (Result){0, REASON_ABORTED});
        else if (room->position.seat == room->notes.computer_seat)
            computer_prompt(core, room);
    }
}

void computer_forget_room(Room *room) {
    Player *opponent = opponent_in(room);
    if (opponent) list_remove(&opponent->thinking, &room->thinking_link);
}

void computer_forget_player(Player *player) {
    if (player->computer_job) player->computer_job->forgotten = true;
}

/* Until the table is built, a hint is the best that a search finds. */
static void think_for_hint(Job *job) {
    Thought *thought = (Thought *)job;
    thought->level = job->table || !table_needed(thought->game) ? LEVEL_PERFECT : LEVEL_HARD;
    think(job);
    if (thought->level == LEVEL_PERFECT)
        thought->value =
            value_of_move(thought->game, job->table, &thought->position, thought->move);
}

static void reply_hint(Core *core UNUSED, Job *job) {
    const Thought *thought = (Thought *)job;
    Buf *out = session_reply(job->session, "hint");
    write_text(out, "room", thought->code);
    write_int(out, "match", thought->match);
    write_int(out, "ply", thought->ply);
    describe_move(out, "move", thought->game, thought->move);
    if (thought->level == LEVEL_PERFECT)
        write_int(out, "value", thought->value);
    else
        write_null(out, "value");
    session_reply_end(job->session);
}

void handle_hint(Session *session, Request *request) {
    const Seat *seat = lookup_seat(session, request);
    if (!seat) return;
    const Room *room = seat->room;
    if (!room->notes.computer_seat)
        request_refuse(request, ERROR_NOT_ALLOWED, "Hints are for games against the computer.");
    if (room_status(room) != ROOM_PLAYING)
        request_refuse(request, ERROR_NOT_PLAYING, "The game is over. Ask for its review.");
    if (room->position.seat != seat_number(seat))
        request_refuse(request, ERROR_NOT_ALLOWED, "Ask for a hint on your own turn.");
    if (request->error) return;
    Thought *thought = thought_about(session->core, room);
    thought->job = (Job){think_for_hint, reply_hint, session};
    jobs_submit(session->core, &thought->job, table_needed(thought->game));
}
