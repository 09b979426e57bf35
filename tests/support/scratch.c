#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/buf.h"

char *scratch_make(void) {
    const char *parent = getenv("TMPDIR");
    Buf path = {0};
    buf_printf(&path, "%s/tictactwo-test-XXXXXX", parent && *parent ? parent : "/tmp");
    CHECK(mkdtemp(path.data));
    return path.data;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                        struct FTW *place UNUSED) {
    return remove(path);
}

void scratch_remove(char *folder) {
    CHECK(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    free(folder);
}
