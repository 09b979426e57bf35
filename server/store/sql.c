#include "server/store/sql.h"

#include <errno.h>

void sql_damaged(Store *store, const char *what) {
    if (store->failed) return;
    store->failed = true;
    fault_format(
        &store->fault,
        "the database %s is damaged (%s): restore a backup, or move it away to start afresh",
        store->path, what);
}

void sql_fail(Store *store) {
    int last_error = errno, code = sqlite3_errcode(store->db) & 0xff;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        sql_damaged(store, sqlite3_errmsg(store->db));
    if (store->failed) return;
    store->failed = true;
    /* SQLite does not keep the system's reason for a failure during COMMIT. */
    int cause = sqlite3_system_errno(store->db) ? sqlite3_system_errno(store->db) : last_error;
    bool from_system = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    fault_format(&store->fault, "cannot use the database %s: %s%s%s", store->path,
                 sqlite3_errmsg(store->db), from_system ? ": " : "",
                 from_system ? strerror(cause) : "");
}

static sqlite3_stmt *prepared(Store *store, const char *sql) {
    size_t slot = (uintptr_t)sql % SQL_STATEMENTS;
    for (int probes = 1; store->statements[slot].sql && store->statements[slot].sql != sql;
         probes++) {
        CHECK(probes < SQL_STATEMENTS);
        slot = (slot + 1) % SQL_STATEMENTS;
    }
    sqlite3_stmt **statement = &store->statements[slot].statement;
    store->statements[slot].sql = sql;
    if (!*statement &&
        sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL))
        sql_fail(store);
    return *statement;
}

static int bind(sqlite3_stmt *statement, int index, const SqlValue *value) {
    if (value->kind == SQL_INT) return sqlite3_bind_int64(statement, index, value->number);
    if (value->kind == SQL_REAL) return sqlite3_bind_double(statement, index, value->real);
    if (value->kind == SQL_TEXT)
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value->bytes ? value->bytes : "", value->number,
                               SQLITE_STATIC);
}

sqlite3_stmt *sql_start(Store *store, const char *sql, const SqlValue *values) {
    sqlite3_stmt *statement = store->failed ? NULL : prepared(store, sql);
    for (int index = 1; statement && values[index].kind != SQL_END; index++)
        if (bind(statement, index, &values[index])) sql_fail(store);
    return statement;
}

bool sql_next(Store *store, sqlite3_stmt *statement) {
    int status = store->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) sql_fail(store);
    sqlite3_reset(statement);
    return false;
}

int64_t sql_number(Store *store, const char *sql, const SqlValue *values) {
    sqlite3_stmt *statement = sql_start(store, sql, values);
    if (!sql_next(store, statement)) return 0;
    int64_t number = sql_int(statement, 0);
    sqlite3_reset(statement);
    return number;
}

void sql_write(Store *store, const char *sql, const SqlValue *values) {
    if (!store->writing) SQL_NUMBER(store, "BEGIN IMMEDIATE");
    store->writing = true;
    sql_number(store, sql, values);
}

void sql_script(Store *store, const char *sql) {
    if (!store->failed && sqlite3_exec(store->db, sql, NULL, NULL, NULL)) sql_fail(store);
}

const char *sql_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

Span sql_blob(sqlite3_stmt *row, int column) {
    const char *bytes = sqlite3_column_blob(row, column);
    return (Span){bytes, (size_t)sqlite3_column_bytes(row, column)};
}

SqlValue sql_value(sqlite3_stmt *row, int column) {
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_INTEGER) return INT(sql_int(row, column));
    if (type != SQLITE_BLOB) return TEXT(sql_text(row, column));
    Span blob = sql_blob(row, column);
    return BLOB(blob.data, blob.size);
}
