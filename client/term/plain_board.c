#include "client/term/plain_board.h"

enum { LINES = 2 * GAME_MAX_SIDE - 1, WIDTH = 4 * GAME_MAX_SIDE + 1 };

static void write_margin(const Picture *picture, int line, Buf *out) {
    static const char *const fixed[LINES] = {
        "In hand", [4] = "Grid squares", "  1 2 3", "  4 5 6", "  7 8 9",
    };
    if (fixed[line]) buf_printf(out, "    %s", fixed[line]);
    if (line != 1 && line != 2) return;
    const char *hand = picture->hands[line - 1];
    buf_printf(out, "      Player %d:%s", line, *hand ? "" : " none");
    for (; *hand; hand++) buf_printf(out, " %c", *hand);
}

static void write_with_grid(const Picture *picture, Buf *out) {
    static const char edge[] = " -------------------\n";
    int top = picture->squares[0] / GAME_MAX_SIDE * 2;
    int left = picture->squares[0] % GAME_MAX_SIDE * 4 + 2;
    buf_add_text(out, edge);
    for (int line = 0; line < LINES; line++) {
        char text[WIDTH + 1] = "|                   |";
        bool in_grid = line >= top && line <= top + 4;
        if (line % 2 == 0) {
            for (int column = 0; column < GAME_MAX_SIDE; column++)
                text[2 + 4 * column] = picture->rows[line / 2][column];
            if (in_grid) text[left + 2] = text[left + 6] = '|';
        } else if (in_grid) {
            memset(text + left, '-', 9);
        }
        buf_add_text(out, text);
        write_margin(picture, line, out);
        buf_add_char(out, '\n');
    }
    buf_add_text(out, edge);
}

static void write_with_digits(Picture *picture, Buf *out) {
    for (int square = 0; square < 9; square++) {
        char *mark = &picture->rows[picture->squares[square] / 3][picture->squares[square] % 3];
        if (*mark == '.') *mark = (char)('1' + square);
    }
    for (int row = 0; row < 3; row++) {
        const char *marks = picture->rows[row];
        buf_printf(out, "%s%c | %c | %c\n", row ? "---------\n" : "", marks[0], marks[1], marks[2]);
    }
}

void plain_board_write(const Game *game, const Position *position, Buf *out) {
    Picture picture;
    game->picture(position, &picture);
    if (game->has_grid)
        write_with_grid(&picture, out);
    else
        write_with_digits(&picture, out);
}
