/* Finished games, and each name's history and totals. */
#include <stdlib.h>

#include "server/store/tables.h"

static void archive_game(Storage *storage, const GameRecord *game) {
    Store *store = store_of(storage);
    const char *kind = game->terms.game->name;
    int winner = game->result.winner;
    games_write(store, game);
    for (int seat = 1; seat <= 2; seat++) {
        const Sitter *player = &game->players[seat - 1];
        int64_t owner = game->terms.is_private ? player->id : 0;
        if (!player->id) continue;
        SQL_WRITE(store, "INSERT INTO history VALUES (?, ?, ?, ?)", TEXT(player->name), TEXT(kind),
                  INT(owner), INT(game->match));
        if (game->result.reason == REASON_ABORTED) continue;
        SQL_WRITE(store,
                  "INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (name, game, "
                  "owner) DO UPDATE "
                  "SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6",
                  TEXT(player->name), TEXT(kind), INT(owner), INT(winner == seat),
                  INT(winner == seat_other(seat)), INT(!winner));
    }
}

static bool find_game(Storage *storage, int64_t match, GameRecord *game) {
    Store *store = store_of(storage);
    bool found = false;
    SQL_EACH(row, store, "SELECT " GAME_COLUMNS " FROM games WHERE match = ? AND reason NOT NULL",
             INT(match)) {
        found = games_read(store, row, game);
    }
    return found;
}

static int newest_first(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first < second) - (first > second);
}

/* Merges one page from each run of the index, so that the cost never depends on a history's
 * length. */
static int list_history(Storage *storage, const HistoryQuery *query, int64_t *matches) {
    int64_t found[2 * GAME_COUNT * (LIMIT_PAGE + 1)];
    int count = 0;
    CHECK(query->limit <= LIMIT_PAGE + 1);
    for (int run = 0; run < 2 * GAME_COUNT; run++) {
        const Game *game = game_list[run / 2];
        if (query->game && query->game != game) continue;
        SQL_EACH(row, store_of(storage),
                 "SELECT match FROM history WHERE name = ? AND game = ? AND owner = ? AND match < "
                 "? ORDER BY match DESC LIMIT ?",
                 TEXT(query->name), TEXT(game->name), INT(run % 2 ? query->viewer : 0),
                 INT(query->before), INT(query->limit)) {
            found[count++] = sql_int(row, 0);
        }
    }
    qsort(found, count, sizeof *found, newest_first);
    if (count > query->limit) count = query->limit;
    memcpy(matches, found, count * sizeof *found);
    return count;
}

static Totals count_history(Storage *storage, const HistoryQuery *query) {
    Totals totals = {0};
    SQL_EACH(row, store_of(storage),
             "SELECT sum(wins), sum(losses), sum(draws) FROM totals WHERE name = ?1 AND (?2 IS "
             "NULL OR game = ?2) AND owner IN (0, ?3)",
             TEXT(query->name), TEXT(query->game ? query->game->name : NULL), INT(query->viewer)) {
        totals = (Totals){sql_int(row, 0), sql_int(row, 1), sql_int(row, 2)};
    }
    return totals;
}

void archive_attach(Storage *storage) {
    storage->archive_game = archive_game;
    storage->find_game = find_game;
    storage->list_history = list_history;
    storage->count_history = count_history;
}
