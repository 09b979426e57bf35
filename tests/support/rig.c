#include "tests/support/rig.h"

#include "common/base/rng.h"
#include "proto/limits.h"
#include "server/host/host.h"
#include "server/store/sql.h"

enum { SYNCHRONOUS_FULL = 2 };

static Rng secrets; /* CoreConfig.random_bytes has no context, as the real source needs none */

static void seeded_bytes(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = (uint8_t)rng_next(&secrets);
}

Rig rig_make(const char *folder, uint64_t seed) {
    secrets = (Rng){~seed};
    return (Rig){
        .folder = folder,
        .config = {.grace_ms = DEFAULT_GRACE_MS,
                   .admin_token = "admin",
                   .seed = seed,
                   .host = &host_side,
                   .random_bytes = seeded_bytes},
        .now = {.ms = HOUR, .wall_ms = 1800000000000},
    };
}

bool rig_start(Rig *rig, Fault *fault) {
    /* A monotonic clock starts anywhere, so no stored time may depend on it. */
    rig->now.ms = rng_below(&secrets, 100 * HOUR);
    rig->store = store_open(rig->folder, fault);
    if (!rig->store) return false;
    /* Only a power cut could tell, and waiting for a slow disk would be most of a test's time. */
    CHECK(SQL_NUMBER(sql_of(rig_storage(rig)), "PRAGMA synchronous") == SYNCHRONOUS_FULL ||
          !rig->folder);
    store_skip_syncs(rig->store);
    rig->core = core_open(&rig->config, store_storage(rig->store), rig->now, fault);
    if (!rig->core) rig_kill(rig);
    return rig->core != NULL;
}

void rig_kill(Rig *rig) {
    if (rig->core) core_close(rig->core);
    store_close(rig->store);
    rig->core = NULL;
    rig->store = NULL;
}

void rig_advance(Rig *rig, int64_t ms) {
    rig->now.ms += ms;
    rig->now.wall_ms += ms;
    if (rig->core) core_set_time(rig->core, rig->now);
}

bool rig_work(Rig *rig) {
    const Game *game = core_take_table_request(rig->core);
    if (game) {
        core_table_changed(rig->core, game,
                           &(TableStatus){TABLE_FAILED, .note = "this test has no table"});
        return true;
    }
    Job *job = core_take_job(rig->core);
    if (!job) return false;
    job->run(job);
    core_finish_job(rig->core, job);
    return true;
}
