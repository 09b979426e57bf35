/* A command and everything that it starts, as Linux lets us keep and watch them. The command runs
 * in a session of its own under a keeper: a process that adopts its orphans, and kills them all
 * when the command ends, when it is told to, or when this program dies in any way. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t keeper, session;
    int lifeline; /* becomes readable once all of its processes are gone */

    /* The thread that was last seen waiting for input, and its system call then. */
    int reader;
    char reader_call[32];
} Process;

/* `streams` become its standard three, and stay open here. Returns 0, or the errno of a failure. */
int process_start(Process *process, char *const *argv, char *const *environment,
                  const int streams[3]);
void process_kill(const Process *process);
/* Once the lifeline is readable: releases everything, and returns the command's wait status. */
int process_finish(Process *process);

/* Whether one of its threads is blocked until input comes. True also if the system will not say. */
bool process_awaits_input(Process *process);
/* Whether all of it is certain to do nothing more until input comes. */
bool process_only_awaits_input(const Process *process);
/* Whether input waits in the pipe of any of its processes, as it can further down a pipeline. */
bool process_has_unread_input(const Process *process);
