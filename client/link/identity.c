#include "client/link/identity.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/rng.h"
#include "common/base/text.h"

enum { FILE_BYTES = 256, BOT_BYTE = 0, PERSON_BYTES = 64, PREFIX_SIZE = 16 };

typedef enum { CLOSED, OPEN, TAKEN } State;
static const char *const state_names[] = {"closed", "open", "taken"};

typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE];
    bool person;
    State state;
    char prefix[PREFIX_SIZE]; /* of the person's devices; "" in the files of release 1.0.0 */
} Saved;

static bool read_saved(int file, Saved *saved) {
    char text[FILE_BYTES] = "", *rest = text, *lines[5];
    if (pread(file, text, sizeof text - 1, 0) <= 0) return false;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!(lines[i] = strsep(&rest, "\n"))) return false;
    *saved = (Saved){.person = !strcmp(lines[2], "person")};
    for (State state = CLOSED; state <= TAKEN; state++)
        if (!strcmp(lines[3], state_names[state])) saved->state = state;
    if (text_printable_length(lines[4]) > 0) text_copy(saved->prefix, PREFIX_SIZE, lines[4]);
    return text_printable_length(lines[0]) > 0 && text_copy(saved->name, NAME_SIZE, lines[0]) &&
           text_copy(saved->token, TOKEN_SIZE, lines[1]);
}

/* In place, by one small write, because a replacement would not carry the locks. */
static bool write_saved(const Identity *identity, State state) {
    Saved old;
    if (!read_saved(identity->file, &old)) old = (Saved){.person = true};
    /* A bot's stays a bot's, even if a person plays under it. */
    bool person = old.person && identity->use == IDENTITY_PERSON;
    const char *prefix = *old.prefix ? old.prefix : identity->device;
    char text[FILE_BYTES];
    int size =
        snprintf(text, sizeof text, "%s\n%s\n%s\n%s\n%.*s\n", identity->name, identity->token,
                 person ? "person" : "bot", state_names[state], (int)strcspn(prefix, "."), prefix);
    return pwrite(identity->file, text, (size_t)size, 0) == size &&
           !ftruncate(identity->file, size);
}

/* On a file system that has no locks, every byte is free. */
static bool lock_byte(int file, int byte) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return !fcntl(file, F_OFD_SETLK, &lock) || (errno != EAGAIN && errno != EACCES);
}

/* By any client but this one. */
static bool is_in_use(int file) {
    struct flock lock = {.l_type = F_WRLCK};
    return !fcntl(file, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

/* Locks the first of this client's bytes that is free, and returns it; -1 if none is. */
static int lock_device(int file, IdentityUse use) {
    if (use == IDENTITY_BOT) return lock_byte(file, BOT_BYTE) ? BOT_BYTE : -1;
    for (int byte = 1; byte <= PERSON_BYTES; byte++)
        if (lock_byte(file, byte)) return byte;
    return -1;
}

/* How good a claim this client has to a file; 0 for none. */
static double claim_of(IdentityUse use, const char *name, int file, const Saved *saved) {
    struct stat status;
    if (fstat(file, &status)) return 0;
    double used = 1 + (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
    if (name && text_same(saved->name, name)) return 4 * used;
    if (use == IDENTITY_ONLOOKER) {
        if (name || saved->state == TAKEN) return 0;
    } else if (saved->person != (use == IDENTITY_PERSON) || (name && saved->state != TAKEN) ||
               is_in_use(file)) {
        return 0;
    }
    /* One that is open, though not in use, belonged to a killed client, and comes first. A bot's,
     * which only an onlooker takes unasked, comes last. */
    return (saved->state == OPEN ? 2 * used : used) / (saved->person ? 1 : 4);
}

/* Opens the file to which the client has the best claim; -1 if there is none. */
static int find_file(IdentityUse use, DIR *folder, const char *name, Saved *found) {
    int best_file = -1;
    double best_claim = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int file = openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC);
        Saved saved;
        double claim = read_saved(file, &saved) ? claim_of(use, name, file, &saved) : 0;
        if (claim > best_claim) {
            SWAP(file, best_file);
            best_claim = claim;
            *found = saved;
        }
        if (file >= 0) close(file);
    }
    return best_file;
}

/* Opens the server's folder, and has it to itself until closedir: clients choose in turn. */
static DIR *enter_folder(const ServerAddress *server, bool create, Buf *path, Fault *fault) {
    if (!files_user_folder(FOLDER_STATE, path, fault)) return NULL;
    const char *host = server_address_is_local(server) ? "localhost" : server->at.host;
    buf_printf(path, "/identities/%s_%d", host, server->at.port);
    if (create && !files_make_folder(path->data, fault)) return NULL;
    DIR *folder = opendir(path->data);
    if (folder)
        flock(dirfd(folder), LOCK_EX);
    else
        fault_format(fault, "cannot read %s: %s", path->data, strerror(errno));
    return folder;
}

static void hold(Identity *identity, int file, const Saved *saved) {
    int byte = identity->use == IDENTITY_ONLOOKER ? 0 : lock_device(file, identity->use);
    identity->busy = byte < 0;
    if (identity->busy) {
        close(file);
        return;
    }
    identity->file = file;
    memcpy(identity->name, saved->name, NAME_SIZE);
    memcpy(identity->token, saved->token, TOKEN_SIZE);
    if (identity->use == IDENTITY_PERSON && *saved->prefix)
        snprintf(identity->device, sizeof identity->device, "%s.%hhu", saved->prefix,
                 (uint8_t)byte);
}

void identity_take(Identity *identity, IdentityUse use, const ServerAddress *server,
                   const char *name) {
    *identity = (Identity){.use = use, .server = *server, .file = -1};
    if (use == IDENTITY_PERSON)
        snprintf(identity->device, sizeof identity->device, "term-%08x.1",
                 (unsigned)rng_system_seed());
    if (use == IDENTITY_NONE || (use == IDENTITY_BOT && !name)) return;
    Buf path = {0};
    Fault ignored; /* identity_save reports it */
    DIR *folder = enter_folder(server, false, &path, &ignored);
    buf_free(&path);
    if (!folder) return;
    Saved saved;
    int file = find_file(use, folder, name, &saved);
    if (file >= 0) hold(identity, file, &saved);
    closedir(folder);
}

/* The server gave the name to this client, whoever else holds a file for it. */
static bool make_file(Identity *identity, Fault *fault) {
    Buf path = {0};
    DIR *folder = enter_folder(&identity->server, true, &path, fault);
    if (folder) {
        Saved saved;
        identity->file = find_file(IDENTITY_ONLOOKER, folder, identity->name, &saved);
        size_t folder_size = path.size;
        buf_add_text(&path, "/player-XXXXXX");
        if (identity->file < 0) identity->file = mkostemp(path.data, O_CLOEXEC);
        if (identity->file < 0)
            fault_format(fault, "cannot write in %.*s: %s", (int)folder_size, path.data,
                         strerror(errno));
        lock_device(identity->file, identity->use);
        closedir(folder);
    }
    buf_free(&path);
    return identity->file >= 0;
}

bool identity_save(Identity *identity, const char *name, const char *token, Fault *fault) {
    if (identity->use == IDENTITY_ONLOOKER) return true;
    bool new_token = strcmp(token, identity->token) != 0;
    /* Under another name and another token it is another player, and the old file stays. */
    if (new_token && !text_same(name, identity->name)) identity_release(identity);
    text_copy(identity->name, NAME_SIZE, name);
    text_copy(identity->token, TOKEN_SIZE, token);
    if (identity->use == IDENTITY_NONE) return true;
    if (identity->file < 0 && !make_file(identity, fault)) return false;
    return (write_saved(identity, OPEN) && (!new_token || !fsync(identity->file))) ||
           FAIL(fault, "cannot write its file: %s", strerror(errno));
}

void identity_lose_name(Identity *identity) {
    if (identity->file >= 0 && identity->use != IDENTITY_ONLOOKER) write_saved(identity, TAKEN);
}

void identity_release(Identity *identity) {
    if (identity->file < 0) return;
    Saved saved;
    bool last = identity->use != IDENTITY_ONLOOKER && !is_in_use(identity->file);
    if (last && read_saved(identity->file, &saved) && saved.state == OPEN)
        write_saved(identity, CLOSED);
    close(identity->file);
    identity->file = -1;
}
