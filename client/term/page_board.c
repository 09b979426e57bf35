#include "client/term/page_board.h"

#include "client/term/board_text.h"

/* The board keeps within this width, and within this height unless it has more rows. */
enum { BOARD_TOP = 2, BOARD_LEFT = 2, BOARD_WIDTH = 30, BOARD_HEIGHT = 12, BUTTON_WIDTH = 20 };

typedef struct {
    Canvas *canvas;
    const View *view;
    const Scene *scene;
    const char *chosen;
    KeyPlace keys;
    bool is_target[SCENE_MAX_CELLS]; /* of the chosen piece, or with none chosen of any */
    Gesture hint;
    int cell_height, cell_width; /* with one line of border, unless the height is 1 */
} Board;

/* Corners and joints by row and column, then the horizontal and the vertical stroke. */
typedef const char *const Strokes[11];
static Strokes light = {"┌", "┬", "┐", "├", "┼", "┤", "└", "┴", "┘", "─", "│"};
static Strokes heavy = {"┏", "┳", "┓", "┣", "╋", "┫", "┗", "┻", "┛", "━", "┃"};
static Strokes dotted = {".", ".", ".", ":", ":", ":", ":", ":", ":", ".", ":"};
static Strokes dashed = {"+", "+", "+", "+", "+", "+", "+", "+", "+", "-", "|"};

const char *page_board_chosen(const Screen *screen) {
    const Scene *scene = &screen->view->scene;
    const char *line = screen->line;
    for (int i = 0; i < scene->rows * scene->columns; i++)
        if (!strcmp(scene->cells[i].piece, line)) return line;
    bool is_mark = *line && *line != '.' && !line[1];
    return is_mark && (strchr(scene->hands[0], *line) || strchr(scene->hands[1], *line)) ? line
                                                                                         : "";
}

static void find_targets(Board *board) {
    const Game *game = board->view->match.terms.game;
    Move moves[GAME_MAX_MOVES];
    bool asked = view_question(board->view) == QUESTION_MOVE;
    for (int i = asked ? game->legal(&board->view->position, moves) : 0; i--;) {
        char text[MOVE_TEXT_SIZE];
        Gesture gesture;
        game->write_move(moves[i], text);
        if (scene_find_gesture(board->scene, text, &gesture) && !gesture.button &&
            (!*board->chosen || !strcmp(gesture.piece, board->chosen)))
            board->is_target[gesture.cell] = true;
    }
    if (!scene_find_gesture(board->scene, board->view->hint, &board->hint))
        board->hint = (Gesture){.cell = -1};
}

/* `rows` by `columns` boxes, the first of which is `box`. */
static void draw_boxes(Canvas *canvas, Area box, int rows, int columns, const char *const *strokes,
                       Style style) {
    for (int row = 0; row <= rows; row++)
        canvas_fill(canvas, (Area){box.y + row * box.height, box.x, 1, columns * box.width}, style,
                    strokes[9]);
    for (int column = 0; column <= columns; column++) {
        int x = box.x + column * box.width;
        canvas_fill(canvas, (Area){box.y, x, rows * box.height, 1}, style, strokes[10]);
        for (int row = 0; row <= rows; row++)
            canvas_text(
                canvas, box.y + row * box.height, x, style,
                strokes[3 * ((row > 0) + (row == rows)) + (column > 0) + (column == columns)]);
    }
}

static Area box_at(const Board *board, int row, int column) {
    return (Area){BOARD_TOP + row * board->cell_height, BOARD_LEFT + column * board->cell_width,
                  board->cell_height, board->cell_width};
}

/* Text centred on x, between two marks or none. */
static void draw_marked(Canvas *canvas, int y, int x, Style style, const char *marks,
                        const char *text) {
    Words marked = words_format("%.1s%s%s", marks, text, marks + (*marks != '\0'));
    canvas_text(canvas, y, x - canvas_width(canvas, marked.text) / 2, style, marked.text);
}

static const char *marks_of_piece(const Board *board, const char *piece, const char *otherwise) {
    if (*piece && !strcmp(piece, board->chosen)) return "()";
    return *piece && !strcmp(piece, board->hint.piece) ? "><" : otherwise;
}

static void draw_cell(const Board *board, int index) {
    Canvas *canvas = board->canvas;
    const SceneCell *cell = &board->scene->cells[index];
    Area box = box_at(board, index / board->scene->columns, index % board->scene->columns);
    Area area = {box.y + 1, box.x + 1, box.height > 1 ? box.height - 1 : 1, box.width - 1};
    int y = area.y + area.height / 2, x = area.x + area.width / 2;
    Style style = cell->count ? STYLE_PLAIN : STYLE_DIM, ground = 0;
    bool is_wide = area.width > 2; /* or else its marks stand in the gaps beside it */
    const char *marks = marks_of_piece(board, cell->piece, cell->last ? "[]" : is_wide ? "  " : "");
    if (cell->seat) style = page_seat_style(cell->seat) | (cell->idle ? STYLE_DIM : STYLE_BOLD);
    if (board->is_target[index])
        style = STYLE_GOOD | (*board->chosen ? STYLE_BOLD | STYLE_UNDERLINE : 0);
    if (index == board->hint.cell) marks = "><", style = STYLE_ACCENT | STYLE_BOLD;
    if (cell->winning) marks = is_wide ? "**" : "", ground = style | STYLE_REVERSE;
    if (view_is_playing(board->view) && (*cell->key || *cell->piece) &&
        canvas_spot(canvas, area, (SpotId){SPOT_CELL, index}, *cell->key))
        ground = (style & ~STYLE_DIM) | STYLE_REVERSE;
    if (ground) canvas_fill(canvas, area, (style = ground) & ~STYLE_UNDERLINE, " ");
    if (board->keys == KEYS_APART && box.height > 1)
        draw_marked(canvas, y - 1, x, STYLE_DIM, "", cell->key);
    draw_marked(
        canvas, y, x, style, marks,
        board_text_cell(cell, board->keys == KEYS_IN_CELLS, canvas_glyph(canvas, "·", ".")).text);
}

static void draw_labels(const Board *board) {
    const Scene *scene = board->scene;
    for (int column = 0; column < scene->columns; column++)
        canvas_text(board->canvas, BOARD_TOP - 1,
                    box_at(board, 0, column).x + (board->cell_width + 1) / 2, STYLE_DIM,
                    (char[]){board_text_column_label(scene, column), '\0'});
    for (int row = 0; row < scene->rows; row++)
        canvas_text(board->canvas, box_at(board, row, 0).y + (board->cell_height + 1) / 2, 0,
                    STYLE_DIM, words_format("%2s", board_text_row_label(scene, row)).text);
}

/* Returns the line below the board. */
static int draw_board(Board *board) {
    const Scene *scene = board->scene;
    bool unicode = board->canvas->unicode;
    int width = BOARD_WIDTH / scene->columns;
    int height = (BOARD_HEIGHT - (*scene->hands[0] != '\0')) / scene->rows;
    board->cell_width = width < 10 ? width : 10;
    board->cell_height = height < 2 || width < 4 ? 1 : height < 4 || width < 10 ? 2 : 4;
    if (board->keys == KEYS_APART && height > 2 && board->cell_height == 2) board->cell_height = 3;
    Area border = {BOARD_TOP, BOARD_LEFT,
                   scene->rows * board->cell_height + (board->cell_height == 1),
                   scene->columns * board->cell_width};
    draw_boxes(board->canvas, border, 1, 1, unicode ? light : dotted, STYLE_DIM);
    for (int i = 0; i < scene->frame_count && board->cell_height > 1; i++) {
        SceneFrame frame = scene->frames[i];
        if (frame.kind == FRAME_GRID)
            draw_boxes(board->canvas, box_at(board, frame.row, frame.column), frame.rows,
                       frame.columns, unicode ? heavy : dashed, STYLE_PLAIN);
    }
    if (board->keys == KEYS_ON_EDGES) draw_labels(board);
    for (int i = 0; i < scene->rows * scene->columns; i++) draw_cell(board, i);
    return border.y + border.height + 1;
}

/* Small hands share a line. Larger ones have a line each, from `free_y`, below the panel. */
static int draw_hands(const Board *board, int y, int free_y) {
    const View *view = board->view;
    bool share = strlen(board->scene->hands[0]) <= 4;
    if (!share && y < free_y) y = free_y;
    int left = canvas_text(board->canvas, y, BOARD_LEFT, STYLE_DIM, "Hands") + 1;
    for (int i = 0; i < 2; i++)
        for (int slot = 0; board->scene->hands[i][slot]; slot++) {
            char piece[] = {board->scene->hands[i][slot], '\0'};
            Area area = {share ? y : y + i, left + (share ? 13 * i : 0) + 3 * slot, 1, 3};
            Style style = page_seat_style(i + 1) | STYLE_BOLD;
            if (*piece == '.') continue;
            if (view_is_playing(view) && view_own_seat(view) == i + 1)
                style |= canvas_spot(board->canvas, area, (SpotId){SPOT_HAND, *piece}, true);
            draw_marked(board->canvas, area.y, area.x + 1, style,
                        marks_of_piece(board, piece, "  "), piece);
        }
    return y + (share ? 1 : 2);
}

static void draw_button(const Board *board, int index, Area area, const char *label) {
    const View *view = board->view;
    const SceneButton *button = &board->scene->buttons[index];
    Move move;
    Fault why;
    bool is_legal = view_question(view) == QUESTION_MOVE &&
                    !view->match.terms.game->read_move(&view->position, button->key, &move, &why);
    Style style = is_legal ? STYLE_GOOD | STYLE_BOLD : STYLE_DIM;
    const char *marks = "  ";
    if (button == board->scene->last_button) marks = "[]", style = STYLE_BOLD;
    if (button == board->hint.button) marks = "><", style = STYLE_ACCENT | STYLE_BOLD;
    if (view_is_playing(view))
        style |= canvas_spot(board->canvas, area, (SpotId){SPOT_BUTTON, index}, true);
    canvas_fit(board->canvas, area.y, area.x, area.width, style,
               words_format("%c%s%c", marks[0], label, marks[1]).text);
}

/* Those with arrows make a pad, in whose middle is the start that their keys share. The others are
 * listed below it. Returns the line after them. */
static int draw_buttons(const Board *board, int top, int x) {
    static const char *const arrows[2][9] = {{"\\", "^", "/", "<", "", ">", "/", "v", "\\"},
                                             {"↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"}};
    Canvas *canvas = board->canvas;
    const Scene *scene = board->scene;
    int y = top + 1;
    if (scene->words->buttons) canvas_text(canvas, top, x, STYLE_DIM, scene->words->buttons);
    for (int i = 0; i < scene->button_count; i++) {
        const SceneButton *button = &scene->buttons[i];
        int shared = (int)strlen(button->key) - 1, way = 3 * button->dy + button->dx + 4;
        if (!button->dx && !button->dy) continue;
        draw_marked(canvas, top + 3, x + 7, STYLE_DIM, "",
                    words_format("%.*s", shared, button->key).text);
        draw_button(board, i, (Area){top + 3 + 2 * button->dy, x + 5 + 6 * button->dx, 1, 5},
                    words_format("%s %s", button->key + shared, arrows[canvas->unicode][way]).text);
        y = top + 6;
    }
    for (int i = 0; i < scene->button_count; i++)
        if (!scene->buttons[i].dx && !scene->buttons[i].dy)
            draw_button(board, i, (Area){y++, x - 1, 1, BUTTON_WIDTH + 2}, scene->buttons[i].title);
    return y;
}

int page_board_draw(Screen *screen, int y, int x) {
    const View *view = screen->view;
    Board board = {&screen->canvas, view, &view->scene, page_board_chosen(screen),
                   board_text_key_place(&view->scene)};
    find_targets(&board);
    int below_board = draw_board(&board);
    if (*view->scene.hands[0]) below_board = draw_hands(&board, below_board, y + 6);
    int below_buttons = draw_buttons(&board, y, x);
    return below_board > below_buttons ? below_board : below_buttons;
}
