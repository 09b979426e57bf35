#include "client/term/app.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/cli/command.h"
#include "client/model/remote.h"
#include "client/model/replay.h"
#include "client/term/plain.h"
#include "client/term/screen.h"
#include "client/term/terminfo.h"

enum { TICK_MS = 100, COMPUTER_PAUSE_MS = 400, UNATTENDED_OUTAGE_MS = 2 * 60 * 1000 };

static View *current_view(App *app) {
    app->view.now_ms = (int64_t)uv_now(&app->loop);
    return &app->view;
}

/* Sources */

static void close_source(App *app) {
    if (app->link) {
        remote_leave(app->source);
        link_close(app->link);
    }
    free(app->source);
    app->source = NULL;
    app->link = NULL;
    app->has_lobby = false;
}

static void go_to_menu(App *app) {
    close_source(app);
    view_reset(&app->view);
}

void app_start_local(App *app, const Setup *setup) {
    LocalOptions local = {.names = {app->options.names[0], app->options.names[1]},
                          .saved = app->options.saved,
                          .pause_ms = app->full_screen ? COMPUTER_PAUSE_MS : 0,
                          .seed = rng_system_seed()};
    app->source = local_open(current_view(app), setup, &local, &app->table.slot);
}

static void on_push(void *owner, const Push *push) {
    App *app = owner;
    current_view(app);
    remote_take(app->source, push);
    app_wake(app);
}

static void on_link_status(void *owner, LinkStatus status, const char *detail) {
    App *app = owner;
    View *view = current_view(app);
    if (status == LINK_UP && *detail) view_note(view, NOTE_INFO, "%s", detail);
    if (status == LINK_DOWN) remote_lose_link(app->source, detail);
    if (status == LINK_FAILED) view_fail(view, detail);
    app_wake(app);
}

static void send_lines(void *owner, const Buf *lines) { link_send(((App *)owner)->link, lines); }

void app_connect(App *app, const Setup *setup) {
    LinkConfig *config = &app->options.link;
    if (!isatty(STDIN_FILENO)) config->give_up_ms = UNATTENDED_OUTAGE_MS;
    if (config->ca) config->address.tls = true; /* so that the invitation says tls:// */
    server_address_format(&config->address, app->server);
    app->has_lobby = setup->entry == ENTRY_LOBBY;
    app->source =
        remote_open(current_view(app), app->server, setup, (RemoteOutput){app, send_lines});
    app->link = link_open(&app->loop, config, &(LinkEvents){app, on_push, on_link_status});
}

void app_enter(App *app, const Setup *setup) {
    app->has_lobby = true;
    remote_enter(app->source, setup);
}

/* Actions */

static bool leads_to_lobby(const App *app) {
    return app->full_screen && app->has_lobby && view_has_board(&app->view);
}

bool app_can_go_back(const App *app) {
    return leads_to_lobby(app) || (app->source && app->options.start == START_MENU);
}

static void go_back(App *app) {
    if (leads_to_lobby(app))
        app_enter(app, &(Setup){.entry = ENTRY_LOBBY});
    else if (app_can_go_back(app))
        go_to_menu(app);
    else
        app_quit(app);
}

static void save(const View *view, const char *path) {
    Buf text = {0};
    transcript_write(&view->record, &text);
    FILE *file = fopen(path, "wxe"); /* never over another file */
    bool written = file && fputs(text.data, file) >= 0;
    if (file && !fclose(file) && written)
        view_note(view, NOTE_INFO, "Saved as %s.", path);
    else
        view_note(view, NOTE_REFUSAL, "Cannot save as %s: %s.", path, strerror(errno));
    buf_free(&text);
}

static void toggle_mute(View *view) {
    view->muted = !view->muted;
    view_note(view, NOTE_INFO, "%s",
              view->muted ? "Chat is muted. Type mute again to see it." : "Chat is shown again.");
}

void app_act(App *app, const Action *action) {
    View *view = current_view(app);
    const char *objection = action_objection(view, action);
    if (objection)
        view_note(view, NOTE_REFUSAL, "%s", objection);
    else if (action->kind == ACTION_EXIT)
        app_quit(app);
    else if (action->kind == ACTION_BACK)
        go_back(app);
    else if (action->kind == ACTION_SAVE)
        save(view, action->text);
    else if (action->kind == ACTION_MUTE)
        toggle_mute(view);
    else if (app->source)
        app->source->act(app->source, action);
    app_wake(app);
}

/* The loop */

static void on_note(void *listener, NoteKind kind, const char *text) {
    Display *display = ((App *)listener)->display;
    display->note(display, kind, text);
}

static void on_wake(uv_idle_t *waker) {
    App *app = CONTAINER_OF(waker, App, waker);
    View *view = current_view(app);
    uv_idle_stop(waker);
    if (app->source) app->source->tick(app->source);
    table_job_update(&app->table, &app->loop);
    if (view->stage == STAGE_FAILED && app->options.start == START_MENU) {
        Fault failure = view->failure;
        go_to_menu(app);
        view_note(view, NOTE_REFUSAL, "%s", failure.text);
    }
    if (view->stage == STAGE_FAILED)
        app_quit(app);
    else
        app->display->update(app->display);
}

void app_wake(App *app) {
    if (!app->quitting) uv_idle_start(&app->waker, on_wake);
}

static void on_tick(uv_timer_t *ticker) { app_wake(CONTAINER_OF(ticker, App, ticker)); }

static void on_signal(uv_signal_t *handle, int number) {
    App *app = handle->data;
    app_wake(app);
    if (number == SIGWINCH) return;
    app->fatal_signal = number;
    app_quit(app);
}

void app_quit(App *app) {
    if (app->quitting) return;
    app->quitting = true;
    app->display->close(app->display);
    const View *view = &app->view;
    if (app->link && view->stage == STAGE_PLAYING && view_is_seated(view))
        printf("Your seat in room %s is kept for a short while: run play again to go on.\n",
               view->room);
    close_source(app);
    table_job_cancel(&app->table);
    uv_close((uv_handle_t *)&app->waker, NULL);
    uv_close((uv_handle_t *)&app->ticker, NULL);
    for (size_t i = 0; i < COUNT_OF(app->signals); i++)
        uv_close((uv_handle_t *)&app->signals[i], NULL);
}

/* Before ncurses starts, which then leaves these signals alone. */
static void start_loop(App *app) {
    static const int numbers[COUNT_OF(app->signals)] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH};
    CHECK(!uv_loop_init(&app->loop));
    uv_idle_init(&app->loop, &app->waker);
    uv_timer_init(&app->loop, &app->ticker);
    uv_timer_start(&app->ticker, on_tick, 0, TICK_MS);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&app->loop, &app->signals[i]);
        app->signals[i].data = app;
        uv_signal_start(&app->signals[i], on_signal, numbers[i]);
    }
}

/* A closed standard stream would otherwise lend its number to the loop or to a socket. */
static void fill_standard_streams(void) {
    int file;
    do file = open("/dev/null", O_RDWR);
    while (file >= 0 && file <= STDERR_FILENO);
    if (file >= 0) close(file);
}

bool app_has_terminal(void) {
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && terminfo_can_address_cursor();
}

int app_run(const AppOptions *options) {
    App *app = mem_alloc(sizeof *app);
    app->options = *options;
    app->view = (View){.on_note = on_note, .listener = app};
    view_reset(&app->view);
    table_job_init(&app->table);
    fill_standard_streams();
    start_loop(app);
    app->full_screen = !options->plain && app_has_terminal();
    app->display = app->full_screen ? screen_open(app) : plain_open(app);

    if (options->start == START_LOCAL) app_start_local(app, &options->setup);
    if (options->start == START_REMOTE) app_connect(app, &options->setup);
    if (options->start == START_REPLAY) app->source = replay_open(&app->view, options->saved);
    uv_run(&app->loop, UV_RUN_DEFAULT);

    CHECK(!uv_loop_close(&app->loop));
    table_job_free(&app->table);
    int status = EXIT_DONE, fatal_signal = app->fatal_signal;
    if (app->view.stage == STAGE_FAILED) status = command_failed("%s", app->view.failure.text);
    free(app->display);
    free(app);
    fflush(stdout);
    if (fatal_signal) raise(fatal_signal); /* so that a calling script stops too */
    return status;
}
