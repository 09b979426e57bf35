/* Finding, checking and building the table's file. A whole rebuild is in the end-to-end tests. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/ai/value.h"
#include "common/base/buf.h"
#include "tests/support/scratch.h"
#include "tests/support/solved.h"

static const Game *const game = &game_tictactwo;

static int open_in(const char *folder, const char *name, int flags) {
    Buf path = {0};
    buf_printf(&path, "%s/%s", folder, name);
    int file = open(path.data, flags, 0600);
    buf_free(&path);
    return file;
}

static int copy_table(const char *folder) {
    int from = open(table_path(shared_table(game)), O_RDONLY);
    int to = open_in(folder, "tictactwo.table", O_RDWR | O_CREAT);
    while (sendfile(to, from, NULL, 1 << 30) > 0) continue;
    close(from);
    return to;
}

static void flip_bit(int file, off_t at) {
    char byte;
    assert_int_equal(pread(file, &byte, 1, at), 1);
    byte ^= 1;
    assert_int_equal(pwrite(file, &byte, 1, at), 1);
}

static void assert_refused(const char *folder, const char *cause) {
    Fault fault;
    assert_null(table_open(game, folder, &fault));
    assert_contains(fault.text, cause);
}

typedef struct {
    int calls, percent, stop_after;
} Watcher;

static bool watch(void *context, int percent) {
    Watcher *watcher = context;
    assert_in_range(percent, watcher->percent, 99);
    watcher->percent = percent;
    return ++watcher->calls != watcher->stop_after;
}

static Table *obtain(const char *folder, Watcher *watcher, Fault *fault) {
    return table_obtain(
        game, &(TableOptions){folder, .solving = {.progress = watch, .context = watcher}}, fault);
}

TEST(any_damage_is_noticed) {
    char *folder = scratch_make();
    assert_refused(folder, "No such file");
    int file = copy_table(folder);
    off_t size = lseek(file, 0, SEEK_END), places[] = {0, 16, 24, 32, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        flip_bit(file, places[i]);
        assert_refused(folder, places[i] == 16 ? "another version" : "damaged");
        flip_bit(file, places[i]);
    }

    Watcher watcher = {0};
    Fault fault;
    Table *table = obtain(folder, &watcher, &fault);
    assert_true(table && !watcher.calls && !table_warning(table));
    table_close(table);

    off_t sizes[] = {size + 1, size - 1, 10, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(ftruncate(file, sizes[i]), 0);
        assert_refused(folder, "damaged");
    }
    close(file);
    scratch_remove(folder);
}

/* Users have this file, so a change to it needs a new version. */
TEST(the_file_is_the_released_one) {
    uint64_t header[4];
    int file = open(table_path(shared_table(game)), O_RDONLY);
    assert_int_equal(read(file, header, sizeof header), sizeof header);
    assert_int_equal(header[2], 1);
    assert_int_equal(header[3], 0xa0b4f59316f3f100);
    close(file);
}

TEST(a_cancelled_build_stops_and_leaves_no_file) {
    char *folder = scratch_make();
    Watcher watcher = {.stop_after = 2};
    Fault fault;
    assert_null(obtain(folder, &watcher, &fault));
    assert_contains(fault.text, "building the table was cancelled");
    assert_int_equal(watcher.calls, 2);
    assert_refused(folder, "No such file");
    scratch_remove(folder);
}

TEST(a_second_builder_waits_and_shows_the_firsts_progress) {
    char *folder = scratch_make();
    int lock = open_in(folder, "tictactwo.lock", O_RDWR | O_CREAT);
    assert_int_equal(flock(lock, LOCK_EX), 0);
    assert_int_equal(write(lock, &(char){42}, 1), 1);
    Watcher watcher = {.stop_after = 2};
    Fault fault;
    assert_null(obtain(folder, &watcher, &fault));
    assert_contains(fault.text, "waiting");
    assert_int_equal(watcher.percent, 42);
    close(lock);
    scratch_remove(folder);
}

TEST(with_nowhere_to_save_it_the_table_lives_in_memory) {
    if (dlsym(RTLD_DEFAULT, "__asan_init")) skip(); /* one slow solve under ASan is enough */
    Watcher watcher = {0};
    Fault fault;
    Table *table = obtain("/dev/null/cache", &watcher, &fault);
    assert_non_null(table);
    assert_null(table_path(table));
    assert_contains(table_warning(table), "could not be saved");
    assert_int_equal(value_of_position(game, table, START(game)), 9);
    assert_true(watcher.percent >= 95);
    table_close(table);
}

RUN_TESTS(cmocka_unit_test(any_damage_is_noticed), cmocka_unit_test(the_file_is_the_released_one),
          cmocka_unit_test(a_cancelled_build_stops_and_leaves_no_file),
          cmocka_unit_test(a_second_builder_waits_and_shows_the_firsts_progress),
          cmocka_unit_test(with_nowhere_to_save_it_the_table_lives_in_memory))
