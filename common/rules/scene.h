/* A position as something to draw and to touch. Games make scenes, and the displays draw any scene
 * and know no game.
 *
 * All that can be touched has a key, and a move's text is the keys of what was touched, joined: a
 * piece and then a cell, a cell alone, or a button. Cells count from the top left, row by row. A
 * scene owns no memory, and the text that it points to is static. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SCENE_MAX_SIDE = 15,
    SCENE_MAX_CELLS = SCENE_MAX_SIDE * SCENE_MAX_SIDE,
    SCENE_MAX_HAND = 15,
    SCENE_MAX_FRAMES = 16,
    SCENE_MAX_LINES = 16,
    SCENE_KEY_SIZE = 4,
};

typedef struct {
    char mark;     /* what stands here, as one character; '.' for nothing */
    uint8_t seat;  /* whose piece that is, or 0 */
    uint8_t count; /* a number to show, or 0 */
    bool idle;     /* out of play for now */
    bool last;     /* the last move changed it */
    bool winning;  /* it is on one of the lines */
    /* "" if it cannot be named now. Where cells share a key, as a column's may, a move lands on
     * the last empty one. */
    char key[SCENE_KEY_SIZE];
    /* The key of the piece here: a name that it keeps as it moves, or else the cell's own key. ""
     * if pieces are never picked up. */
    char piece[SCENE_KEY_SIZE];
} SceneCell;

typedef enum {
    FRAME_GRID,  /* a lit window, with lines between its cells */
    FRAME_TRAIL, /* where a grid was before the last move */
} FrameKind;

typedef struct {
    FrameKind kind;
    uint8_t row, column, rows, columns;
    uint8_t seat; /* who has won this part of the board, or 0 */
    bool active;  /* of several grids, it is one to play in now */
} SceneFrame;

/* A straight run of cells that won the game. */
typedef struct {
    uint8_t first, last, step;
} SceneLine;

typedef struct {
    const char *key;
    const char *title; /* "slide the grid up" */
    int8_t dx, dy;     /* its arrow, along which it moves the first frame; or 0, 0 for none */
    /* For a button that is only ever forced, and so is not drawn. It follows "You" or the name of
     * the player: "could not move, and passed". */
    const char *notice;
} SceneButton;

typedef enum {
    PIECES_MARKS,         /* crosses and rings */
    PIECES_FALLING_DISCS, /* a new one falls down its column from above the board */
    PIECES_TURNING_DISCS, /* dark for seat 1 and light for 2; one that changes seat turns over */
} ScenePieces;

/* Any of these but `prompt` and `cell` may be NULL. */
typedef struct {
    const char *prompt;     /* what to type; follows "6. Player 2", and the disc if any */
    const char *advice;     /* what can be touched, as a sentence */
    const char *cell;       /* what a cell with a key is called: "square" */
    const char *idle;       /* where an idle cell is: "outside the grid" */
    const char *empty_hand; /* a sentence for one who touches a cell with no piece to put there */
    const char *keys;       /* the heading of a chart of the cells' keys */
    const char *buttons;    /* the heading of the buttons */
    const char *marks;      /* by seat, if all of its pieces look alike: "XO" */
} SceneWords;

typedef struct {
    int rows, columns;
    int grid; /* the protocol's `grid`, or 0 */
    ScenePieces pieces;
    const char *counted; /* what `counts` counts, in the plural; NULL if nothing is counted */
    uint8_t counts[2];   /* by seat */
    /* By seat, a slot for each piece: its mark, which is also its key, or '.' once it is played. */
    char hands[2][SCENE_MAX_HAND + 1];
    int frame_count, line_count, button_count;
    const SceneButton *buttons, *last_button;
    /* The only legal move, which clients for people make without asking; or NULL. */
    const SceneButton *forced_button;
    const SceneWords *words;
    SceneFrame frames[SCENE_MAX_FRAMES];
    SceneLine lines[SCENE_MAX_LINES];
    SceneCell cells[SCENE_MAX_CELLS];
} Scene;

/* For games. scene_begin makes an empty board with nothing else. */
void scene_begin(Scene *scene, int rows, int columns, const SceneWords *words);
SceneFrame *scene_add_frame(Scene *scene, FrameKind kind, int row, int column, int rows,
                            int columns);
/* From one end of the line to the other. */
void scene_add_line(Scene *scene, int first, int last);
/* A line of only every `spacing`th cell, such as the centres of grids that were won. */
void scene_add_spaced_line(Scene *scene, int first, int last, int spacing);

/* What to write on the rim of a board where each key is a character for the column, followed by
 * any text for the row. */
typedef struct {
    char columns[SCENE_MAX_SIDE];
    const char *rows[SCENE_MAX_SIDE]; /* these point into the scene, and may be "" */
} SceneLabels;

/* False if the keys are not like that, and belong in the cells. */
bool scene_find_labels(const Scene *scene, SceneLabels *labels);

/* Whether an edge of one of several grids runs above this row, or left of this column, inside the
 * board. */
bool scene_parts_rows(const Scene *scene, int row);
bool scene_parts_columns(const Scene *scene, int column);

/* What to touch to make a move. */
typedef struct {
    char piece[SCENE_KEY_SIZE]; /* the key of the piece to pick up first, or "" */
    int from;                   /* that piece's cell; -1 if it is in hand, or there is none */
    int cell;                   /* -1 for a button */
    const SceneButton *button;  /* NULL for a cell */
} Gesture;

/* False if no gesture spells that move in this scene. */
bool scene_find_gesture(const Scene *scene, const char *move, Gesture *gesture);
