/* Finished games, and each name's history and totals. Filing a game touches pages all over these
 * tables, so a game is first appended to `recent`, and filed with many others or before a read. */
#include <stdlib.h>

#include "server/store/tables.h"

enum { MOST_RECENT = 1024 };

#define RECENT_SEATS                                                                               \
    "(SELECT name1 name, game, private * id1 owner, match, 1 seat, winner, reason FROM recent "    \
    "WHERE id1 "                                                                                   \
    "UNION ALL SELECT name2, game, private * id2, match, 2, winner, reason FROM recent WHERE id2)"

static void file_recent(Store *store) {
    if (!SQL_NUMBER(store, "SELECT max(rowid) FROM recent")) return;
    SQL_WRITE(store, "INSERT INTO games SELECT * FROM recent ORDER BY match");
    SQL_WRITE(store, "INSERT INTO history SELECT name, game, owner, match FROM " RECENT_SEATS);
    SQL_WRITE(
        store,
        "INSERT INTO totals SELECT name, game, owner, sum(winner = seat), sum(winner = 3 - seat), "
        "sum(winner = 0) FROM " RECENT_SEATS
        " WHERE reason != 'aborted' GROUP BY name, game, owner "
        "ON CONFLICT (name, game, owner) DO UPDATE SET wins = wins + excluded.wins, "
        "losses = losses + excluded.losses, draws = draws + excluded.draws");
    SQL_WRITE(store, "DELETE FROM recent");
}

static void archive_game(Storage *storage, const GameRecord *game) {
    Store *store = store_of(storage);
    SqlValue values[1 + GAME_COLUMNS + 1] = {0};
    char start[POSITION_TEXT_SIZE];
    games_write(game, values + 1, start);
    sql_write(store, "INSERT INTO recent VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", values);
    if (sqlite3_last_insert_rowid(store->db) >= MOST_RECENT) file_recent(store);
}

static bool find_game(Storage *storage, int64_t match, GameRecord *game) {
    Store *store = store_of(storage);
    file_recent(store);
    bool found = false;
    SQL_EACH(row, store, "SELECT * FROM games WHERE match = ?", INT(match)) {
        SqlValue values[GAME_COLUMNS];
        for (int i = 0; i < GAME_COLUMNS; i++) values[i] = sql_value(row, i);
        found = games_read(values, game);
        if (!found) sql_damaged(store, "a game cannot be read");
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
    file_recent(store_of(storage));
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
    file_recent(store_of(storage));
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
