/* The page of a game that is played, watched or replayed. */
#include <inttypes.h>

#include "client/term/page.h"
#include "common/base/text.h"

enum { PANEL_X = 36, RIGHT_X = PAGE_WIDTH - 2, TOOLS_Y = 8, MOVE_ROWS = 5, STATUS_Y = 15 };
enum { LOW_TIME_MS = 10000 };

static void draw_title(Screen *screen) {
    const View *view = screen->view;
    const Game *game = view->record.game;
    const char *dot = canvas_glyph(&screen->canvas, "·", "-");
    Words left = words_format("%s", game->title), right = words_format("move %d", view->ply);
    if (view->server)
        left = words_format("%s %s %sroom %s on %s", game->title, dot,
                            view_is_seated(view) ? "" : "watching ", view->room, view->server);
    if (view->is_replay) {
        left = words_format("%s %s replay", game->title, dot);
        right = words_format("move %d of %d", view->ply, view->record.plies);
    } else if (game->has_grid) {
        right = words_format("move %d of %d", view->ply, view->record.move_limit);
    }
    page_draw_title(screen, left.text, right.text);
}

static Words presence_of(const View *view, const Seat *seat) {
    int64_t wait_ms = seat->away_until_ms - view->now_ms;
    if (seat->left) return words_format("left");
    if (seat->away && wait_ms > 0 && view->stage == STAGE_PLAYING)
        return words_format("away, %" PRId64 " s", (wait_ms + 999) / 1000);
    if (seat->away || (seat->mine && view->offline)) return words_format("away");
    if (seat->offers_draw && view->stage == STAGE_PLAYING) return words_format("offers a draw");
    if (seat->offers_rematch) return words_format("wants a rematch");
    return words_format("%s", !view->server || seat->computer ? "" : seat->mine ? "you" : "online");
}

static void draw_player(Screen *screen, int number, int y) {
    Canvas *canvas = &screen->canvas;
    const View *view = screen->view;
    const Seat *seat = &view->seats[number - 1];
    const char *name = view->record.players[number - 1];
    bool moves = view->stage == STAGE_PLAYING && view->position.seat == number;
    bool empty = !*name && view->stage == STAGE_WAITING;
    Style style = page_seat_style(number) | STYLE_BOLD;
    int end = RIGHT_X;
    if (view->timed) {
        int64_t left_ms = view_clock_ms(view, number);
        Words clock = words_format(" %s ", words_time_left(left_ms).text);
        end -= canvas_width(canvas, clock.text);
        canvas_text(canvas, y, end,
                    (left_ms < LOW_TIME_MS ? STYLE_BAD : 0) | (moves ? STYLE_REVERSE : 0),
                    clock.text);
    }
    Words presence = empty ? words_format("empty seat") : presence_of(view, seat);
    if (moves) canvas_text(canvas, y, PANEL_X - 2, style, canvas_glyph(canvas, "▶", ">"));
    int x = canvas_text(
        canvas, y, PANEL_X, style,
        words_format("%c  ", view->record.game->has_grid ? '0' + number : "XO"[number - 1]).text);
    x = canvas_fit(canvas, y, x, end - x - 3 - (int)strlen(presence.text), style,
                   *name || empty ? name : words_player(&view->record, number).text);
    canvas_text(canvas, y, empty ? x : x + 2, seat->away ? STYLE_BAD : STYLE_DIM, presence.text);
    if (!view->is_replay && !empty)
        canvas_text(canvas, y + 1, PANEL_X, STYLE_DIM,
                    words_short_score(seat->wins, view->seats[2 - number].wins, view->draws).text);
}

/* One column for each seat, scrolled to the move on the board. */
static void draw_moves(Screen *screen, int x) {
    Canvas *canvas = &screen->canvas;
    const View *view = screen->view;
    const Transcript *record = &view->record;
    int skip = record->start.seat - 1;
    int last = view->ply + 4 < record->plies ? view->ply + 4 : record->plies;
    int hidden = (last + skip + 1) / 2 - MOVE_ROWS;
    canvas_text(canvas, TOOLS_Y, x, STYLE_DIM, "Moves");
    for (int ply = 1; ply <= record->plies; ply++) {
        int place = ply - 1 + skip, row = place / 2 - (hidden > 0 ? hidden : 0);
        if (row < 0 || row >= MOVE_ROWS) continue;
        Area area = {TOOLS_Y + 1 + row, x + place % 2 * 10, 1, 9};
        char move[MOVE_TEXT_SIZE];
        record->game->write_move(record->moves[ply - 1], move);
        if (view->is_replay) canvas_spot(canvas, area, (SpotId){SPOT_PLY, ply}, false);
        int after = canvas_text(canvas, area.y, area.x, STYLE_DIM, words_format("%2d. ", ply).text);
        Style latest = ply == view->ply ? STYLE_BOLD | STYLE_UNDERLINE : 0;
        canvas_text(canvas, area.y, after, page_seat_style(place % 2 + 1) | latest, move);
    }
}

static void draw_status(Screen *screen) {
    Canvas *canvas = &screen->canvas;
    const View *view = screen->view;
    Style style = view_question(view) == QUESTION_MOVE
                      ? page_seat_style(view->position.seat) | STYLE_BOLD
                      : 0;
    Words status = words_status(view);
    int y = STATUS_Y;
    if (view->stage == STAGE_OVER)
        canvas_text(canvas, y++, 2, STYLE_ACCENT | STYLE_BOLD, words_result(&view->record).text);
    if (view->offline)
        status = words_format("Waiting for the server..."), style = STYLE_BAD | STYLE_BOLD;
    else if (view->table_percent >= 0)
        status = words_format("%s  (solving: %d%%)", status.text, view->table_percent);
    else if (view->is_replay)
        status = words_format("The arrow keys step through the game."), style = STYLE_DIM;
    if (!view->busy || view->offline) canvas_text(canvas, y, 2, style, status.text);
    page_draw_log(screen, y + 1);
}

static int draw_action(Screen *screen, int x, ActionKind kind, const char *label) {
    return canvas_button(&screen->canvas, screen->canvas.height - 1, x, (SpotId){SPOT_ACTION, kind},
                         label);
}

static void draw_buttons(Screen *screen) {
    static const struct {
        int step;
        const char *label;
    } steps[] = {{-GAME_MAX_PLIES, "Start"}, {-1, "Back"}, {1, "Next"}, {GAME_MAX_PLIES, "End"}};
    const View *view = screen->view;
    bool plays = view->stage == STAGE_PLAYING && view_is_seated(view);
    int x = 2;
    for (size_t i = 0; view->is_replay && i < COUNT_OF(steps); i++)
        x = canvas_button(&screen->canvas, screen->canvas.height - 1, x,
                          (SpotId){SPOT_STEP, steps[i].step}, steps[i].label);
    if (view_question(view) == QUESTION_AGAIN)
        x = draw_action(screen, x, ACTION_AGAIN, "Play again");
    if (plays && view_has_computer(view)) x = draw_action(screen, x, ACTION_HINT, "Hint");
    if (plays && !view_has_computer(view))
        x = draw_action(screen, x, ACTION_DRAW,
                        screen->unconfirmed == ACTION_DRAW ? "Draw? Press again" : "Draw");
    if (plays)
        x = draw_action(screen, x, ACTION_RESIGN,
                        screen->unconfirmed == ACTION_RESIGN ? "Resign? Press again" : "Resign");
    if (view_can_chat(view) && view->stage != STAGE_WAITING && !view_is_deserted(view)) {
        x = draw_action(screen, x, ACTION_SAY, "Chat");
        x = draw_action(screen, x, ACTION_MUTE, view->muted ? "Unmute" : "Mute");
    }
    if (view->server ? !plays : app_can_go_back(screen->app))
        x = draw_action(screen, x, ACTION_BACK, view->server ? "Lobby" : "Menu");
    x = draw_action(screen, x, ACTION_HELP, "Help");
    draw_action(screen, x, ACTION_EXIT, "Exit");
}

static void draw(Screen *screen) {
    bool has_grid = screen->view->record.game->has_grid;
    draw_title(screen);
    page_draw_board(screen);
    draw_player(screen, 1, 2);
    draw_player(screen, 2, 5);
    if (has_grid) page_draw_slides(screen, TOOLS_Y, PANEL_X);
    draw_moves(screen, has_grid ? PANEL_X + 22 : PANEL_X);
    draw_status(screen);
    draw_buttons(screen);
}

static void make_move(Screen *screen, char piece, char digit) {
    char text[] = {piece, digit, '\0'};
    if (page_chosen_piece(screen)) *screen->line = '\0';
    app_act(screen->app, &(Action){ACTION_MOVE, piece ? text : text + 1});
}

/* Pressing the chosen piece again puts it back. */
static void choose_piece(Screen *screen, char piece) {
    const View *view = screen->view;
    Move move;
    Refusal refusal =
        view->record.game->read_move(&view->position, (char[]){piece, '1', '\0'}, &move);
    if (view_question(view) == QUESTION_MOVE && refusal && refusal != REFUSAL_OCCUPIED)
        view_note(view, NOTE_REFUSAL, "%s", refusal_message(view->record.game, refusal));
    else
        text_copy(screen->line, 2,
                  (char[]){piece == page_chosen_piece(screen) ? '\0' : piece, '\0'});
}

static void press_square(Screen *screen, char digit) {
    const View *view = screen->view;
    const Game *game = view->record.game;
    Picture picture;
    game->picture(&view->position, &picture);
    int cell = picture.squares[digit - '1'], seat = view_own_seat(view);
    char piece = page_chosen_piece(screen) ? page_chosen_piece(screen) : *picture.hands[seat - 1];
    if (!game->has_grid)
        make_move(screen, '\0', digit);
    else if (view->position.cells[seat - 1] >> cell & 1)
        choose_piece(screen, picture.rows[cell / game->side][cell % game->side]);
    else if (piece)
        make_move(screen, piece, digit);
    else
        view_note(view, NOTE_REFUSAL, "Your hand is empty: first choose a piece in the grid.");
}

static void press_action(Screen *screen, ActionKind kind) {
    if (kind == ACTION_SAY)
        text_copy(screen->line, sizeof screen->line, "say ");
    else if (kind == ACTION_HELP)
        screen->shows_help = true;
    else if (kind == ACTION_BACK && screen->view->server)
        app_enter(screen->app, &(Setup){.entry = ENTRY_LOBBY});
    else if (kind != screen->unconfirmed)
        app_act(screen->app, &(Action){kind});
}

static void step(Screen *screen, int plies) {
    int ply = screen->view->ply + plies, last = screen->view->record.plies;
    app_act(screen->app, &(Action){ACTION_GO_TO, .ply = ply < 0 ? 0 : ply > last ? last : ply});
}

static void press(Screen *screen, SpotId spot) {
    bool ends_game =
        spot.kind == SPOT_ACTION &&
        (spot.value == ACTION_RESIGN || (spot.value == ACTION_DRAW && !screen->view->server));
    screen->unconfirmed =
        ends_game && spot.value != (int)screen->unconfirmed ? spot.value : ACTION_NONE;
    if (spot.kind == SPOT_ACTION) press_action(screen, spot.value);
    if (spot.kind == SPOT_SQUARE) press_square(screen, (char)spot.value);
    if (spot.kind == SPOT_PIECE) choose_piece(screen, (char)spot.value);
    if (spot.kind == SPOT_SLIDE) make_move(screen, 'm', (char)spot.value);
    if (spot.kind == SPOT_PLY) step(screen, spot.value - screen->view->ply);
    if (spot.kind == SPOT_STEP) step(screen, spot.value);
}

static void submit(Screen *screen, char *line) {
    Action action = action_read(screen->view, line);
    screen->shows_help = action.kind == ACTION_HELP;
    app_act(screen->app, &action);
}

static const char *prompt(const Screen *screen) {
    return view_is_seated(screen->view) ? "> " : NULL;
}

static bool turn(Screen *screen, int plies) {
    if (screen->view->is_replay) step(screen, plies);
    return screen->view->is_replay;
}

static SpotId home(const Screen *screen) {
    if (screen->view->is_replay) return (SpotId){SPOT_STEP, 1};
    return (SpotId){SPOT_SQUARE, '5'};
}

const Page page_game = {draw, press, submit, prompt, turn, home};
