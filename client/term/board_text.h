/* A scene in characters: what both displays share, and the whole of it as lines of plain ASCII. */
#pragma once

#include "client/model/words.h"

/* Where people are shown the cells' keys. */
typedef enum {
    KEYS_IN_CELLS, /* in the empty ones */
    KEYS_APART,    /* since they would be mistaken for counts */
    KEYS_ON_EDGES, /* since each is a column's character and then a row's text, as "h8" is */
} KeyPlace;

/* Sets `labels` for KEYS_ON_EDGES. */
KeyPlace board_text_key_place(const Scene *scene, SceneLabels *labels);

/* A cell's count or its mark; for an empty one, its key if `shows_key`, and otherwise `blank`. */
Words board_text_cell(const SceneCell *cell, bool shows_key, const char *blank);

void board_text_write(const Scene *scene, Buf *out);
