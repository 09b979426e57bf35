#include "common/rules/scene.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/check.h"

/* Touches only what is in use, since the server makes a scene for every move. */
void scene_begin(Scene *scene, int rows, int columns, const SceneWords *words) {
    CHECK(rows <= SCENE_MAX_SIDE && columns <= SCENE_MAX_SIDE);
    memset(scene, 0, offsetof(Scene, frames));
    scene->rows = rows;
    scene->columns = columns;
    scene->words = words;
    memset(scene->cells, 0, rows * columns * sizeof(SceneCell));
    for (int cell = 0; cell < rows * columns; cell++) scene->cells[cell].mark = '.';
}

SceneFrame *scene_add_frame(Scene *scene, FrameKind kind, int row, int column, int rows,
                            int columns) {
    CHECK(scene->frame_count < SCENE_MAX_FRAMES);
    scene->frames[scene->frame_count] = (SceneFrame){kind, row, column, rows, columns};
    return &scene->frames[scene->frame_count++];
}

void scene_add_line(Scene *scene, int first, int last) {
    scene_add_spaced_line(scene, first, last, 1);
}

void scene_add_spaced_line(Scene *scene, int first, int last, int spacing) {
    if (first > last) SWAP(first, last);
    int down = last / scene->columns - first / scene->columns;
    int across = abs(last % scene->columns - first % scene->columns);
    CHECK(first < last && (!down || !across || down == across));
    int step = (last - first) / (down ? down : across) * spacing;
    for (int cell = first; cell <= last; cell += step) scene->cells[cell].winning = true;
    /* Only a position that was typed can have more. */
    if (scene->line_count < SCENE_MAX_LINES)
        scene->lines[scene->line_count++] = (SceneLine){first, last, step};
}

bool scene_find_labels(const Scene *scene, SceneLabels *labels) {
    *labels = (SceneLabels){0};
    for (int cell = 0; cell < scene->rows * scene->columns; cell++) {
        const char *key = scene->cells[cell].key, **row = &labels->rows[cell / scene->columns];
        char *column = &labels->columns[cell % scene->columns];
        if (!*key) continue;
        if ((*column && *column != *key) || (*row && strcmp(*row, key + 1) != 0)) return false;
        *column = *key;
        *row = key + 1;
    }
    for (int row = 0; row < scene->rows; row++)
        if (!labels->rows[row]) return false;
    return !memchr(labels->columns, '\0', scene->columns);
}

static bool parts(const Scene *scene, bool by_rows, int at) {
    int grids = 0;
    bool found = false;
    for (const SceneFrame *frame = scene->frames; frame < scene->frames + scene->frame_count;
         frame++) {
        if (frame->kind != FRAME_GRID) continue;
        int first = by_rows ? frame->row : frame->column;
        found |= at == first || at == first + (by_rows ? frame->rows : frame->columns);
        grids++;
    }
    return found && grids > 1 && at > 0 && at < (by_rows ? scene->rows : scene->columns);
}

bool scene_parts_rows(const Scene *scene, int row) { return parts(scene, true, row); }
bool scene_parts_columns(const Scene *scene, int column) { return parts(scene, false, column); }

static int find_cell(const Scene *scene, const char *key) {
    int found = -1;
    for (int cell = 0; *key && cell < scene->rows * scene->columns; cell++)
        if (!strcmp(scene->cells[cell].key, key) && (found < 0 || !scene->cells[cell].seat))
            found = cell;
    return found;
}

/* Whether the move is that piece's key and then a cell's. */
static bool spells(const Scene *scene, const char *move, const char *piece, Gesture *gesture) {
    size_t length = strlen(piece);
    if (strncmp(move, piece, length) != 0) return false;
    memcpy(gesture->piece, piece, length + 1);
    return (gesture->cell = find_cell(scene, move + length)) >= 0;
}

bool scene_find_gesture(const Scene *scene, const char *move, Gesture *gesture) {
    *gesture = (Gesture){.from = -1, .cell = -1};
    for (int i = 0; i < scene->button_count; i++)
        if (!strcmp(scene->buttons[i].key, move)) return (gesture->button = &scene->buttons[i]);
    if (spells(scene, move, "", gesture)) return true;
    for (int i = 0; i < 2; i++)
        for (const char *slot = scene->hands[i]; *slot; slot++)
            if (*slot != '.' && spells(scene, move, (char[]){*slot, '\0'}, gesture)) return true;
    for (gesture->from = 0; gesture->from < scene->rows * scene->columns; gesture->from++) {
        const char *piece = scene->cells[gesture->from].piece;
        if (*piece && spells(scene, move, piece, gesture)) return true;
    }
    return false;
}
