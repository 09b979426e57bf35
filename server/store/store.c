#include "server/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "server/store/tables.h"

/* For a write lock held from outside, such as by the sqlite3 shell. */
enum { BUSY_TIMEOUT_MS = 5000 };

static void checkpoint_on_close(Store *store, bool wanted) {
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !wanted, NULL);
}

static bool pending(const Storage *storage) {
    const Store *store = CONTAINER_OF(storage, const Store, storage);
    return store->writing || store->failed || store->journal.size;
}

static bool commit(Storage *storage, Fault *fault) {
    Store *store = store_of(storage);
    journal_flush(store);
    if (store->writing) SQL_NUMBER(store, "COMMIT");
    store->writing = false;
    if (store->failed) return FAIL(fault, "%s", store->fault.text);
    checkpoint_on_close(store, true);
    return true;
}

static bool has_bytes(const Store *store, const char *name) {
    struct stat status;
    return !fstatat(store->folder, name, &status, 0) && status.st_size;
}

static bool claim_folder(Store *store, const char *folder, Fault *fault) {
    if (!files_make_folder(folder, fault)) return false;
    store->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder < 0)
        return FAIL(fault, "cannot open the folder %s: %s", folder, strerror(errno));
    if (flock(store->folder, LOCK_EX | LOCK_NB)) {
        if (errno != EWOULDBLOCK)
            return FAIL(fault, "cannot lock the folder %s: %s", folder, strerror(errno));
        return FAIL(fault,
                    "another server is already using the data folder %s: stop it, or choose "
                    "another with --data",
                    folder);
    }
    if (has_bytes(store, STORE_FILE)) return true;
    if (has_bytes(store, STORE_FILE "-wal")) { /* which SQLite would delete */
        sql_damaged(store, "it is missing or empty, but its write-ahead log is not");
        return FAIL(fault, "%s", store->fault.text);
    }
    /* SQLite would make it readable by all, and gives its other files the same mode. */
    int file = openat(store->folder, STORE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) return FAIL(fault, "cannot create %s: %s", store->path, strerror(errno));
    close(file);
    return true;
}

static bool open_database(Store *store, Fault *fault) {
    bool has_log = has_bytes(store, STORE_FILE "-wal");
    if (sqlite3_open_v2(store->path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL)) {
        sql_fail(store);
    } else {
        /* Until a commit has shown it sound, closing must not fold the log into the database. */
        checkpoint_on_close(store, !has_log);
        sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
        schema_prepare(store);
    }
    return !store->failed || FAIL(fault, "%s", store->fault.text);
}

Store *store_open(const char *folder, Fault *fault) {
    Store *store = mem_alloc(sizeof *store);
    Buf path = {0};
    buf_printf(&path, folder ? "%s/" STORE_FILE : ":memory:", folder);
    store->path = path.data;
    store->folder = -1;
    store->storage = (Storage){.commit = commit, .pending = pending, .host = &store->host};
    accounts_attach(&store->storage);
    archive_attach(&store->storage);
    journal_attach(&store->storage);
    backup_attach(&store->storage);
    members_attach(&store->storage);
    tournaments_attach(&store->storage);
    if ((!folder || claim_folder(store, folder, fault)) && open_database(store, fault))
        return store;
    store_close(store);
    return NULL;
}

Storage *store_storage(Store *store) { return &store->storage; }

void store_close(Store *store) {
    if (!store) return;
    for (int i = 0; i < SQL_STATEMENTS; i++) sqlite3_finalize(store->statements[i].statement);
    sqlite3_close(store->db);
    if (store->folder >= 0) close(store->folder);
    buf_free(&store->journal);
    buf_free(&store->scratch);
    free(store->path);
    free(store);
}
