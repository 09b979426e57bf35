/* The server without its machinery: no sockets, no SQL, no threads and no system clock. The program
 * around it repeats one pass:
 *
 *   1. core_set_time, then core_connect, core_receive, core_disconnect and core_finish_job for
 *      whatever has arrived;
 *   2. core_expire, after the reads, so that a move waiting in its socket beats its deadline;
 *   3. core_commit, which makes all that the pass changed durable;
 *   4. core_take_output and core_take_job until they run dry.
 *
 * No output can be taken while changes are uncommitted, so nobody sees what a crash could undo. */
#pragma once

#include "common/base/buf.h"
#include "common/base/log.h"
#include "common/rules/result.h"
#include "proto/errors.h"

typedef struct Core Core;
typedef struct Session Session; /* one client's connection */
typedef struct Job Job;         /* thinking or copying, to be done off the loop */
typedef struct Storage Storage; /* server/core/storage.h */
typedef struct Host Host;       /* server/core/hooks.h */
typedef struct Table Table;     /* the solved game, from common/ai */

typedef struct {
    int64_t ms;      /* for clocks: never goes back, and stands still while the server is frozen */
    int64_t wall_ms; /* for records: since 1970 */
} Now;

typedef struct {
    int64_t grace_ms;
    bool members_only;
    const char *admin_token; /* NULL refuses every admin request */
    uint64_t seed;           /* for computer players and openings */
    /* The source of tokens and room codes: rng_system_bytes, but for simulations. */
    void (*random_bytes)(void *bytes, size_t size);
    const Host *host;
    Log log;
} CoreConfig;

/* Brings back what `storage` holds. The core borrows the storage and the config's pointers. */
Core *core_open(const CoreConfig *config, Storage *storage, Now now, Fault *fault);
/* Frees the core and any sessions left, and stores nothing. Finish every taken job first. */
void core_close(Core *core);

void core_set_time(Core *core, Now now);

/* `owner` comes back with each output. `address` is the peer's, without a port, and is copied. */
Session *core_connect(Core *core, void *owner, const char *address);
/* Handles one line, which need not be NUL-terminated. Call it only while the session is ready. */
void core_receive(Core *core, Session *session, const char *line, size_t size);
/* Sends an error that the transport found, such as line_too_long. */
void core_refuse(Core *core, Session *session, ErrorCode error, const char *message);
/* Sends nothing, but keeps the error as the session's last, for the host to see. */
void core_note_error(Session *session, const char *code, const char *message);
/* Call this before core_disconnect when a connection broke (a reset, a time-out, the output cap)
 * and did not just end: results that it may have missed are then sent again on resuming. */
void core_link_failed(Core *core, Session *session);
/* Frees the session, with any output not yet taken. Call it once for every core_connect. */
void core_disconnect(Core *core, Session *session);

/* False while a reply waits for a job, and once the session is closing. Hold its further lines
 * back; an output for it is the sign to look again. */
bool core_session_ready(const Session *session);
/* The bytes of output that wait for the next commit. */
size_t core_session_backlog(const Session *session);

/* When core_expire next has work, as a Now.ms; INT64_MAX for never. */
int64_t core_deadline(const Core *core);
void core_expire(Core *core);

/* Cheap when nothing changed. After a failure only core_finish_job, core_disconnect and core_close
 * may be called: the server must stop. */
bool core_commit(Core *core, Fault *fault);

typedef struct {
    void *owner;
    Buf lines;        /* whole messages, each ending in a newline; the taker frees them */
    ErrorCode closed; /* if set: send the lines, then close the connection */
    /* The lines only tell a mover of its own move, to which it wanted no reply. The game waits for
     * the opponent and not for them, so they may go out with the session's next output. */
    bool is_echo;
} Output;

/* Takes all that waits for one session. Take every output before the next core_receive or
 * core_disconnect, which may make new uncommitted changes. */
bool core_take_output(Core *core, Output *output);

/* Hands out the oldest waiting job, or NULL. Take one only when a worker is free. job_run may be
 * called on any thread; core_finish_job then applies the answer and frees the job. */
Job *core_take_job(Core *core);
void job_run(Job *job);
void core_finish_job(Core *core, Job *job);

/* True once each time that the core comes to need the Tic-Tac-Two table. Load or build it off the
 * loop, report progress only while building, and end with core_table_ready or core_table_failed.
 * The core borrows the table until core_close. */
bool core_take_table_request(Core *core);
void core_table_progress(Core *core, int percent);
void core_table_ready(Core *core, const Table *table);
void core_table_failed(Core *core, const char *cause);

typedef struct {
    size_t sessions, players;
    size_t rooms_waiting, rooms_playing, rooms_over;
    /* Totals since the start */
    uint64_t moves;
    uint64_t refusals[REFUSAL_COUNT], errors[ERROR_COUNT], results[REASON_COUNT];
    uint64_t commits; /* those that wrote something */
} CoreStats;

const CoreStats *core_stats(Core *core);
