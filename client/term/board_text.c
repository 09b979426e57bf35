#include "client/term/board_text.h"

/* A board with more rows than this has no lines between them, so that it fits on a screen. */
enum { MOST_RULED_ROWS = 9, MOST_LINES = 2 * SCENE_MAX_SIDE, MOST_WIDTH = 7 * SCENE_MAX_SIDE };

KeyPlace board_text_key_place(const Scene *scene) {
    bool on_edges = true, has_counts = false;
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        const char *key = scene->cells[i].key;
        on_edges &= *key && *key == board_text_column_label(scene, i % scene->columns) &&
                    !strcmp(key + 1, board_text_row_label(scene, i / scene->columns));
        has_counts |= scene->cells[i].count > 0;
    }
    return on_edges ? KEYS_ON_EDGES : has_counts ? KEYS_APART : KEYS_IN_CELLS;
}

Words board_text_cell(const SceneCell *cell, bool shows_key, const char *blank) {
    if (cell->count) return words_format("%d", cell->count);
    if (cell->mark != '.') return words_format("%c", cell->mark);
    return words_format("%s", shows_key && *cell->key ? cell->key : blank);
}

/* The board without its border, and how far apart its cells are. */
typedef struct {
    char lines[MOST_LINES][MOST_WIDTH];
    int height, width, down, across, cell_width;
} Sheet;

static void draw_grid(Sheet *sheet, SceneFrame grid) {
    int left = grid.column * sheet->across, width = grid.columns * sheet->across - 3;
    for (int y = 0; y < 2 * grid.rows - 1; y++) {
        char *line = sheet->lines[2 * grid.row + y] + left;
        if (y % 2) memset(line, '-', width);
        for (int x = sheet->across - 2; y % 2 == 0 && x < width; x += sheet->across) line[x] = '|';
    }
}

static void draw_board(Sheet *sheet, const Scene *scene, bool shows_keys) {
    int cells = scene->rows * scene->columns, width = 1;
    for (int i = 0; i < cells; i++) {
        int size = (int)strlen(board_text_cell(&scene->cells[i], shows_keys, ".").text);
        if (size > width) width = size;
    }
    bool ruled = scene->frame_count && scene->rows <= MOST_RULED_ROWS;
    *sheet = (Sheet){.down = 1 + ruled, .across = width + (ruled ? 3 : 1), .cell_width = width};
    sheet->height = (scene->rows - 1) * sheet->down + 1;
    sheet->width = (scene->columns - 1) * sheet->across + width;
    memset(sheet->lines, ' ', sizeof sheet->lines);
    for (int i = 0; ruled && i < scene->frame_count; i++)
        if (scene->frames[i].kind == FRAME_GRID) draw_grid(sheet, scene->frames[i]);
    for (int i = 0; i < cells; i++) {
        char *line = sheet->lines[i / scene->columns * sheet->down];
        Words shown = board_text_cell(&scene->cells[i], shows_keys, ".");
        size_t size = strlen(shown.text);
        memcpy(line + i % scene->columns * sheet->across + width - size, shown.text, size);
    }
}

/* What stands beside the board, a line at a time: the hands, the keys and the other moves. */
static void write_margin(const Scene *scene, const char *keys_heading, Buf *out) {
    if (*scene->hands[0]) buf_add_text(out, "In hand\n");
    for (int i = 0; i < 2 && *scene->hands[0]; i++) {
        const char *hand = scene->hands[i];
        buf_printf(out, "  Player %d:%s", i + 1, hand[strspn(hand, ".")] ? "" : " none");
        for (; *hand; hand++)
            if (*hand != '.') buf_printf(out, " %c", *hand);
        buf_add_text(out, i ? "\n\n" : "\n");
    }
    if (keys_heading) buf_printf(out, "%s\n", keys_heading);
    for (int row = 0; keys_heading && row < scene->rows; row++) {
        int count = 0;
        for (int column = 0; column < scene->columns; column++) {
            const char *key = scene->cells[row * scene->columns + column].key;
            if (*key) buf_printf(out, "%s%s", count++ ? " " : "  ", key);
        }
        if (count) buf_add_char(out, '\n');
    }
    for (int i = 0; i < scene->button_count; i++) {
        const SceneButton *button = &scene->buttons[i];
        if (!button->dx && !button->dy) buf_printf(out, "%s: %s\n", button->key, button->title);
    }
}

static void write_edge(const Sheet *sheet, int indent, Buf *out) {
    buf_printf(out, "%*s", indent + 1, "");
    for (int x = 0; x < sheet->width + 2; x++) buf_add_char(out, '-');
    buf_add_char(out, '\n');
}

/* Ends a line with the next one of the margin, if there is any. */
static void end_line(const char **margin, int gap, Buf *out) {
    int size = (int)strcspn(*margin, "\n");
    buf_printf(out, "%*s%.*s\n", size ? gap : 0, "", size, *margin);
    *margin += size + (**margin != '\0');
}

void board_text_write(const Scene *scene, Buf *out) {
    KeyPlace place = board_text_key_place(scene);
    bool labelled = place == KEYS_ON_EDGES;
    const char *keys_heading = labelled ? NULL : scene->words->keys;
    if (place == KEYS_APART && !keys_heading) keys_heading = "Keys";
    Sheet sheet;
    draw_board(&sheet, scene, !labelled && !keys_heading);
    Buf margin = {0};
    write_margin(scene, keys_heading, &margin);

    /* A grid that covers the board shows its extent, and needs no border. */
    const SceneFrame *first = scene->frames;
    bool bordered =
        !scene->frame_count || first->rows * first->columns < scene->rows * scene->columns;
    int indent = labelled ? 3 : 0;
    for (int x = 0; labelled && x < scene->columns; x++)
        buf_printf(out, "%*c%s", x ? sheet.across : indent + 2 * bordered + sheet.cell_width,
                   board_text_column_label(scene, x), x + 1 < scene->columns ? "" : "\n");
    if (bordered) write_edge(&sheet, indent, out);
    const char *beside = buf_text(&margin);
    for (int y = 0; y < sheet.height; y++) {
        if (labelled)
            buf_printf(out, "%2s ",
                       y % sheet.down ? "" : board_text_row_label(scene, y / sheet.down));
        buf_printf(out, bordered ? "| %.*s |" : "%.*s", sheet.width, sheet.lines[y]);
        end_line(&beside, 4, out);
    }
    if (bordered) write_edge(&sheet, indent, out);
    while (*beside) end_line(&beside, indent + sheet.width + 4 * bordered + 4, out);
    buf_free(&margin);
}
