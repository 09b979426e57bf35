#include "tests/support/test.h"

#include "common/base/rng.h"
#include "common/games/list.h"
#include "proto/transcript.h"

static void assert_reads_as(const char *text, const char *expected) {
    Match match;
    Fault fault;
    if (!transcript_read(text, strlen(text), &match, &fault)) fail_msg("%s", fault.text);
    Buf written = {0};
    transcript_write(&match, &written);
    assert_string_equal(buf_text(&written), expected);
    buf_free(&written);
    match_free(&match);
}

TEST(moves_are_read_as_people_type_them) {
    const char *ways[] = {"A2 c6 D5 b8 m1", "A2c6D5b8M1",
                          "1. A2, c 6\r\n2. D 5, b8\r3. m1 # note: ok",
                          "\xef\xbb\xbf# mine\n\n GAME : Tic-Tac-Two\nMoves: A2 c6\n\tD5 b8 m1\n"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_reads_as(ways[i], "game: tictactwo\nmoves: A2 c6 D5 b8 m1\n");
    assert_reads_as("game: tictactoe\n1. 7 4 2. 85 3. 9",
                    "game: tictactoe\nmoves: 7 4 8 5 9\nresult: 1-0 line\n");
}

TEST(every_field_survives) {
    const char *text = "game: tictactoe\nplayer 1: a#1: \xe7\x8e\x8b\nplayer 2: bob\n"
                       "start: X../.O./... 1\nmove limit: 7\nmoves: 3\nresult: 0-1 timeout\n";
    assert_reads_as(text, text);
    assert_reads_as("A5\nresult: draw aborted",
                    "game: tictactwo\nmoves: A5\nresult: 0-0 aborted\n");
    assert_reads_as("A5\nresult: 0-0 abandoned",
                    "game: tictactwo\nmoves: A5\nresult: 0-0 abandoned\n");
    assert_reads_as("A5\nresult: draw", "game: tictactwo\nmoves: A5\nresult: draw agreed\n");
}

TEST(faults_name_the_line_and_the_cause) {
    const char *cases[][2] = {
        {"", "no game in it"},
        {"game: chess", "line 1: the game must be"},
        {"A2\r\nc6 D5\r\nm2", "line 3: move 4, 'm2': Too early"},
        {"A2 c", "move 2, 'c': That is not a move"},
        {"5 1", "'game: NAME' (tictactwo"},
        {"\x1b[2J", "'?[2J'"},
        {"A2\ngame: tictactoe", "line 2: 'game' must come before the moves"},
        {"moves: A2\nmoves: c6", "given twice"},
        {"colour: red", "before the colon"},
        {"player 1: \x1b", "control characters"},
        {"move limit: 0", "from 1 to 1000"},
        {"move limit: 1\nA5 a1", "already over"},
        {"game: tictactoe\nstart: XXX/OO./... 2", "line 2: the position is already won"},
        {"game: tictactoe\n74859\nresult: 0-1", "another result: 1-0 line"},
        {"A5\nresult: 1-0 line", "cannot end in"},
        {"A5\nresult: draw resigned", "cannot end in"},
        {"A5\nresult: 0-0 agreed", "must be 1-0, 0-1 or draw"},
        {"A5\nresult: ann", "must be 1-0, 0-1 or draw"},
    };
    Match match;
    Fault fault;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(transcript_read(cases[i][0], strlen(cases[i][0]), &match, &fault));
        assert_contains(fault.text, cases[i][1]);
    }
    assert_false(transcript_read("\xff\xfeg\0", 4, &match, &fault));
    assert_contains(fault.text, "UTF-8");
}

TEST(random_games_come_back_the_same) {
    Rng rng = {1};
    for (int round = 0; round < 200; round++) {
        Terms terms = terms_usual(game_list[round % GAME_COUNT]);
        Match game;
        match_init(&game, &terms);
        match_start(&game, (Now){0});
        while (!game.result.reason) {
            Move moves[GAME_MAX_MOVES];
            int count = terms.game->legal(&game.position, moves);
            match_play(&game, moves[rng_below(&rng, count)], (Now){0});
        }
        Buf text = {0};
        transcript_write(&game, &text);
        assert_reads_as(text.data, text.data);
        buf_free(&text);
        match_free(&game);
    }
}

RUN_TESTS(cmocka_unit_test(moves_are_read_as_people_type_them),
          cmocka_unit_test(every_field_survives),
          cmocka_unit_test(faults_name_the_line_and_the_cause),
          cmocka_unit_test(random_games_come_back_the_same))
