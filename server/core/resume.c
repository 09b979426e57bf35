#include "server/core/resume.h"

#include "proto/writer.h"
#include "server/core/announce.h"
#include "server/core/computer.h"
#include "server/core/directory.h"
#include "server/core/jobs.h"
#include "server/core/output.h"
#include "server/core/player.h"
#include "server/core/room.h"

/* The results come from the archive, but belong before all else that follows `welcome`. So the
 * session's output is held until they can be put in their place. */
typedef struct {
    Job job;
    int64_t account, after, until;
    bool has_cursor;
    size_t place; /* in the output */
    bool done;
    StoredMatches results;
    Fault fault;
} ResultsJob;

/* Thousands of whole states could pass the limit on a connection's output. */
static StateKind kind_that_fits(size_t output_bytes) {
    return output_bytes < LIMIT_WHOLE_RESUME_BYTES ? STATE_WHOLE : STATE_PLAIN;
}

static void read_results(Job *base) {
    ResultsJob *job = (ResultsJob *)base;
    Archive *archive = base->storage->archive;
    job->done = archive->list_results(archive, job->account, job->after, job->until,
                                      LIMIT_MISSED_RESULTS, &job->results, &job->fault);
}

static bool was_missed(const ResultsJob *job, const StoredMatch *stored) {
    const Session *session = job->job.session;
    int own = stored->match.players[1].account == job->account;
    const char *device = stored->devices[own];
    if (!device_sees_all(session->device) && device && *device) return false;
    int64_t age_ms = session->core->now.wall_ms - stored->match.ended_at;
    return job->has_cursor || (stored->away[own] && age_ms <= LIMIT_MISSED_RESULT_MS);
}

/* A game whose room has since closed or moved on gets a room of its own for the telling. */
static void send_result(Session *session, StoredMatch *stored, StateKind kind) {
    Room past;
    room_take_stored(&past, stored);
    Result result = past.match.result;
    past.match.score[result.winner ? result.winner - 1 : 2] =
        result.winner || result_is_draw(result);
    past.level = computer_level_in(&past);
    const Room *room = directory_by_code(&session->core->directory, past.code);
    write_message(output_of(session), "state");
    describe_state(session, room && room->match.number == past.match.number ? room : &past, kind);
    write_bool(&session->out, "missed", true);
    write_message_end(&session->out);
    match_free(&past.match);
}

static void send_results(Core *core, Job *base) {
    ResultsJob *job = (ResultsJob *)base;
    Session *session = base->session;
    if (!job->done) log_event(&core->config.log, LOG_ERROR, "%s", job->fault.text);
    Buf later = {0};
    buf_add(&later, session->out.data + job->place, session->out.size - job->place);
    buf_truncate(&session->out, job->place);
    for (size_t i = 0; i < job->results.count; i++)
        if (was_missed(job, &job->results.items[i]))
            send_result(session, &job->results.items[i],
                        kind_that_fits(session->out.size + later.size));
    buf_add(&session->out, later.data, later.size);
    buf_free(&later);
    output_hold(session, false);
    Player *player = session_player(session);
    if (!player->account.missed || player->account.missed > job->until) return;
    player->account.missed = 0;
    player_save(core, player);
}

static void free_results(Job *base) { stored_matches_free(&((ResultsJob *)base)->results); }

int64_t resume_cursor(const Session *session, int64_t since) {
    int64_t latest = session->core->last_cursor, missed = session_player(session)->account.missed;
    if (session->device->is_onlooker) return latest;
    if (since != NO_CURSOR) return since < latest ? since : latest;
    return missed ? missed - 1 : latest;
}

static void send_rooms(Session *session, const List *seats) {
    LIST_EACH(seat, seats, Seat, link) {
        announce_state_to(session, seat->room, kind_that_fits(session->out.size));
        if (seat->device != session->device) continue;
        announce_turn_to(seat);
        room_prompt_computer(session->core, seat->room);
    }
}

void resume(Session *session, int64_t since) {
    Core *core = session->core;
    const Device *own = session->device;
    int64_t after = resume_cursor(session, since);
    if (after < core->last_cursor && own->player->account.played) {
        ResultsJob *job = mem_alloc(sizeof *job);
        *job =
            (ResultsJob){{read_results, send_results, free_results, session, .reads_archive = true},
                         own->player->account.id,
                         after,
                         core->last_cursor,
                         since != NO_CURSOR,
                         session->out.size};
        output_hold(session, true);
        jobs_submit(core, &job->job);
    }
    /* A program that gave no cursor would take a finished room for news. */
    for (int unfinished = since == NO_CURSOR && !device_sees_all(own); unfinished <= 1;
         unfinished++)
        LIST_EACH(device, &own->player->devices, Device, link) {
            if (device == own || device_sees_all(own))
                send_rooms(session, unfinished ? &device->playing : &device->finished);
        }
}
