/* The small boards of `tictactwo standings`, for scenes that no listed game makes. */
#include "client/admin/scoreboard.h"
#include "tests/support/test.h"

static void assert_drawn(const Scene *scene, const char *expected) {
    Buf out = {0};
    scoreboard_add_board(&out, scene);
    assert_string_equal(out.data, expected);
    buf_free(&out);
}

TEST(only_a_grid_inside_the_board_gets_brackets) {
    Scene scene;
    scene_begin(&scene, 3, 4, NULL);
    scene.cells[5].mark = 'X';
    scene_add_frame(&scene, FRAME_GRID, 0, 0, 3, 4);
    scene_add_frame(&scene, FRAME_TRAIL, 0, 1, 2, 2);
    assert_drawn(&scene, " . . . . \n . X . . \n . . . . \n");
    scene_add_frame(&scene, FRAME_GRID, 1, 0, 2, 2);
    scene_add_frame(&scene, FRAME_GRID, 2, 2, 1, 2);
    assert_drawn(&scene, " . . . . \n[. X]. . \n[. .|. .]\n");
}

TEST(the_grid_to_play_in_gets_the_brackets_and_a_won_one_is_filled) {
    Scene scene;
    scene_begin(&scene, 2, 6, &(SceneWords){.marks = "XO"});
    for (int i = 0; i < 6; i++) scene_add_frame(&scene, FRAME_GRID, i / 3, i % 3 * 2, 1, 2);
    scene.frames[0].active = true;
    scene.frames[4].seat = 2;
    assert_drawn(&scene, "[. .]. .:. . \n\n . .:O O:. . \n");
}

TEST(counts_widen_every_cell) {
    Scene scene;
    scene_begin(&scene, 2, 3, NULL);
    scene.cells[0].count = 4;
    scene.cells[5].count = 12;
    assert_drawn(&scene, "  4  .  . \n  .  . 12 \n");
}

RUN_TESTS(cmocka_unit_test(only_a_grid_inside_the_board_gets_brackets),
          cmocka_unit_test(the_grid_to_play_in_gets_the_brackets_and_a_won_one_is_filled),
          cmocka_unit_test(counts_widen_every_cell))
