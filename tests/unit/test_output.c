/* The writer to a shared descriptor. A write that blocked would hang these tests. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/net/output.h"
#include "tests/support/test.h"

enum { LIMIT_BYTES = 256 * 1024, LINES = 4000 };

/* Writes more than the limit while nobody reads, and then reads up to the note of what was lost. */
static void stall_and_resume(int reader, int writer) {
    uv_loop_t loop;
    Output output;
    assert_int_equal(uv_loop_init(&loop), 0);
    output_open(&output, &loop, writer, LIMIT_BYTES);
    for (int line = 0; line < LINES; line++) output_say(&output, "line %d\x1b %*s", line, 300, "");
    assert_in_range(output.queue.size, 1, LIMIT_BYTES);
    assert_false(fcntl(writer, F_GETFL) & O_NONBLOCK);

    Buf heard = {0};
    while (!strstr(buf_text(&heard), "as nothing was reading them")) {
        output_flush(&output);
        char block[1024];
        ssize_t size = read(reader, block, sizeof block);
        assert_true(size > 0);
        buf_add(&heard, block, (size_t)size);
    }
    assert_memory_equal(heard.data, "line 0? ", 8);
    assert_contains(heard.data, "line 500? ");
    assert_null(strstr(heard.data, "line 3999"));

    output_close(&output);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    buf_free(&heard);
    close(reader);
    close(writer);
}

TEST(a_stalled_pipe_blocks_nothing) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    stall_and_resume(ends[0], ends[1]);
}

TEST(a_stalled_terminal_blocks_nothing) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(master >= 0 && !grantpt(master) && !unlockpt(master));
    stall_and_resume(master, open(ptsname(master), O_WRONLY | O_NOCTTY));
}

RUN_TESTS(cmocka_unit_test(a_stalled_pipe_blocks_nothing),
          cmocka_unit_test(a_stalled_terminal_blocks_nothing))
