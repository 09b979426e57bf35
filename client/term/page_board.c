/* The board, the hands and the slide pad. Every mark has a shape as well as a colour. */
#include "client/term/page.h"

enum { BOARD_TOP = 2, BOARD_LEFT = 2 };

typedef struct {
    Screen *screen;
    Canvas *canvas;
    const View *view;
    const Game *game;
    Picture picture;
    int cell_height, cell_width; /* with one line of border */
} Board;

/* Corners and joints by row and column, then the horizontal and the vertical stroke. */
typedef const char *const Strokes[11];
static Strokes light = {"┌", "┬", "┐", "├", "┼", "┤", "└", "┴", "┘", "─", "│"};
static Strokes heavy = {"┏", "┳", "┓", "┣", "╋", "┫", "┗", "┻", "┛", "━", "┃"};
static Strokes dotted = {".", ".", ".", ":", ":", ":", ":", ":", ":", ".", ":"};
static Strokes dashed = {"+", "+", "+", "+", "+", "+", "+", "+", "+", "-", "|"};

/* `count` by `count` boxes, each of `span` by `span` cells, from the cell `first`. */
static void draw_boxes(const Board *board, int first, int count, int span,
                       const char *const *strokes, Style style) {
    int height = span * board->cell_height, width = span * board->cell_width;
    int top = BOARD_TOP + first / board->game->side * board->cell_height;
    int left = BOARD_LEFT + first % board->game->side * board->cell_width;
    for (int i = 0; i <= count; i++) {
        canvas_fill(board->canvas, (Area){top + i * height, left, 1, count * width}, style,
                    strokes[9]);
        canvas_fill(board->canvas, (Area){top, left + i * width, count * height, 1}, style,
                    strokes[10]);
    }
    for (int row = 0; row <= count; row++)
        for (int column = 0; column <= count; column++) {
            int joint = 3 * ((row > 0) + (row == count)) + (column > 0) + (column == count);
            canvas_text(board->canvas, top + row * height, left + column * width, style,
                        strokes[joint]);
        }
}

static bool is_legal(const View *view, const char *text) {
    Move move;
    return view_question(view) == QUESTION_MOVE &&
           !view->record.game->read_move(&view->position, text, &move);
}

/* Whether the chosen piece, or with none chosen any piece, can go to the square. */
static bool is_target(const Board *board, char digit) {
    char chosen[] = {page_chosen_piece(board->screen), '\0'};
    if (!board->game->has_grid) return is_legal(board->view, (char[]){digit, '\0'});
    for (const char *piece = *chosen ? chosen : "ABCDabcd"; *piece; piece++)
        if (*piece != 'm' && *piece != 'M' && is_legal(board->view, (char[]){*piece, digit, '\0'}))
            return true;
    return false;
}

/* Whether a move puts a piece on the square. */
static bool goes_to(const char *move, char digit) {
    return digit && *move && *move != 'm' && move[strlen(move) - 1] == digit;
}

static char digit_of(const Board *board, int cell) {
    for (int square = 0; square < 9; square++)
        if (board->picture.squares[square] == cell) return (char)('1' + square);
    return '\0';
}

static void draw_marked(Canvas *canvas, int y, int x, Style style, const char *marks,
                        const char *text) {
    canvas_text(canvas, y, x, style, words_format("%c%s%c", marks[0], text, marks[1]).text);
}

static const char *marks_of_piece(const Board *board, char piece) {
    if (!board->game->has_grid) return "  ";
    if (piece == page_chosen_piece(board->screen)) return "()";
    return piece == *board->view->hint ? "><" : "  ";
}

static void draw_cell(const Board *board, int cell) {
    const View *view = board->view;
    int side = board->game->side;
    char piece = board->picture.rows[cell / side][cell % side], digit = digit_of(board, cell);
    Area area = {BOARD_TOP + cell / side * board->cell_height + 1,
                 BOARD_LEFT + cell % side * board->cell_width + 1, board->cell_height - 1,
                 board->cell_width - 1};
    char text[] = {piece == '.' ? digit : piece, '\0'};
    const char *marks = "  ", *shown = *text ? text : canvas_glyph(board->canvas, "·", ".");
    Style style = STYLE_DIM, ground = 0;
    if (piece != '.') {
        style = page_seat_style(view->position.cells[0] >> cell & 1 ? 1 : 2);
        style |= digit ? STYLE_BOLD : STYLE_DIM;
        marks = marks_of_piece(board, piece);
        if (goes_to(view->last, digit) && *marks == ' ') marks = "[]";
        if (board->picture.line >> cell & 1) marks = "**", ground = style | STYLE_REVERSE;
    } else if (digit && is_target(board, digit)) {
        style = STYLE_GOOD;
        if (page_chosen_piece(board->screen)) style |= STYLE_BOLD | STYLE_UNDERLINE;
        if (goes_to(view->hint, digit)) marks = "><", style = STYLE_ACCENT | STYLE_BOLD;
    }
    if (view->stage == STAGE_PLAYING && view_is_seated(view) && (digit || piece != '.')) {
        SpotId id = {digit ? SPOT_SQUARE : SPOT_PIECE, digit ? digit : piece};
        if (canvas_spot(board->canvas, area, id, digit))
            ground = (style & ~STYLE_DIM) | STYLE_REVERSE;
    }
    if (ground) canvas_fill(board->canvas, area, (style = ground) & ~STYLE_UNDERLINE, " ");
    draw_marked(board->canvas, area.y + area.height / 2, area.x + area.width / 2 - 1, style, marks,
                shown);
}

static void draw_hands(const Board *board, int y) {
    const View *view = board->view;
    int x = canvas_text(board->canvas, y, BOARD_LEFT, STYLE_DIM, "Hands");
    for (int seat = 1; seat <= 2; seat++)
        for (const char *piece = board->picture.hands[seat - 1]; *piece; piece++) {
            Area area = {y, x + 1 + 13 * (seat - 1) + 3 * ((*piece - 1) % 4), 1, 3};
            Style style = page_seat_style(seat) | STYLE_BOLD;
            if (view->stage == STAGE_PLAYING && view_own_seat(view) == seat)
                style |= canvas_spot(board->canvas, area, (SpotId){SPOT_PIECE, *piece}, true);
            draw_marked(board->canvas, y, area.x, style, marks_of_piece(board, *piece),
                        (char[]){*piece, '\0'});
        }
}

void page_draw_board(Screen *screen) {
    const Game *game = screen->view->record.game;
    Board board = {screen,
                   &screen->canvas,
                   screen->view,
                   game,
                   .cell_height = game->has_grid ? 2 : 4,
                   .cell_width = game->has_grid ? 6 : 10};
    game->picture(&screen->view->position, &board.picture);
    bool unicode = screen->canvas.unicode;
    if (game->has_grid) draw_boxes(&board, 0, 1, game->side, unicode ? light : dotted, STYLE_DIM);
    draw_boxes(&board, game->has_grid ? board.picture.squares[0] : 0, 3, 1,
               unicode ? heavy : dashed, STYLE_PLAIN);
    for (int cell = 0; cell < game->side * game->side; cell++) draw_cell(&board, cell);
    if (game->has_grid) draw_hands(&board, BOARD_TOP + game->side * board.cell_height + 1);
}

void page_draw_slides(Screen *screen, int y, int x) {
    static const char *const arrows[2][9] = {{"\\", "^", "/", "<", "", ">", "/", "v", "\\"},
                                             {"↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"}};
    Canvas *canvas = &screen->canvas;
    const View *view = screen->view;
    canvas_text(canvas, y, x, STYLE_DIM, "Slide the grid");
    for (int i = 0; i < 9; i++) {
        char move[] = {'m', (char)('1' + i), '\0'};
        Area area = {y + 1 + i / 3 * 2, x - 1 + i % 3 * 6, 1, 5};
        if (i == 4) {
            canvas_text(canvas, area.y, area.x + 2, STYLE_DIM, "m");
            continue;
        }
        Style style = is_legal(view, move) ? STYLE_GOOD | STYLE_BOLD : STYLE_DIM;
        const char *marks = !strcmp(move, view->hint)   ? "><"
                            : !strcmp(move, view->last) ? "[]"
                                                        : "  ";
        if (*marks != ' ') style = (*marks == '>' ? STYLE_ACCENT : STYLE_PLAIN) | STYLE_BOLD;
        if (view->stage == STAGE_PLAYING && view_is_seated(view))
            style |= canvas_spot(canvas, area, (SpotId){SPOT_SLIDE, move[1]}, true);
        draw_marked(canvas, area.y, area.x, style, marks,
                    words_format("%c %s", move[1], arrows[canvas->unicode][i]).text);
    }
}
