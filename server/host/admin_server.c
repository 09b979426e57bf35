/* The host's view of the server as it runs: connections, single games and backups. */
#include <inttypes.h>
#include <stdlib.h>

#include "proto/writer.h"
#include "server/core/departures.h"
#include "server/core/describe.h"
#include "server/core/jobs.h"
#include "server/core/lookup.h"
#include "server/host/commands.h"
#include "server/host/namelist.h"

enum { ROOMS_SHOWN = 4 };

static void describe_rooms(Buf *out, const List *seats) {
    int count = 0;
    write_int(out, "games", (int64_t)seats->count);
    write_array(out, "rooms");
    LIST_EACH(seat, seats, Seat, link) {
        if (count++ == ROOMS_SHOWN) break;
        write_text(out, NULL, seat->room->game.code);
    }
    write_array_end(out);
}

static void describe_session(Buf *out, const Session *session) {
    const Player *player = session->player;
    write_object(out, NULL);
    write_text(out, "name", player ? player->name : NULL);
    write_text(out, "address", session->address);
    write_bool(out, "member", player && player->account.member);
    write_bool(out, "admin", session->is_admin);
    write_text(out, "reads_as", session->reads_as.name);
    describe_rooms(out, player ? &player->playing : &(List){0});
    write_int(out, "connected_at", session->connected_at);
    write_text(out, "error", session->last_error);
    describe_unless_zero(out, "error_at", session->last_error_at);
    write_object_end(out);
}

static void describe_missing(Buf *out, Core *core) {
    NameList members = namelist_members(core);
    write_array(out, "missing");
    for (int i = 0; i < members.count; i++) {
        const Player *player = player_find(core, members.names[i].text);
        if (!player || !player->session) write_text(out, NULL, members.names[i].text);
    }
    write_array_end(out);
    free(members.names);
}

static void describe_departures(Buf *out, const Core *core) {
    write_array(out, "departed");
    LIST_EACH(departure, &core->departures, Departure, link) {
        write_object(out, NULL);
        write_text(out, "name", *departure->name ? departure->name : NULL);
        write_text(out, "address", departure->address);
        write_text(out, "error", departure->error);
        write_int(out, "error_at", departure->error_at);
        write_int(out, "left_at", departure->left_at);
        write_object_end(out);
    }
    write_array_end(out);
}

void handle_admin_who(Session *session, Request *request) {
    int64_t after = request_int(request, "after", 0, INT32_MAX, 0), place = 0;
    if (request->error) return;
    Buf *out = session_reply(session, "who");
    write_array(out, "connections");
    LIST_EACH(other, &session->core->sessions, Session, link) {
        if (other == session || other->closed || ++place <= after) continue;
        if (place > after + LIMIT_PAGE) break;
        describe_session(out, other);
    }
    write_array_end(out);
    describe_missing(out, session->core);
    describe_departures(out, session->core);
    describe_unless_zero(out, "next", place > after + LIMIT_PAGE ? after + LIMIT_PAGE : 0);
    session_reply_end(session);
}

void handle_admin_kick(Session *session, Request *request) {
    request_need(request, "name");
    const char *name = request_text(request, "name");
    if (request->error) return;
    const Player *player = player_find(session->core, name);
    if (!player || !player->session) {
        request_refuse(request, ERROR_NO_SUCH_PLAYER, "Nobody called %.128s is connected.", name);
        return;
    }
    session_reply_ok(session);
    session_evict(player->session, ERROR_KICKED, "The host has closed this connection.");
}

void handle_admin_abort(Session *session, Request *request) {
    request_need(request, "room");
    Room *room = lookup_room(session, request);
    if (!room) return;
    if (room_status(room) == ROOM_OVER) {
        request_refuse(request, ERROR_NOT_PLAYING, "The game in room %s is already over.",
                       room->game.code);
        return;
    }
    session_reply_ok(session);
    log_event(&session->core->config.log, LOG_INFO, "aborted match=%" PRId64, room->game.match);
    if (room_status(room) == ROOM_PLAYING)
        room_finish(session->core, room, (Result){0, REASON_ABORTED});
    else
        room_close(session->core, room);
}

static void describe_steps(Buf *out, const GameRecord *game) {
    int64_t ply = 0, turn_began_ms = 0;
    Span steps = record_steps(game);
    write_array(out, "steps");
    for (Step step; record_next_step(&steps, &step);) {
        write_object(out, NULL);
        write_int(out, "at", game->started_at + step.at_ms);
        write_int(out, "ms", step.at_ms > turn_began_ms ? step.at_ms - turn_began_ms : 0);
        describe_unless_zero(out, "clock_ms", step.clock_ms);
        write_int(out, "ply", ply);
        write_int(out, "seat", step.seat);
        write_text(out, "name", game->players[step.seat - 1].name);
        write_text(out, "move", step.text);
        write_text(out, "refusal", step.refusal ? refusal_code(step.refusal) : NULL);
        write_object_end(out);
        if (step.refusal) continue;
        ply++;
        turn_began_ms = step.at_ms;
    }
    write_array_end(out);
}

void handle_admin_steps(Session *session, Request *request) {
    GameRecord stored = {0};
    const GameRecord *game = lookup_match(session->core, request, &stored);
    if (!game) return;
    Buf *out = session_reply(session, "steps");
    write_int(out, "match", game->match);
    write_text(out, "game", game->terms.game->name);
    describe_players(out, game);
    describe_position(out, "start", game->terms.game, &game->terms.start);
    describe_result(out, game->result);
    describe_unless_zero(out, "started_at", game->started_at);
    describe_unless_zero(out, "ended_at", game->ended_at);
    describe_steps(out, game);
    session_reply_end(session);
    record_free(&stored);
}

typedef struct {
    Job job;
    const Storage *storage;
    int64_t wall_ms;
    bool done;
    char path[PATH_MAX];
    Fault fault;
} Backup;

static void copy_database(Job *job) {
    Backup *backup = (Backup *)job;
    backup->done = backup->storage->host->back_up(backup->storage, backup->wall_ms, backup->path,
                                                  &backup->fault);
}

static void reply_backup(Core *core, Job *job) {
    const Backup *backup = (Backup *)job;
    if (!backup->done) {
        log_event(&core->config.log, LOG_ERROR, "%s", backup->fault.text);
        session_fail(job->session, ERROR_FAILED, backup->fault.text);
        return;
    }
    log_event(&core->config.log, LOG_INFO, "backup path=%s", backup->path);
    write_text(session_reply(job->session, "backup"), "path", backup->path);
    session_reply_end(job->session);
}

void handle_admin_backup(Session *session, Request *request UNUSED) {
    Core *core = session->core;
    Backup *backup = mem_alloc(sizeof *backup);
    *backup = (Backup){{copy_database, reply_backup, session}, core->storage, core->now.wall_ms};
    jobs_submit(core, &backup->job, false);
}
