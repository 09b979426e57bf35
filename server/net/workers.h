/* Does the core's slow work off the loop: its jobs, and loading or building the table. Answers
 * reach the core on the loop's thread. */
#pragma once

#include <uv.h>

#include "server/core/core.h"

typedef struct Workers Workers;

/* `wake` is called before each call into the core, to give it the time. */
Workers *workers_open(uv_loop_t *loop, Core *core, const Log *log, void (*wake)(void *context),
                      void *context);
/* Starts what the core has waiting, as far as there are threads for it. */
void workers_dispatch(Workers *workers);
/* Cancels the table. The loop runs out once the jobs in hand are done. */
void workers_stop(Workers *workers);
/* Call it after core_close, since the core borrows the table. Accepts NULL. */
void workers_free(Workers *workers);
