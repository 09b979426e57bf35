#include "server/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "common/base/buf.h"
#include "common/base/files.h"

/* One step copies one snapshot: with several, every commit in between would start it again. */
static int copy_pages(const char *from, const char *to) {
    sqlite3 *source = NULL, *target = NULL;
    int status = sqlite3_open_v2(from, &source, SQLITE_OPEN_READONLY, NULL);
    if (!status) status = sqlite3_open_v2(to, &target, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_backup *backup = status ? NULL : sqlite3_backup_init(target, "main", source, "main");
    if (backup) {
        status = sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
    } else if (!status) {
        status = sqlite3_errcode(target);
    }
    sqlite3_close(source);
    sqlite3_close(target);
    return status;
}

static bool write_copy(const char *from, const char *path, Fault *fault) {
    Buf draft = {0};
    buf_printf(&draft, "%s.XXXXXX", path);
    int file = mkostemp(draft.data, O_CLOEXEC);
    if (file >= 0) close(file);
    int status = file < 0 ? SQLITE_DONE : copy_pages(from, draft.data);
    bool done = file >= 0 && status == SQLITE_DONE && !rename(draft.data, path);
    if (!done)
        fault_format(fault, "The backup %s could not be written: %s.", path,
                     status == SQLITE_DONE ? strerror(errno) : sqlite3_errstr(status));
    if (!done && file >= 0) unlink(draft.data);
    buf_free(&draft);
    return done;
}

bool backup_write(const char *from, int64_t wall_ms, char path[PATH_MAX], Fault *fault) {
    char *database = realpath(from, NULL);
    if (!database) return FAIL(fault, "Cannot find %s: %s.", from, strerror(errno));
    char moment[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){wall_ms / 1000}, &parts))
        strftime(moment, sizeof moment, "%Y%m%d-%H%M%S", &parts);
    int length = snprintf(path, PATH_MAX, "%.*s/backups", (int)(strrchr(database, '/') - database),
                          database);
    bool done = files_make_folder(path, fault) && length < PATH_MAX;
    if (done) {
        snprintf(path + length, PATH_MAX - length, "/tictactwo-%s-%03d.db", moment,
                 (int)(wall_ms % 1000));
        done = write_copy(database, path, fault);
    }
    free(database);
    return done;
}
