#include "client/link/identity.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/link/saved.h"
#include "common/base/files.h"
#include "common/base/map.h"
#include "common/base/text.h"

static bool find_folder(const ServerAddress *server, Buf *folder, Fault *fault) {
    if (!files_user_folder(FOLDER_STATE, folder, fault)) return false;
    const char *host = server_address_is_local(server) ? "localhost" : server->at.host;
    buf_printf(folder, "/identities/%s_%d", host, server->at.port);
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

static bool is_free(const Identity *identity, int file) {
    return identity->use == IDENTITY_ONLOOKER || lock(file);
}

static bool read_saved(int file, Saved *saved) {
    char text[SAVED_TEXT_SIZE] = "";
    return pread(file, text, sizeof text - 1, 0) > 0 && saved_read(text, saved);
}

/* In place, by one small write, because a replacement would not carry the lock. */
static bool write_saved(const Identity *identity, bool open) {
    Saved saved = {.person = identity->use == IDENTITY_PERSON, .open = open};
    memcpy(saved.name, identity->name, NAME_SIZE);
    memcpy(saved.token, identity->token, TOKEN_SIZE);
    char text[SAVED_TEXT_SIZE];
    int size = saved_write(&saved, text);
    return pwrite(identity->file, text, (size_t)size, 0) == size &&
           !ftruncate(identity->file, size);
}

void identity_release(Identity *identity) {
    if (identity->file < 0) return;
    if (*identity->token && identity->use != IDENTITY_ONLOOKER) write_saved(identity, false);
    close(identity->file);
    identity->file = -1;
}

static void hold(Identity *identity, int file, const Saved *saved) {
    if (identity->file >= 0) close(identity->file);
    identity->file = file;
    /* A bot's stays a bot's, even if a person plays under it. */
    if (!saved->person && identity->use == IDENTITY_PERSON) identity->use = IDENTITY_BOT;
    memcpy(identity->name, saved->name, NAME_SIZE);
    memcpy(identity->token, saved->token, TOKEN_SIZE);
}

static void take_named(Identity *identity, const char *folder, const char *name) {
    int file = open_named(folder, name, 0);
    if (file < 0) return;
    Saved saved;
    identity->busy = !is_free(identity, file);
    if (!identity->busy && read_saved(file, &saved) && text_same(saved.name, name))
        hold(identity, file, &saved);
    else
        close(file);
}

/* A file that is open but not locked belonged to a killed client, and comes before any other. A
 * bot's, which only an onlooker takes unasked, comes last. */
static double claim_of(int file, const Saved *saved) {
    struct stat status;
    if (fstat(file, &status)) return 0;
    double used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
    return (saved->open ? 2 * used : used) / (saved->person ? 1 : 4);
}

static void take_any(Identity *identity, DIR *folder) {
    double best = -1;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int file = openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC);
        if (file < 0) continue;
        Saved saved;
        if (is_free(identity, file) && read_saved(file, &saved) &&
            (saved.person || identity->use == IDENTITY_ONLOOKER) && claim_of(file, &saved) > best) {
            best = claim_of(file, &saved);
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
        else if (use != IDENTITY_BOT)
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
    if (identity->use == IDENTITY_ONLOOKER) return true;
    if (!text_same(name, identity->name)) identity_release(identity);
    bool changed = strcmp(token, identity->token) != 0;
    text_copy(identity->name, NAME_SIZE, name);
    text_copy(identity->token, TOKEN_SIZE, token);
    if (identity->use == IDENTITY_NONE) return true;
    if (identity->file < 0 && !create_file(identity, fault)) return false;
    lock(identity->file); /* the server gave the name to this client, whoever else holds its file */
    return (write_saved(identity, true) && (!changed || !fsync(identity->file))) ||
           FAIL(fault, "cannot write its file: %s", strerror(errno));
}
