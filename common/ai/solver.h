/* Solves Tic-Tac-Two by retrograde analysis. For the table only. */
#pragma once

#include "common/ai/layout.h"
#include "common/ai/table.h"

#define SOLVER_NO_MEMORY "not enough memory to build the table, which takes about 550 MB"

/* Fills `values`, which has layout->entries zeros, with the value of each unfinished position when
 * no slide is barred. Fails if memory is short or options->progress cancels. */
bool solver_run(const Layout *layout, int8_t *values, const TableOptions *options, Fault *fault);
