#include "common/ai/shape.h"

#include "common/ai/symmetry.h"
#include "common/base/rng.h"

static bool is_in_active_frame(const Scene *scene, int row, int column) {
    for (const SceneFrame *each = scene->frames; each < scene->frames + scene->frame_count; each++)
        if (each->active && row >= each->row && row < each->row + each->rows &&
            column >= each->column && column < each->column + each->columns)
            return true;
    return false;
}

uint64_t shape_of(const Game *game, const Position *position) {
    Scene scene;
    game->scene(position, 0, &scene);
    uint64_t images[SYMMETRIES] = {0}, least = UINT64_MAX;
    int count = scene.rows == scene.columns ? SYMMETRIES : SYMMETRIES / 2;
    for (int index = 0; index < scene.rows * scene.columns; index++) {
        const SceneCell *cell = &scene.cells[index];
        bool active = is_in_active_frame(&scene, index / scene.columns, index % scene.columns);
        uint64_t look = cell->count << 4 | cell->seat << 2 | cell->idle << 1 | active;
        for (int i = 0; i < count && look; i++)
            images[i] += rng_mix(look << 8 | symmetry_cell(i, scene.rows, scene.columns, index));
    }
    for (int i = 0; i < count; i++)
        if (images[i] < least) least = images[i];
    return least;
}
