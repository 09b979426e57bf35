#include "client/admin/scoreboard.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/text.h"
#include "proto/tournament.h"

enum { POLL_MS = 200, BOARD_WIDTH = 19, BOARD_HEADING_LINES = 3 };

static const Column table_columns[] = {
    {"#", "rank"},
    {"Name", "name"},
    {"Points", "points"},
    {"Games", "games"},
    {"W", "wins"},
    {"D", "draws"},
    {"L", "losses"},
    {"Tie-break", "tiebreak"},
    {"Accuracy", "accuracy", CELL_PERCENT},
    {"Byes", "byes", .optional = true},
    {"Absent", "absent", .optional = true},
    {"Abandoned", "abandoned", .optional = true},
    {"Timeout", "timeout", .optional = true},
    {"Illegal", "illegal", .optional = true},
    {"Withdrawn", "withdrawn", .optional = true},
    {0},
};

static const Column csv_columns[] = {
    {"rank", "rank"},
    {"name", "name"},
    {"points", "points"},
    {"games", "games"},
    {"wins", "wins"},
    {"draws", "draws"},
    {"losses", "losses"},
    {"tiebreak", "tiebreak"},
    {"accuracy", "accuracy"},
    {"byes", "byes"},
    {"forfeits", "forfeits"},
    {"absent", "absent"},
    {"abandoned", "abandoned"},
    {"timeout", "timeout"},
    {"illegal", "illegal"},
    {"withdrawn", "withdrawn"},
    {0},
};

static TournamentStatus status_of(const Reply *reply) {
    return tournament_status_find(reply_text(reply, "status"));
}

static void add_progress(Buf *out, const Reply *reply) {
    buf_printf(out, "%s: %s, ", reply_text(reply, "name"), reply_text(reply, "status"));
    if (status_of(reply) == TOURNAMENT_PREPARING)
        buf_add_text(out, "while the server solves the game (needed only once)\n");
    else
        buf_printf(out, "%" PRId64 " of %" PRId64 " games, round %" PRId64 " of %" PRId64 "\n",
                   reply_count(reply, "played"), reply_count(reply, "total"),
                   reply_count(reply, "round"), reply_count(reply, "rounds"));
}

static void print_notes(const Reply *reply) {
    bool buchholz = text_same(reply_text(reply, "tiebreak_name"), "buchholz");
    printf("\nTournament %" PRId64 ": %s, %s, seed %" PRId64 ".\n"
           "Ties are broken by %s, then accuracy, then wins.\n"
           "Accuracy is the share of moves that kept the position's value.\n",
           reply_count(reply, "tournament"), reply_text(reply, "game"), reply_text(reply, "format"),
           reply_count(reply, "settings.seed"), buchholz ? "Buchholz" : "Sonneborn-Berger");
}

void scoreboard_print(const Desk *desk) {
    Buf progress = {0};
    add_progress(&progress, desk->reply);
    if (desk->form == OUTPUT_TABLE) printf("%s\n", progress.data);
    buf_free(&progress);
    desk_print(desk, "standings", table_columns, csv_columns);
    if (desk->form == OUTPUT_TABLE) print_notes(desk->reply);
}

/* The grid's rows stand between brackets. */
static void add_board_row(Buf *out, const PushRoom *room, int row) {
    Picture picture;
    room->game->picture(&room->position, &picture);
    int side = room->game->side, top = picture.squares[0] / side, left = picture.squares[0] % side;
    bool in_grid = room->game->has_grid && row >= top && row < top + 3;
    for (int column = 0; column <= side; column++) {
        buf_add_char(out, in_grid && column == left       ? '['
                          : in_grid && column == left + 3 ? ']'
                                                          : ' ');
        if (column < side) buf_add_char(out, picture.rows[row][column]);
    }
}

static void add_board_line(Buf *out, const PushRoom *room, int line) {
    Buf text = {0};
    if (line == 0)
        buf_printf(&text, "%s, move %d", room->room, room->ply + 1);
    else if (line < BOARD_HEADING_LINES)
        buf_printf(&text, "%c%c %s", room->position.seat == line ? '>' : ' ',
                   (room->game->has_grid ? "Aa" : "XO")[line - 1], room->players[line - 1]);
    else if (line - BOARD_HEADING_LINES < room->game->side)
        add_board_row(&text, room, line - BOARD_HEADING_LINES);
    int used = sheet_add_clipped(out, buf_text(&text), BOARD_WIDTH - 1);
    buf_printf(out, "%*s", BOARD_WIDTH - used, "");
    buf_free(&text);
}

/* Adds boards side by side, below an empty line. */
static void add_boards(Buf *out, const Reply *live, size_t first, size_t count, int height) {
    for (int line = 0; line < height - 1; line++) {
        buf_add_char(out, '\n');
        PushRoom room;
        for (size_t i = first; i < first + count; i++)
            if (reply_room(reply_item(live, i), &room)) add_board_line(out, &room, line);
    }
    buf_add_char(out, '\n');
}

/* The table gives way to one row of boards, and more rows take what it leaves. */
static void add_screen(Buf *out, const Reply *reply, int width, int height) {
    const Reply *live = reply_at(reply, "live"), *rows = reply_at(reply, "standings");
    const Game *game = game_find(reply_text(reply, "game"));
    int board_height = 1 + BOARD_HEADING_LINES + (game ? game->side : GAME_MAX_SIDE);
    int left = height - 2, table_lines = (int)reply_size(rows) + 1;
    int room = left - (left > 2 * board_height && reply_size(live) ? board_height : 0);
    add_progress(out, reply);
    buf_add_char(out, '\n');
    size_t end = out->size;
    sheet_add_table(out, table_columns, rows);
    if (table_lines > room) {
        for (int line = 1; line < room; line++) end += strcspn(out->data + end, "\n") + 1;
        buf_truncate(out, end);
        buf_printf(out, "and %d more\n", table_lines - room + 1);
    }
    left -= table_lines > room ? room : table_lines;
    size_t across = width > BOARD_WIDTH ? width / BOARD_WIDTH : 1;
    for (size_t first = 0; first < reply_size(live) && left >= board_height; first += across) {
        add_boards(out, live, first, across, board_height);
        left -= board_height;
    }
}

static struct winsize screen_size(void) {
    struct winsize size = {0};
    bool known = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row >= 6 && size.ws_col;
    return known ? size : (struct winsize){24, 80};
}

/* Draws over the last picture and changes no mode, so an interrupt leaves nothing to restore. */
static void draw(const Reply *reply) {
    struct winsize size = screen_size();
    Buf text = {0}, screen = {0};
    add_screen(&text, reply, size.ws_col, size.ws_row - 1);
    for (const char *line = text.data; *line; line += strcspn(line, "\n") + 1) {
        sheet_add_clipped(&screen, line, size.ws_col - 1);
        buf_add_text(&screen, "\x1b[K\n");
    }
    printf("\x1b[H%s\x1b[J", buf_text(&screen));
    fflush(stdout);
    buf_free(&text);
    buf_free(&screen);
}

/* A line for each change of status, and for each tenth of the games. */
static void report(const Reply *reply, int64_t *last_stage) {
    int64_t total = reply_count(reply, "total");
    int64_t tenths = total ? 10 * reply_count(reply, "played") / total : 0;
    int64_t stage = tenths * (TOURNAMENT_STATUS_COUNT + 1) + status_of(reply);
    if (stage == *last_stage) return;
    *last_stage = stage;
    Buf line = {0};
    add_progress(&line, reply);
    fputs(line.data, stderr);
    buf_free(&line);
}

bool scoreboard_follow(Desk *desk) {
    bool live = desk->form == OUTPUT_TABLE && command_can_redraw(STDOUT_FILENO) &&
                status_of(desk->reply) != TOURNAMENT_FINISHED;
    int64_t stage = -1;
    desk->tournament = reply_count(desk->reply, "tournament");
    /* What is on the screen scrolls away, so that it can still be read. */
    for (int line = live ? screen_size().ws_row : 0; line > 0; line--) putchar('\n');
    while (status_of(desk->reply) != TOURNAMENT_FINISHED) {
        if (live) draw(desk->reply);
        usleep(POLL_MS * 1000);
        desk_begin(desk, "standings");
        if (!desk_call_patiently(desk)) return false;
        if (!live && status_of(desk->reply) != TOURNAMENT_FINISHED) report(desk->reply, &stage);
    }
    if (live) fputs("\x1b[H\x1b[J", stdout);
    scoreboard_print(desk);
    return true;
}
