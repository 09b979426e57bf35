/* A scene in characters: what both displays share, and the whole of it as lines of plain ASCII. */
#pragma once

#include "common/base/buf.h"
#include "common/rules/scene.h"

/* The labels of a board whose keys are a column's character and then a row's text, as "h8" is. */
typedef struct {
    char columns[SCENE_MAX_SIDE];
    const char *rows[SCENE_MAX_SIDE];
} BoardLabels;

/* False if the keys are not of that kind, so that each has to be shown by its cell. */
bool board_text_labels(const Scene *scene, BoardLabels *labels);

/* What a cell holds: its mark, its count, or both. "" if it is empty. */
typedef struct {
    char text[5];
} CellText;
CellText board_text_cell(const SceneCell *cell);

void board_text_write(const Scene *scene, Buf *out);
