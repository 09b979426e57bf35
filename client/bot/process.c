#include "client/bot/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/check.h"

/* Reading /proc. Nothing here allocates, since the keeper is a fork of a program with threads. */

enum { PATH_SIZE = 64 };

typedef struct {
    int folder;
    long at, size;
    _Alignas(8) char block[4096];
} Listing;

static Listing list_ids(const char *path) {
    return (Listing){open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
}

/* The next name that is a number above 0; or 0, and then the listing is closed. */
static pid_t next_id(Listing *listing) {
    for (pid_t id = 0;;) {
        if (listing->at == listing->size) {
            listing->at = 0;
            listing->size =
                syscall(SYS_getdents64, listing->folder, listing->block, sizeof listing->block);
        }
        if (listing->size <= 0) break;
        const struct dirent64 *entry = (const void *)(listing->block + listing->at);
        listing->at += entry->d_reclen;
        if ((id = (pid_t)strtol(entry->d_name, NULL, 10))) return id;
    }
    if (listing->folder >= 0) close(listing->folder);
    return 0;
}

static bool read_text(int file, char *text, size_t size) {
    ssize_t length = pread(file, text, size - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static bool read_path(const char *path, char *text, size_t size) {
    *text = '\0';
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool done = file >= 0 && read_text(file, text, size);
    if (file >= 0) close(file);
    return done;
}

/* The keeper */

enum { LIFELINE = 3, YIELDS = 20 };

typedef struct {
    pid_t command;
    int error;
} Started;

static pid_t parent_of(pid_t id) {
    char path[PATH_SIZE], text[256]; /* "ID (NAME) STATE PARENT ..." */
    snprintf(path, sizeof path, "/proc/%d/stat", id);
    const char *name_end = read_path(path, text, sizeof text) ? strrchr(text, ')') : NULL;
    return name_end ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

/* Each child that dies leaves its own children to the keeper, so this goes on until none is left.
 */
static void kill_descendants(void) {
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (reaped) continue;
        bool killed = false;
        Listing all = list_ids("/proc");
        for (pid_t id; (id = next_id(&all));)
            if (parent_of(id) == getpid()) killed |= !kill(id, SIGKILL);
        if (!killed) return;
        wait(NULL);
    }
}

static _Noreturn void become_command(char *const *argv, char *const *environment, int failure) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvpe(argv[0], argv, environment);
    _exit(write(failure, &errno, sizeof errno) < 0 ? 126 : 127);
}

static Started start_command(char *const *argv, char *const *environment) {
    int failure[2];
    if (pipe2(failure, O_CLOEXEC)) return (Started){.error = errno};
    /* Not fork, whose handlers would close what they take to be their libraries' descriptors. */
    Started started = {(pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)};
    if (started.command < 0) return (Started){.error = errno};
    if (!started.command) become_command(argv, environment, failure[1]);
    close(failure[1]);
    if (read(failure[0], &started.error, sizeof started.error) > 0) wait(NULL);
    return started;
}

static void keep_only(const int streams[3], int lifeline) {
    for (int number = 0; number < 3; number++) dup2(streams[number], number);
    dup2(lifeline, LIFELINE);
    fcntl(LIFELINE, F_SETFD, FD_CLOEXEC);
    Listing files = list_ids("/proc/self/fd");
    for (int file; (file = next_id(&files));)
        if (file > LIFELINE && file != files.folder) close(file);
}

/* Reaps orphans until the command ends or the lifeline is cut. The command is left unreaped, so
 * that its number is not given to another group. */
static void outlast(pid_t command) {
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    struct pollfd watched[] = {{LIFELINE, POLLIN}, {signalfd(-1, &deaths, 0), POLLIN}};
    while (poll(watched, COUNT_OF(watched), -1) < 0 || !watched[0].revents) {
        sigtimedwait(&deaths, NULL, &(struct timespec){0});
        for (siginfo_t dead;
             !waitid(P_ALL, 0, &dead, WEXITED | WNOHANG | WNOWAIT) && dead.si_pid;) {
            if (dead.si_pid == command) return;
            waitpid(dead.si_pid, NULL, 0);
        }
    }
}

/* Runs with every signal blocked. It sends a Started down the lifeline, and later a wait status. */
static _Noreturn void keep(char *const *argv, char *const *environment) {
    setsid();
    prctl(PR_SET_NAME, "bot-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    Started started = start_command(argv, environment);
    for (int number = 0; number < 3; number++) close(number);
    send(LIFELINE, &started, sizeof started, 0);
    if (started.error) _exit(0);
    outlast(started.command);
    int status = SIGKILL;
    if (!kill(-started.command, SIGKILL)) waitpid(started.command, &status, 0);
    kill_descendants();
    send(LIFELINE, &status, sizeof status, 0);
    _exit(0);
}

static void receive(const Process *process, void *message, size_t size) {
    while (recv(process->lifeline, message, size, 0) < 0 && errno == EINTR) continue;
}

int process_start(Process *process, char *const *argv, char *const *environment,
                  const int streams[3]) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) return errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *process = (Process){fork(), .lifeline = ends[0], .reader = -1};
    if (!process->keeper) {
        close(ends[0]);
        keep_only(streams, ends[1]);
        keep(argv, environment);
    }
    Started started = {.error = process->keeper < 0 ? errno : ECHILD};
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    receive(process, &started, sizeof started);
    process->session = started.command;
    if (started.error) process_finish(process);
    return started.error;
}

void process_kill(const Process *process) { shutdown(process->lifeline, SHUT_WR); }

int process_finish(Process *process) {
    int status = SIGKILL; /* which the command got, if its keeper was killed */
    receive(process, &status, sizeof status);
    close(process->lifeline);
    if (process->reader >= 0) close(process->reader);
    while (process->keeper > 0 && waitpid(process->keeper, NULL, 0) < 0 && errno == EINTR) continue;
    return status;
}

/* What its threads are doing */

enum {
    READING = 1, /* its standard input */
    POLLING = 2, /* what is, or may be, its standard input among other things */
    BUSY = 4,    /* with anything else but waiting for a child */
    HIDDEN = 8,
};

static pid_t next_member(const Process *process, Listing *all) {
    pid_t id;
    while ((id = next_id(all)) && getsid(id) != process->session) continue;
    return id;
}

/* 0 unless that descriptor is a pipe or a socket. */
static unsigned long stream_inode(pid_t id, unsigned long file) {
    char path[PATH_SIZE];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/fd/%lu", id, file);
    bool is_stream = !stat(path, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    return is_stream ? status.st_ino : 0;
}

static bool epoll_has_input(pid_t id, unsigned long epoll) {
    char path[PATH_SIZE], text[4096], entry[32];
    snprintf(path, sizeof path, "/proc/%d/fdinfo/%lu", id, epoll);
    snprintf(entry, sizeof entry, " ino:%lx ", stream_inode(id, STDIN_FILENO));
    return read_path(path, text, sizeof text) && strstr(text, entry);
}

/* `call` is "running", or the number of the call that the thread is blocked in and its arguments.
 */
static int activity(pid_t id, const char *call) {
    char *rest;
    long number = strtol(call, &rest, 10);
    if (rest == call) return BUSY;
    unsigned long first = strtoul(rest, &rest, 16), second = strtoul(rest, NULL, 16);
    switch (number) {
    case SYS_read:
    case SYS_readv:
    case SYS_splice:
        return !first || stream_inode(id, first) == stream_inode(id, STDIN_FILENO) ? READING : BUSY;
#ifdef SYS_select /* the newer processors have only the later forms */
    case SYS_select:
#endif
    case SYS_pselect6:
        return first ? POLLING : BUSY;
#ifdef SYS_poll
    case SYS_poll:
#endif
    case SYS_ppoll:
        return second ? POLLING : BUSY;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
#ifdef SYS_epoll_pwait2
    case SYS_epoll_pwait2:
#endif
    case SYS_epoll_pwait:
        return epoll_has_input(id, first) ? POLLING : BUSY;
    case SYS_wait4:
    case SYS_waitid:
        return 0;
    default:
        return BUSY;
    }
}

static void note_reader(Process *process, const char *path, const char *call) {
    if (process->reader >= 0) close(process->reader);
    process->reader = open(path, O_RDONLY | O_CLOEXEC);
    const char *first_argument = strchr(call, ' ') + 1;
    int length = (int)(first_argument + strcspn(first_argument, " ") + 1 - call);
    snprintf(process->reader_call, sizeof process->reader_call, "%.*s", length, call);
}

/* Tells a thread that may not be looked at from one that has just ended. */
static bool is_hidden(int error) {
    return error == EPERM || error == EACCES || access("/proc/self/syscall", F_OK);
}

/* Returns the activities of all its threads together. `noting` may be NULL. */
static int survey(const Process *process, Process *noting) {
    Listing all = list_ids("/proc");
    int seen = all.folder < 0 ? HIDDEN : 0;
    for (pid_t id; (id = next_member(process, &all));) {
        char path[PATH_SIZE], call[256];
        snprintf(path, sizeof path, "/proc/%d/task", id);
        Listing threads = list_ids(path);
        for (pid_t thread; (thread = next_id(&threads));) {
            snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", id, thread);
            int doing = read_path(path, call, sizeof call) ? activity(id, call) : BUSY;
            if (!*call && is_hidden(errno)) doing = HIDDEN;
            if (noting && doing & (READING | POLLING)) note_reader(noting, path, call);
            seen |= doing;
        }
    }
    return seen;
}

/* A command that has just printed is nearly always microseconds from the call that it was last
 * seen in, so that is tried first. */
bool process_awaits_input(Process *process) {
    char call[sizeof process->reader_call];
    for (int i = 0; i < YIELDS && read_text(process->reader, call, sizeof call); i++) {
        if (!strncmp(call, process->reader_call, strlen(process->reader_call))) return true;
        sched_yield();
    }
    return survey(process, process) & (READING | POLLING | HIDDEN);
}

bool process_only_awaits_input(const Process *process) { return survey(process, NULL) == READING; }

bool process_has_unread_input(const Process *process) {
    bool found = false;
    Listing all = list_ids("/proc");
    for (pid_t id; (id = next_member(process, &all));) {
        if (!stream_inode(id, STDIN_FILENO)) continue;
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "/proc/%d/fd/0", id);
        int input = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), unread = 0;
        if (input < 0) continue;
        found |= !ioctl(input, FIONREAD, &unread) && unread;
        close(input);
    }
    return found;
}
