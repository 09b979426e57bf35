#include "tests/support/solved.h"

const Table *shared_table(const Game *game) {
    static Table *tables[GAME_COUNT];
    if (!table_needed(game)) return NULL;
    Table **table = &tables[game_index(game)];
    Fault fault;
    if (!*table && !(*table = table_obtain(game, &(TableOptions){0}, &fault)))
        fail_msg("%s", fault.text);
    return *table;
}

Position position_from(const Game *game, const char *text) {
    Position position;
    Fault fault;
    if (!game_read_start(game, text, &position, &fault)) fail_msg("%s: %s", text, fault.text);
    return position;
}
