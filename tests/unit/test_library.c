/* The C library, through its one header. */
#include "common/library/tictactwo.h"
#include "tests/support/test.h"

static TttPosition read_position(const char *game, const char *text) {
    TttPosition position;
    assert_true(ttt_read_position(&position, game, text, NULL));
    return position;
}

TEST(every_game_is_played_to_its_end_through_text) {
    int index = 0;
    for (const char *game; (game = ttt_game_name(index)); index++) {
        TttPosition position = read_position(game, NULL);
        TttMove moves[TTT_MAX_MOVES], move;
        for (int count, ply = 0; (count = ttt_legal(&position, moves)); ply++) {
            assert_true(ply < 1000 && ttt_winner(&position) == TTT_OPEN);
            char text[TTT_POSITION_SIZE];
            ttt_write_move(&position, moves[(ttt_hash(&position) + ply * ply) % count], text);
            assert_true(ttt_read_move(&position, text, &move, NULL));
            TttPosition after = ttt_play(&position, move);
            assert_false(ttt_equal(&after, &position));
            assert_in_range(ttt_seat(&after), 1, 2);
            position = read_position(ttt_game(&after), ttt_write_position(&after, text));
            assert_true(ttt_equal(&after, &position) && ttt_hash(&after) == ttt_hash(&position));
        }
        assert_in_range(ttt_winner(&position), 0, 2);
    }
    assert_true(index >= 6);
    assert_null(ttt_game_name(-1));
}

TEST(errors_have_the_protocols_codes_and_change_nothing) {
    TttPosition position = read_position("tictactoe", "X../.../... 2"), kept = position;
    TttError error;
    TttMove move;
    assert_false(ttt_read_position(&position, "chess", NULL, &error));
    assert_string_equal(error.code, "unknown_game");
    assert_false(ttt_read_position(&position, "reversi", "", &error));
    assert_string_equal(error.code, "bad_position");
    assert_false(ttt_read_move(&position, "7", &move, &error));
    assert_string_equal(error.code, "occupied");
    assert_contains(error.message, "7");
    assert_false(ttt_read_move(&position, "", &move, NULL));
    assert_true(ttt_equal(&position, &kept));
}

RUN_TESTS(cmocka_unit_test(every_game_is_played_to_its_end_through_text),
          cmocka_unit_test(errors_have_the_protocols_codes_and_change_nothing))
