/* The database's layout. PRAGMA user_version counts the migrations that it has had. A released
 * migration never changes: add another, and a fixture written by the version before it. */
#include <inttypes.h>

#include "server/store/tables.h"

enum {
    APPLICATION_ID = 0x54545432, /* "TTT2" */
    /* Above this size only the live tables are checked, so that start-up does not grow with the
     * archive. */
    FULL_CHECK_BYTES = 16 << 20,
};

static const char *const migrations[] = {
    "CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE accounts ("
    " name TEXT PRIMARY KEY COLLATE NOCASE, id INTEGER NOT NULL, token_hash BLOB NOT NULL,"
    " registered INTEGER NOT NULL, member INTEGER NOT NULL, played INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE INDEX registered_accounts ON accounts (member) WHERE registered;"
    "CREATE INDEX idle_guests ON accounts (name) WHERE NOT registered AND NOT played;"

    /* Finished games. `start` is empty for the usual one, and `steps` is laid out in
     * server/core/record.c. */
    "CREATE TABLE games ("
    " match INTEGER PRIMARY KEY, code TEXT NOT NULL, game TEXT NOT NULL, start TEXT NOT NULL,"
    " move_limit INTEGER NOT NULL, initial_ms INTEGER NOT NULL, increment_ms INTEGER NOT NULL,"
    " private INTEGER NOT NULL, tournament INTEGER NOT NULL, refusal_limit INTEGER NOT NULL,"
    " id1 INTEGER NOT NULL, name1 TEXT NOT NULL, id2 INTEGER NOT NULL, name2 TEXT NOT NULL,"
    " steps BLOB NOT NULL, winner INTEGER NOT NULL, reason TEXT NOT NULL,"
    " started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL);"
    "CREATE TABLE recent AS SELECT * FROM games;"

    "CREATE TABLE journal (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);"

    /* `owner` is the account that alone may see the game, or 0 for a public one. */
    "CREATE TABLE history ("
    " name TEXT COLLATE NOCASE, game TEXT, owner INTEGER, match INTEGER,"
    " PRIMARY KEY (name, game, owner, match)) WITHOUT ROWID;"
    "CREATE TABLE totals ("
    " name TEXT COLLATE NOCASE, game TEXT, owner INTEGER, wins INTEGER NOT NULL,"
    " losses INTEGER NOT NULL, draws INTEGER NOT NULL, PRIMARY KEY (name, game, owner)) WITHOUT "
    "ROWID;"

    "CREATE TABLE missed ("
    " account INTEGER, match INTEGER, ended_at INTEGER NOT NULL,"
    " PRIMARY KEY (account, match)) WITHOUT ROWID;"
    "CREATE INDEX missed_by_age ON missed (ended_at);"

    /* A roster's token is an HMAC of its salt under the admin token. */
    "CREATE TABLE salts (name TEXT PRIMARY KEY COLLATE NOCASE, salt INTEGER NOT NULL) WITHOUT "
    "ROWID;"
    "CREATE TABLE ratings ("
    " game TEXT, name TEXT COLLATE NOCASE, rating REAL NOT NULL, games INTEGER NOT NULL,"
    " PRIMARY KEY (game, name)) WITHOUT ROWID;"
    "CREATE INDEX ratings_by_rank ON ratings (game, rating DESC, name);"

    /* `starts` has each opening's position text on a line. */
    "CREATE TABLE tournaments ("
    " id INTEGER PRIMARY KEY, name TEXT NOT NULL, game TEXT NOT NULL, format TEXT NOT NULL,"
    " status TEXT NOT NULL, entrants INTEGER NOT NULL, played INTEGER NOT NULL,"
    " total INTEGER NOT NULL, rounds INTEGER NOT NULL, openings INTEGER NOT NULL,"
    " seed INTEGER NOT NULL, initial_ms INTEGER NOT NULL, increment_ms INTEGER NOT NULL,"
    " move_limit INTEGER NOT NULL, parallel INTEGER NOT NULL, wait_ms INTEGER NOT NULL,"
    " rest_ms INTEGER NOT NULL, starts TEXT NOT NULL);"
    "CREATE TABLE entrants ("
    " tournament INTEGER, number INTEGER, name TEXT NOT NULL, withdrawn INTEGER NOT NULL,"
    " PRIMARY KEY (tournament, number)) WITHOUT ROWID;"
    /* Many to a row, laid out in server/store/fixtures.c. */
    "CREATE TABLE fixtures ("
    " tournament INTEGER, page INTEGER, packed BLOB NOT NULL,"
    " PRIMARY KEY (tournament, page)) WITHOUT ROWID;",
};

static void check_pages(Store *store, const char *pragma) {
    SQL_EACH(row, store, pragma) {
        if (strcmp(sql_text(row, 0), "ok") != 0)
            sql_damaged(store, "it fails SQLite's integrity check");
    }
}

static void check(Store *store) {
    if (SQL_NUMBER(store, "PRAGMA page_count") * SQL_NUMBER(store, "PRAGMA page_size") <=
        FULL_CHECK_BYTES) {
        check_pages(store, "PRAGMA quick_check");
        return;
    }
    check_pages(store, "PRAGMA quick_check(recent)");
    check_pages(store, "PRAGMA quick_check(journal)");
}

void schema_prepare(Store *store) {
    int64_t version = SQL_NUMBER(store, "PRAGMA user_version");
    int64_t latest = COUNT_OF(migrations);
    bool empty = !version && !SQL_NUMBER(store, "SELECT count(*) FROM sqlite_master");
    if (!empty && (version < 1 || SQL_NUMBER(store, "PRAGMA application_id") != APPLICATION_ID))
        sql_damaged(store, "it is not a Tic-Tac-Two database");
    if (version > latest && !store->failed) {
        store->failed = true;
        fault_format(&store->fault,
                     "the database %s is from a newer version (format %" PRId64
                     "; this server reads up to %" PRId64 "): upgrade the server",
                     store->path, version, latest);
    }
    check(store);
    /* Debian builds SQLite to overwrite deleted rows, which would write the journal twice. */
    sql_script(store,
               "PRAGMA secure_delete = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
               "PRAGMA journal_size_limit = 16777216");
    if (version == latest || store->failed) return;

    Buf script = {0};
    buf_add_text(&script, "BEGIN IMMEDIATE;");
    for (; version < latest; version++) buf_add_text(&script, migrations[version]);
    buf_printf(&script, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64 "; COMMIT",
               APPLICATION_ID, latest);
    sql_script(store, script.data);
    buf_free(&script);
}
