/* `play_test_game GAME [--plain]` is `tictactwo local` for games that are not in the product. */
#include <locale.h>

#include "client/term/launch.h"
#include "tests/support/games.h"

/* Kalah with no frame, and with a button that has no arrow. */
static void bare_scene(const Position *position, Move last, Scene *scene) {
    static const SceneButton button = {"1", "sow the first pit"};
    sample_kalah.scene(position, last, scene);
    scene->frame_count = 0;
    scene->buttons = &button;
    scene->button_count = 1;
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    setlocale(LC_CTYPE, "");
    Game game = strcmp(argv[1], "gomoku") != 0 ? sample_kalah : sample_gomoku;
    if (!strcmp(argv[1], "bare")) game.scene = bare_scene;
    return launch(&(AppOptions){START_LOCAL, {&game}, .plain = argc > 2});
}
