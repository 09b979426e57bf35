/* A person's client meets any server: each line is a message if it decodes, and is typed if not. */
#include <stdlib.h>

#include "client/model/remote.h"
#include "client/model/words.h"
#include "common/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore(void *owner UNUSED, const Buf *lines UNUSED) {}

static void check_note(void *listener, NoteKind kind, const char *text) {
    const View *view = listener;
    CHECK(text_printable_length(text) >= 0);
    if (kind != NOTE_BOARD) return;
    CHECK(view_has_board(view) && view->record.game);
    CHECK(*words_result(&view->record).text && *words_time_left(view_clock_ms(view, 1)).text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    View view = {.on_note = check_note, .listener = &view};
    view_reset(&view);
    Setup setup = {.entry = size % (ENTRY_WATCH + 1)};
    Source *source = remote_open(&view, "host", &setup, (RemoteOutput){NULL, ignore});
    Buf text = {0};
    buf_add(&text, data, size);
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n")); view.now_ms += 500) {
        Push push;
        Fault fault;
        if (!*line) {
            remote_lose_link(source, "cut");
        } else if (push_decode((Span){line, strlen(line)}, &push, &fault)) {
            remote_take(source, &push);
            push_free(&push);
        } else {
            Action action = action_read(&view, line);
            if (!action_objection(&view, &action)) source->act(source, &action);
        }
        source->tick(source);
        CHECK(*words_status(&view).text);
    }
    buf_free(&text);
    free(source);
    return 0;
}
