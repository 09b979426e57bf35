/* One run of the client for people: the loop that joins a source, its View and a display. */
#pragma once

#include "client/link/link.h"
#include "client/term/table_job.h"

typedef enum { START_MENU, START_LOCAL, START_REMOTE, START_REPLAY } Start;

/* Everything that it points to is borrowed for the run. */
typedef struct {
    Start start;
    Setup setup;
    LinkConfig link;
    const char *names[2];    /* of a local game's players */
    const Transcript *saved; /* to replay, or to go on with */
    bool plain, ascii;
} AppOptions;

/* Returns the exit status. */
int app_run(const AppOptions *options);

/* Whether standard input and output are a terminal that can take the full-screen display. */
bool app_has_terminal(void);

/* The rest is for the displays. */

typedef struct Display Display;
struct Display {
    void (*note)(Display *display, NoteKind kind, const char *text);
    /* Called after any event, and ten times a second. */
    void (*update)(Display *display);
    /* Gives the terminal back. The display is one allocation, freed once the loop has ended. */
    void (*close)(Display *display);
};

typedef struct {
    uv_loop_t loop;
    View view;
    AppOptions options;

    Display *display;
    Source *source;
    Link *link;
    char server[ADDRESS_TEXT_SIZE];
    TableJob table;
    uv_idle_t waker;
    uv_timer_t ticker;
    uv_signal_t signals[5];
    bool full_screen, has_lobby, quitting;
    int fatal_signal;
} App;

void app_act(App *app, const Action *action);

/* From the menu. app_connect uses `options.link`. */
void app_start_local(App *app, const Setup *setup);
void app_connect(App *app, const Setup *setup);
/* Goes from the lobby to a room, or back. */
void app_enter(App *app, const Setup *setup);

/* Whether ACTION_BACK has a lobby or a menu to go to. */
bool app_can_go_back(const App *app);

/* Asks for an update before the loop next sleeps. */
void app_wake(App *app);
void app_quit(App *app);
