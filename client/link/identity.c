#include "client/link/identity.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/map.h"
#include "common/base/text.h"

/* A file has four lines: the name, the token, "person" or "bot", and "open" or "closed". It is
 * rewritten in place, by one small write, because a replacement would not carry the lock. */
enum { FILE_LIMIT = 512 };

typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE];
    bool person, left_open;
    int64_t used_ns;
} Saved;

static bool find_folder(const ServerAddress *server, Buf *folder, Fault *fault) {
    if (!files_user_folder(FOLDER_STATE, folder, fault)) return false;
    bool local = !strcmp(server->at.host, "127.0.0.1") || !strcmp(server->at.host, "::1");
    buf_printf(folder, "/identities/%s_%d", local ? "localhost" : server->at.host, server->at.port);
    return true;
}

/* A name may hold anything, so its file is called after its hash, which ignores letter case. */
static int open_named(const char *folder, const char *name, int flags) {
    Buf path = {0};
    buf_printf(&path, "%s/%016" PRIx64, folder, map_hash(0, name));
    int file = open(path.data, O_RDWR | O_CLOEXEC | flags, 0600);
    buf_free(&path);
    return file;
}

static bool lock(int file) { return !flock(file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK; }

static bool read_saved(int file, Saved *saved) {
    char text[FILE_LIMIT + 1] = "", *rest = text, *lines[4];
    struct stat status;
    if (pread(file, text, FILE_LIMIT, 0) <= 0 || fstat(file, &status)) return false;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!(lines[i] = strsep(&rest, "\n"))) return false;
    saved->person = !strcmp(lines[2], "person");
    saved->left_open = !strcmp(lines[3], "open");
    saved->used_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
    return text_printable_length(lines[0]) > 0 && text_copy(saved->name, NAME_SIZE, lines[0]) &&
           text_copy(saved->token, TOKEN_SIZE, lines[1]);
}

static bool write_saved(const Identity *identity, const char *status) {
    char text[FILE_LIMIT];
    int size = snprintf(text, sizeof text, "%s\n%s\n%s\n%s\n", identity->name, identity->token,
                        identity->use == IDENTITY_BOT ? "bot" : "person", status);
    return pwrite(identity->file, text, (size_t)size, 0) == size &&
           !ftruncate(identity->file, size);
}

void identity_release(Identity *identity) {
    if (identity->file < 0) return;
    if (*identity->token) write_saved(identity, "closed");
    close(identity->file);
    identity->file = -1;
}

static void hold(Identity *identity, int file, const Saved *saved) {
    if (identity->file >= 0) close(identity->file);
    identity->file = file;
    memcpy(identity->name, saved->name, NAME_SIZE);
    memcpy(identity->token, saved->token, TOKEN_SIZE);
}

static void take_named(Identity *identity, const char *folder, const char *name) {
    int file = open_named(folder, name, 0);
    if (file < 0) return;
    Saved saved;
    identity->busy = !lock(file);
    if (!identity->busy && read_saved(file, &saved) && text_same(saved.name, name))
        hold(identity, file, &saved);
    else
        close(file);
}

static bool is_better(const Saved *saved, const Saved *best) {
    return saved->left_open == best->left_open ? saved->used_ns > best->used_ns : saved->left_open;
}

static void take_any(Identity *identity, DIR *folder) {
    Saved best = {0}, saved;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int file = openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC);
        if (file < 0) continue;
        if (lock(file) && read_saved(file, &saved) && saved.person && is_better(&saved, &best)) {
            best = saved;
            hold(identity, file, &saved);
        } else {
            close(file);
        }
    }
}

void identity_take(Identity *identity, IdentityUse use, const ServerAddress *server,
                   const char *name) {
    *identity = (Identity){.use = use, .server = *server, .file = -1};
    Buf path = {0};
    Fault ignored; /* identity_save reports it */
    DIR *folder = use && find_folder(server, &path, &ignored) ? opendir(path.data) : NULL;
    if (folder) {
        /* Clients choose in turn: one that is looking holds locks that it will not keep. */
        flock(dirfd(folder), LOCK_EX);
        if (name)
            take_named(identity, path.data, name);
        else if (use == IDENTITY_PERSON)
            take_any(identity, folder);
        closedir(folder);
    }
    buf_free(&path);
}

static bool create_file(Identity *identity, Fault *fault) {
    Buf folder = {0};
    if (find_folder(&identity->server, &folder, fault) && files_make_folder(folder.data, fault)) {
        identity->file = open_named(folder.data, identity->name, O_CREAT);
        if (identity->file < 0)
            fault_format(fault, "cannot write in %s: %s", folder.data, strerror(errno));
    }
    buf_free(&folder);
    return identity->file >= 0;
}

bool identity_save(Identity *identity, const char *name, const char *token, Fault *fault) {
    if (!text_same(name, identity->name)) identity_release(identity);
    bool changed = strcmp(token, identity->token) != 0;
    text_copy(identity->name, NAME_SIZE, name);
    text_copy(identity->token, TOKEN_SIZE, token);
    if (identity->use == IDENTITY_NONE) return true;
    if (identity->file < 0 && !create_file(identity, fault)) return false;
    lock(identity->file); /* the server gave the name to this client, whoever else holds its file */
    return (write_saved(identity, "open") && (!changed || !fsync(identity->file))) ||
           FAIL(fault, "cannot write its file: %s", strerror(errno));
}
