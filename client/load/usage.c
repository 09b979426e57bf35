#include "client/load/usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/files.h"

static int64_t figure_after(const Buf *status, const char *label) {
    const char *found = strstr(buf_text(status), label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

bool usage_read(int pid, Usage *usage) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time)) return false;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    Buf status = {0};
    Fault ignored;
    bool found = files_read(path, 65536, &status, &ignored);
    *usage = (Usage){time.tv_sec * INT64_C(1000000000) + time.tv_nsec,
                     figure_after(&status, "VmRSS:"), figure_after(&status, "VmHWM:")};
    buf_free(&status);
    return found;
}
