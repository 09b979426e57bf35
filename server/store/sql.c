#include "server/store/sql.h"

#include <errno.h>

/* For a lock held from outside, such as by the sqlite3 shell. */
enum { BUSY_TIMEOUT_MS = 5000 };

/* False if there already is a failure, whose reason stands. */
static bool begin_failure(Sql *sql) {
    if (sql->failed) return false;
    sql->failed = true;
    /* After some errors SQLite rolls the transaction back by itself. */
    sql->read_failed = sql->reading && !(sql->writing && sqlite3_get_autocommit(sql->db));
    return true;
}

void sql_damaged(Sql *sql, const char *format, ...) {
    if (!begin_failure(sql)) return;
    Buf what = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&what, format, arguments);
    va_end(arguments);
    fault_format(
        &sql->fault,
        "the database %s is damaged (%s): restore a backup, or move it away to start afresh",
        sql->path, what.data);
    buf_free(&what);
}

/* Fails for what SQLite has just reported. */
static void fail(Sql *sql) {
    int last_error = errno, code = sqlite3_errcode(sql->db) & 0xff;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        sql_damaged(sql, "%s", sqlite3_errmsg(sql->db));
    if (!begin_failure(sql)) return;
    /* SQLite does not keep the system's reason for a failure during COMMIT. */
    int cause = sqlite3_system_errno(sql->db) ? sqlite3_system_errno(sql->db) : last_error;
    bool from_system = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    fault_format(&sql->fault, "cannot use the database %s: %s%s%s", sql->path,
                 sqlite3_errmsg(sql->db), from_system ? ": " : "",
                 from_system ? strerror(cause) : "");
}

bool sql_check(const Sql *sql, Fault *fault) {
    if (sql->failed) *fault = sql->fault;
    return !sql->failed;
}

void sql_open(Sql *sql, const char *path, int flags) {
    *sql = (Sql){.path = path, .read_lock = PTHREAD_MUTEX_INITIALIZER};
    if (sqlite3_open_v2(path, &sql->db, flags | SQLITE_OPEN_NOMUTEX, NULL))
        fail(sql);
    else
        sqlite3_busy_timeout(sql->db, BUSY_TIMEOUT_MS);
}

void sql_close(Sql *sql) {
    for (int i = 0; i < SQL_STATEMENTS; i++) sqlite3_finalize(sql->statements[i].statement);
    sqlite3_close(sql->db);
}

void sql_begin_write(Sql *sql) {
    CHECK(!sql->reading);
    if (!sql->writing) SQL_NUMBER(sql, "BEGIN IMMEDIATE");
    sql->writing = true;
}

void sql_commit(Sql *sql) {
    if (sql->writing) SQL_NUMBER(sql, "COMMIT");
    sql->writing = false;
}

void sql_rollback(Sql *sql) {
    sql->failed = sql->writing = false;
    if (!sqlite3_get_autocommit(sql->db)) SQL_NUMBER(sql, "ROLLBACK");
}

void sql_begin_read(Sql *sql) {
    CHECK(!sql->reading);
    pthread_mutex_lock(&sql->read_lock);
    sql->reading = true;
}

bool sql_end_read(Sql *sql, Fault *fault) {
    bool done = sql_check(sql, fault);
    if (sql->read_failed) sql->failed = false;
    sql->reading = sql->read_failed = false;
    pthread_mutex_unlock(&sql->read_lock);
    return done;
}

static sqlite3_stmt *prepared(Sql *sql, const char *text) {
    size_t slot = (uintptr_t)text % SQL_STATEMENTS;
    for (int probes = 1; sql->statements[slot].text && sql->statements[slot].text != text;
         probes++) {
        CHECK(probes < SQL_STATEMENTS);
        slot = (slot + 1) % SQL_STATEMENTS;
    }
    sqlite3_stmt **statement = &sql->statements[slot].statement;
    sql->statements[slot].text = text;
    if (!*statement &&
        sqlite3_prepare_v3(sql->db, text, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL))
        fail(sql);
    return *statement;
}

static int bind(sqlite3_stmt *statement, int index, const SqlValue *value) {
    if (value->kind == SQL_NULL) return sqlite3_bind_null(statement, index);
    if (value->kind == SQL_INT) return sqlite3_bind_int64(statement, index, value->number);
    if (value->kind == SQL_REAL) return sqlite3_bind_double(statement, index, value->real);
    if (value->kind == SQL_TEXT)
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value->bytes ? value->bytes : "", value->number,
                               SQLITE_STATIC);
}

sqlite3_stmt *sql_start(Sql *sql, const char *text, const SqlValue *values) {
    sqlite3_stmt *statement = sql->failed ? NULL : prepared(sql, text);
    for (int index = 1; statement && values[index].kind != SQL_END; index++)
        if (bind(statement, index, &values[index])) fail(sql);
    return statement;
}

bool sql_next(Sql *sql, sqlite3_stmt *statement) {
    int status = sql->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) fail(sql);
    sqlite3_reset(statement);
    return false;
}

int64_t sql_number(Sql *sql, const char *text, const SqlValue *values) {
    sqlite3_stmt *statement = sql_start(sql, text, values);
    if (!sql_next(sql, statement)) return 0;
    int64_t number = sql_int(statement, 0);
    sqlite3_reset(statement);
    return number;
}

void sql_write(Sql *sql, const char *text, const SqlValue *values) {
    sql_begin_write(sql);
    sql_number(sql, text, values);
}

void sql_script(Sql *sql, const char *script) {
    if (!sql->failed && sqlite3_exec(sql->db, script, NULL, NULL, NULL)) fail(sql);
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
    if (type == SQLITE_NULL) return (SqlValue){SQL_NULL};
    if (type == SQLITE_INTEGER) return INT(sql_int(row, column));
    if (type != SQLITE_BLOB) return TEXT(sql_text(row, column));
    Span blob = sql_blob(row, column);
    return BLOB(blob.data, blob.size);
}
