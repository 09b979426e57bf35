/* The store's state, and short ways to run SQL. Private to server/store.
 *
 * SQL must be a string literal: it is prepared once and found again by its address. The first
 * failure is kept in the Store, after which nothing runs and every query is empty. */
#pragma once

#include <sqlite3.h>

#include "server/core/storage.h"
#include "server/host/storage.h"
#include "server/store/store.h"

enum { SQL_STATEMENTS = 251 };

struct Store {
    Storage storage;
    HostStorage host;
    sqlite3 *db;
    char *path;
    int folder; /* its descriptor holds the lock */
    bool writing, failed;
    Fault fault;
    Buf journal; /* this transaction's entries */
    Buf scratch;
    int64_t last_old_row; /* of the journal's epoch before this one */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } statements[SQL_STATEMENTS];
};

static inline Store *store_of(Storage *storage) { return CONTAINER_OF(storage, Store, storage); }

typedef struct {
    /* These numbers are stored in the journal. */
    enum { SQL_END, SQL_INT, SQL_REAL, SQL_TEXT, SQL_BLOB } kind;
    int64_t number; /* or a blob's size */
    const void *bytes;
    double real;
} SqlValue;

/* Values for ?1, ?2 and so on. They are borrowed until the statement ends. NULL text is NULL. */
#define INT(number) ((SqlValue){SQL_INT, number, NULL})
#define REAL(number) ((SqlValue){SQL_REAL, .real = (number)})
#define TEXT(text) ((SqlValue){SQL_TEXT, 0, text})
#define BLOB(bytes, size) ((SqlValue){SQL_BLOB, (int64_t)(size), bytes})
#define SQL_VALUES(...) ((const SqlValue[]){{SQL_END}, ##__VA_ARGS__, {SQL_END}})

/* Changes something, within the open transaction. */
#define SQL_WRITE(store, sql, ...) sql_write(store, sql, SQL_VALUES(__VA_ARGS__))
/* The first column of the first row, or 0. */
#define SQL_NUMBER(store, sql, ...) sql_number(store, sql, SQL_VALUES(__VA_ARGS__))
/* A loop over a query's rows. Do not leave it early: a statement that is not run to its end keeps
 * the write-ahead log from being reused. */
// NOLINTBEGIN(bugprone-macro-parentheses): `row` is a declared name
#define SQL_EACH(row, store, sql, ...)                                                             \
    for (sqlite3_stmt *row = sql_start(store, sql, SQL_VALUES(__VA_ARGS__)); sql_next(store, row);)
// NOLINTEND(bugprone-macro-parentheses)

sqlite3_stmt *sql_start(Store *store, const char *sql, const SqlValue *values);
bool sql_next(Store *store, sqlite3_stmt *statement);
void sql_write(Store *store, const char *sql, const SqlValue *values);
int64_t sql_number(Store *store, const char *sql, const SqlValue *values);
/* Runs statements that are needed only once. */
void sql_script(Store *store, const char *sql);

static inline int64_t sql_int(sqlite3_stmt *row, int column) {
    return sqlite3_column_int64(row, column);
}
/* These are valid until the next row. NULL reads as empty. */
const char *sql_text(sqlite3_stmt *row, int column);
Span sql_blob(sqlite3_stmt *row, int column);
SqlValue sql_value(sqlite3_stmt *row, int column);

static inline const char *sql_value_text(SqlValue value) {
    return value.kind == SQL_TEXT ? value.bytes : "";
}

static inline bool sql_value_within(SqlValue value, int64_t min, int64_t max) {
    return value.kind == SQL_INT && value.number >= min && value.number <= max;
}

/* Fails the store: for what SQLite has just reported, or for contents that make no sense. */
void sql_fail(Store *store);
void sql_damaged(Store *store, const char *what);
