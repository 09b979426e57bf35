#include "client/study/solved.h"

#include <stdio.h>

#include "client/cli/command.h"
#include "client/study/progress.h"

typedef struct {
    Progress bar;
    bool announced;
} Wait;

static bool show(void *context, int percent) {
    Wait *wait = context;
    if (!wait->announced)
        fputs("Building the table of solved Tic-Tac-Two positions. This is done once.\n", stderr);
    wait->announced = true;
    progress_show(&wait->bar, percent / 100.0);
    return true;
}

Table *solved_table_with(TableOptions options) {
    Wait wait = {.bar.label = "Solving"};
    options.progress = show;
    options.context = &wait;
    Fault fault;
    Table *table = table_obtain(&options, &fault);
    progress_end(&wait.bar);
    const char *trouble = table ? table_warning(table) : fault.text;
    if (trouble) command_failed("%s", trouble);
    return table;
}

Table *solved_table(void) { return solved_table_with((TableOptions){0}); }

bool solved_table_for(const Game *game, Table **table) {
    if (table_needed(game) && !*table) *table = solved_table();
    return *table || !table_needed(game);
}
