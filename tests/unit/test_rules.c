/* What is particular to each game. test_laws.c has what they share. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/games/tictactoe.h"
#include "tests/support/solved.h"

static const Game *const two = &game_tictactwo, *const toe = &game_tictactoe,
                         *const original = &game_tictactwo_original,
                         *const connect4 = &game_connect4, *const ultimate = &game_ultimate,
                         *const reversi = &game_reversi;

#define EMPTY_4 "......./......./......./"
#define EMPTY_9 "........./........./........."
#define EMPTY_8 "......../......../......../......../......../......../........"

static const char *try_move(const Game *game, Position *position, const char *text) {
    Move move;
    Fault why;
    const char *refusal = game->read_move(position, text, &move, &why);
    if (!refusal) game->play(position, move);
    return refusal ? refusal : "";
}

static void assert_position(const Game *game, const Position *position, const char *expected) {
    char text[POSITION_TEXT_SIZE];
    game->write_position(position, text);
    assert_string_equal(text, expected);
}

static void assert_lines(const Game *game, const Position *position, int count,
                         const SceneLine *lines) {
    Scene scene;
    game->scene(position, 0, &scene);
    assert_int_equal(scene.line_count, count);
    assert_memory_equal(scene.lines, lines, count * sizeof *lines);
}

/* Plays moves with blanks between them from the start. */
static Position after_moves(const Game *game, const char *moves) {
    Position position = game_start(game);
    char move[MOVE_TEXT_SIZE];
    for (int used; sscanf(moves, "%7s%n", move, &used) == 1; moves += used)
        assert_string_equal(try_move(game, &position, move), "");
    return position;
}

TEST(sample_game) {
    static const char *const typed[][2] = {{"A2", ""},
                                           {"c 6", ""},
                                           {"D 5", ""},
                                           {"m 2", "too_early"},
                                           {"c 8", "too_early"},
                                           {"B7", "not_your_piece"},
                                           {"b5", "occupied"},
                                           {"b8", ""},
                                           {"m 1", ""},
                                           {"m 9", "slide_back"},
                                           {"b3", "outside_grid"},
                                           {"m4", "off_board"},
                                           {"m5", "bad_move"},
                                           {"", "bad_move"},
                                           {"a0", "bad_move"},
                                           {"e1", "bad_move"},
                                           {"a11", "bad_move"}};
    Position position = game_start(two);
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        assert_string_equal(try_move(two, &position, typed[i][0]), typed[i][1]);
    assert_position(two, &position, "...../..A../..Dc./..b../..... 1 2 9");
    assert_string_equal(try_move(two, &position, " M8\t"), "");
    assert_position(two, &position, "...../..A../..Dc./..b../..... 4 1 2");
    assert_string_equal(try_move(two, &position, "A3"), "occupied");
}

TEST(a_slide_that_shows_lines) {
    Position both = position_from(two, "ABC../abc../...../...../..... 2 2 -");
    try_move(two, &both, "m4");
    assert_int_equal(both.result.winner, 2);
    assert_lines(two, &both, 1, (SceneLine[]){{5, 7, 1}});

    Position theirs = position_from(two, "ABC../ab.../...../...../..... 2 2 -");
    try_move(two, &theirs, "m4");
    assert_int_equal(theirs.result.winner, 1);
    assert_lines(two, &theirs, 1, (SceneLine[]){{0, 2, 1}});
}

TEST(a_move_that_completes_two_lines_shows_just_those) {
    Position position = game_start(toe);
    for (const char *digit = "748561329"; *digit; digit++)
        assert_string_equal(try_move(toe, &position, (char[]){*digit, '\0'}), "");
    assert_lines(toe, &position, 2, (SceneLine[]){{0, 2, 1}, {2, 8, 3}});
}

TEST(the_original_rules_differ_in_three_ways) {
    Position position = after_moves(original, "A2 c6 D5 b8 m1");
    assert_position(original, &position, "...../..A../..Dc./..b../..... 1 2 -");
    assert_string_equal(try_move(original, &(Position[]){position}[0], "m9"), "");
    assert_string_equal(try_move(original, &position, "b3"), "");
    assert_position(original, &position, "..b../..A../..Dc./...../..... 1 1 -");

    Position both = position_from(original, "ABC../abc../...../...../..... 2 2 -");
    try_move(original, &both, "m4");
    assert_true(result_is_draw(both.result));
    assert_string_equal(reason_code(original, both.result.reason), "both_lines");
    assert_lines(original, &both, 2, (SceneLine[]){{0, 2, 1}, {5, 7, 1}});
}

TEST(connect4_shows_where_a_disc_lands_and_a_long_line_once) {
    Position position = after_moves(connect4, "4 4 5");
    assert_position(connect4, &position, EMPTY_4 "......./...O.../...XX.. 2");
    Scene scene;
    Gesture gesture = {0};
    connect4->scene(&position, 4, &scene);
    assert_true(scene.cells[31].last && scene_find_gesture(&scene, "4", &gesture));
    assert_int_equal(gesture.cell, 24);
    position = after_moves(connect4, "1 1 2 2 4 4 5 5 3");
    assert_lines(connect4, &position, 1, (SceneLine[]){{35, 39, 1}});
    /* The top of one column and the bottom of the next are no line. */
    assert_false(after_moves(connect4, "2 1 2 1 1 1 1 7 1").result.reason);
}

TEST(ultimate_shows_the_boards_to_play_in_and_those_won) {
    Position position = after_moves(ultimate, "e5 D4");
    assert_position(ultimate, &position, EMPTY_9 "/...O...../....X..../........./" EMPTY_9 " 1 1");
    Scene scene;
    ultimate->scene(&position, 0, &scene);
    for (int i = 0; i < 9; i++) assert_int_equal(scene.frames[i].active, i == 0);

    position = after_moves(ultimate, "d4 b2 f4 h2 e4 e2");
    ultimate->scene(&position, 0, &scene);
    for (int i = 0; i < 9; i++) {
        assert_int_equal(scene.frames[i].active, i != 4);
        assert_int_equal(scene.frames[i].seat, i == 4);
    }
    assert_true(scene.cells[40].idle && !scene.cells[0].idle);

    position = position_from(ultimate, "XXXXXXXX./"
                                       "OO.OO.OO./O..O...../" EMPTY_9 "/" EMPTY_9 " 1 3");
    try_move(ultimate, &position, "i1");
    assert_lines(ultimate, &position, 1, (SceneLine[]){{10, 16, 3}});
}

TEST(reversi_forces_a_pass_and_counts_the_discs) {
    Position position = position_from(reversi, "OX....../" EMPTY_8 " 1");
    Scene scene;
    reversi->scene(&position, 0, &scene);
    assert_string_equal(scene.forced_button->key, "pass");
    Move pass;
    assert_null(reversi->read_move(&position, " PASS ", &pass, &(Fault){""}));
    reversi->play(&position, pass);
    reversi->scene(&position, pass, &scene);
    assert_true(!scene.forced_button && scene.last_button->notice);
    assert_string_equal(try_move(reversi, &position, "c1"), "");
    assert_int_equal(position.result.winner, 2);
    reversi->scene(&position, 0, &scene);
    assert_true(!scene.forced_button && scene.counts[0] == 0 && scene.counts[1] == 3);
}

TEST(keys_by_column_and_row_go_on_the_rim) {
    Scene scene;
    SceneLabels labels;
    reversi->scene(START(reversi), 0, &scene);
    assert_true(scene_find_labels(&scene, &labels) && labels.columns[7] == 'h');
    assert_string_equal(labels.rows[7], "8");
    connect4->scene(START(connect4), 0, &scene);
    assert_true(scene_find_labels(&scene, &labels) && labels.columns[6] == '7' && !*labels.rows[0]);
    toe->scene(START(toe), 0, &scene);
    assert_false(scene_find_labels(&scene, &labels));
}

TEST(the_first_refusal_that_applies_is_given) {
    static const char *const cases[][5] = {
        {"connect4", "", "8", "bad_move", "no column 8"},
        {"connect4", "", "44", "bad_move", "from 1 to 7"},
        {"connect4", "3 3 3 3 3 3", "3", "column_full", "Column 3 is full"},
        {"ultimate", "", "J1", "bad_move", "no square j1"},
        {"ultimate", "", "a10", "bad_move", "from a1 to i9"},
        {"ultimate", "e5", "e5", "occupied", "e5 is occupied by X"},
        {"ultimate", "e5 d4", "e5", "wrong_board", "top left one, a1 to c3"},
        {"ultimate", "d4 b2 f4 h2 e4 e2", "d4", "wrong_board",
         "centre board, which is already won"},
        {"reversi", "", "a9", "bad_move", "no square a9"},
        {"reversi", "", "pass", "must_move", "such as d3"},
        {"reversi", "", "d4", "occupied", "d4 already has a disc"},
        {"reversi", "", "e3", "no_flip", "e3 would turn nothing"},
        {"reversi", "d3 c3 b3 b2 f5 a3 a1 c1", "h8", "no_flip", "you must pass"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Game *game = game_find(cases[i][0]);
        Position position = after_moves(game, cases[i][1]);
        Move move;
        Fault why;
        assert_string_equal(game->read_move(&position, cases[i][2], &move, &why), cases[i][3]);
        assert_contains(why.text, cases[i][4]);
    }
}

TEST(refusals_name_what_was_tried) {
    static const char early[] = "...../..A../..Dc./...../..... 5 2 -",
                      later[] = "...../..A../..Dc./..b../..... 1 2 9";
    static const char *const cases[][4] = {
        {"tictactwo", early, "b5", "Square 5 is occupied by D"},
        {"tictactwo", early, "m2", "Too early to slide the grid"},
        {"tictactwo", early, "c8", "Too early to move piece c"},
        {"tictactwo", early, "B7", "B is not your piece: yours are a b c d"},
        {"tictactwo", early, "x", "(a-d)"},
        {"tictactwo", "...../...../...../...../..... 5 1 -", "d1", "yours are A B C D"},
        {"tictactwo", later, "b3", "Piece b is outside the grid"},
        {"tictactwo", later, "m4", "slide the grid left: it would go off the board"},
        {"tictactwo", later, "m9", "down and right: that is straight back"},
        {"tictactwo", later, "m5", "1-9 except 5"},
        {"tictactoe", "X../.O./... 1", "7", "Square 7 is occupied by X"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Game *game = game_find(cases[i][0]);
        Position position = position_from(game, cases[i][1]);
        Move move;
        Fault why;
        assert_non_null(game->read_move(&position, cases[i][2], &move, &why));
        assert_contains(why.text, cases[i][3]);
    }
}

TEST(a_position_shows_its_game) {
    for (int i = 0; i < GAME_COUNT; i++)
        assert_ptr_equal(game_guess(game_list[i]->start),
                         game_list[i] == original ? two : game_list[i]);
    assert_ptr_equal(game_guess("X?./... 1"), toe);
    assert_ptr_equal(game_guess("XO."), game_list[0]);
}

TEST(bad_starts_name_their_cause) {
    static const char *const cases[][3] = {
        {"tictactwo", "", "row 1 has 0"},
        {"tictactwo", "...../...../...../..... 5 1 -", "5 rows"},
        {"tictactwo", "...../...../...../...../.....", "after the board"},
        {"tictactwo", "...../...../...../...../..... 5 1 - x", "only"},
        {"tictactwo", "...../...../...../...../..... 0 1 -", "grid's place"},
        {"tictactwo", "...../...../...../...../..... 5 3 -", "seat"},
        {"tictactwo", "...../.AA../...../...../..... 5 1 -", "twice"},
        {"tictactwo", "...../.m.../...../...../..... 5 1 -", "row 2"},
        {"tictactwo", "...../.AB../.CD../...../..... 5 1 -", "in turn"},
        {"tictactwo", "...../...../...../...../..... 1 1 -", "middle"},
        {"tictactwo", "...../.AB../.ab../...../..... 1 1 1", "cannot be barred"},
        {"tictactwo", "...../.ABC./.ab../...../..... 5 2 -", "already won"},
        {"tictactoe", "XXX/OO./... 2", "already won"},
        {"tictactoe", "XOX/XOO/OXX 2", "full"},
        {"tictactoe", "XX./.../... 2", "alternate"},
        {"tictactwo-original", "...../..A../..Dc./..b../..... 1 2 9", "bar no slide"},
        {"tictactwo-original", "ABC../abc../...../...../..... 1 1 -", "line for both"},
        {"connect4", EMPTY_4 "......./..X..../....... 2", "column 3 floats"},
        {"connect4", EMPTY_4 "......./......./..XX... 2", "alternate"},
        {"connect4", EMPTY_4 "......./OOO..../XXXX..O 1", "already has four"},
        {"connect4", EMPTY_4 "......./OOO..../XXXX... 2", "already won"},
        {"connect4", EMPTY_4 "......./......./..Y.... 2", "row 6"},
        {"ultimate", "XXX....../OOO....../........./" EMPTY_9 "/" EMPTY_9 " 1 -", "both seats"},
        {"ultimate", "XXX....../OO......./........./" EMPTY_9 "/" EMPTY_9 " 2 1", "1 is closed"},
        {"ultimate", "XXXXXXXXX/........./........./" EMPTY_9 "/" EMPTY_9 " 1 -", "already has"},
        {"ultimate", EMPTY_9 "/" EMPTY_9 "/" EMPTY_9 " 1 0", "1-9 or -"},
        {"ultimate", EMPTY_9 "/" EMPTY_9 "/" EMPTY_9 " 2 -", "alternate"},
        {"reversi", "X......O/" EMPTY_8 " 1", "drawn: equal numbers of discs"},
        {"reversi", "XX.....O/" EMPTY_8 " 2", "seat 1 has more discs"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Position position;
        Fault fault;
        assert_false(game_read_start(game_find(cases[i][0]), cases[i][1], &position, &fault));
        assert_contains(fault.text, cases[i][2]);
    }
}

static uint64_t sequences(const Game *game, const Position *position, int plies) {
    Move moves[GAME_MAX_MOVES];
    int count = game->legal(position, moves);
    if (plies == 1) return (uint64_t)count;
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        Position next = *position;
        game->play(&next, moves[i]);
        total += sequences(game, &next, plies - 1);
    }
    return total;
}

TEST(tictactwo_sequences) {
    static const uint64_t expected[] = {36, 1152, 24192, 435456, 12192768, 299026944, 6736149504};
    for (int plies = 1; plies <= 5; plies++)
        assert_int_equal(sequences(two, START(two), plies), expected[plies - 1]);
    /* Letters are interchangeable, so A and a stand for all 16 pairs of first pieces. */
    for (int plies = 6; plies <= 7; plies++) {
        uint64_t total = 0;
        for (int squares = 0; squares < 81; squares++) {
            Position position = game_start(two);
            try_move(two, &position, (char[]){'A', '1' + squares / 9, 0});
            if (*try_move(two, &position, (char[]){'a', '1' + squares % 9, 0})) continue;
            total += 16 * sequences(two, &position, plies - 2);
        }
        assert_int_equal(total, expected[plies - 1]);
    }
}

TEST(sequences_of_the_other_games) {
    static const struct {
        const Game *game;
        uint64_t counts[10];
    } known[] = {{&game_tictactwo_original, {36, 1152, 24192, 435456, 12192768}},
                 {&game_connect4, {7, 49, 343, 2401, 16807, 117649, 823536, 5673234}},
                 {&game_ultimate, {81, 720, 6336, 55080, 473256, 4020960}},
                 {&game_reversi, {4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288}}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        for (int plies = 1; known[i].counts[plies - 1]; plies++)
            assert_int_equal(sequences(known[i].game, START(known[i].game), plies),
                             known[i].counts[plies - 1]);
}

typedef struct {
    bool seen[1 << 18];
    int positions, final, by_outcome[3], by_length[10];
    long odds[3]; /* in units of 1/9! */
} Census;

static void walk(Census *census, const Position *position, int ply, long odds) {
    const uint16_t *cells = tictactoe_board(position)->cells;
    bool *seen = &census->seen[cells[0] << 9 | cells[1]];
    census->positions += !*seen;
    census->final += !*seen && position->result.reason;
    *seen = true;
    Move moves[GAME_MAX_MOVES];
    int count = toe->legal(position, moves);
    for (int i = 0; i < count; i++) {
        Position next = *position;
        toe->play(&next, moves[i]);
        walk(census, &next, ply + 1, odds / count);
    }
    if (count) return;
    census->by_outcome[position->result.winner]++;
    census->by_length[ply]++;
    census->odds[position->result.winner] += odds;
}

TEST(tictactoe_census) {
    static Census census;
    walk(&census, START(toe), 0, 362880);
    assert_int_equal(census.positions, 5478);
    assert_int_equal(census.final, 958);
    const int outcomes[] = {46080, 131184, 77904}, lengths[] = {1440, 5328, 47952, 72576, 127872};
    const long odds[] = {160 * 288, 737 * 288, 363 * 288};
    assert_memory_equal(census.by_outcome, outcomes, sizeof outcomes);
    assert_memory_equal(census.by_length + 5, lengths, sizeof lengths);
    assert_memory_equal(census.odds, odds, sizeof odds);
}

TEST(tictactoe_is_a_keypad) {
    Position position = game_start(toe);
    try_move(toe, &position, "7");
    try_move(toe, &position, " 5 ");
    assert_position(toe, &position, "X../.O./... 1");
    assert_string_equal(try_move(toe, &position, "5"), "occupied");
    assert_string_equal(try_move(toe, &position, "0"), "bad_move");
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* A row has a position and where each move leads. It may name its game, and the moves' results. */
static void check_reference(const json_t *row) {
    const Game *game = text_of(row, "game") ? game_find(text_of(row, "game")) : two;
    const json_t *next = json_object_get(row, "next"), *ends = json_object_get(row, "ends");
    Position position = position_from(game, text_of(row, "position"));
    assert_position(game, &position, text_of(row, "position"));
    Move moves[GAME_MAX_MOVES];
    int legal = game->legal(&position, moves);
    assert_int_equal(legal, json_object_size(next));
    for (int i = 0; i < legal; i++) {
        char move[MOVE_TEXT_SIZE];
        game->write_move(moves[i], move);
        Position after = position;
        assert_string_equal(try_move(game, &after, move), "");
        assert_non_null(text_of(next, move));
        assert_position(game, &after, text_of(next, move));
        if (!ends) continue;
        const json_t *end = json_object_get(ends, move);
        assert_string_equal(reason_code(game, after.result.reason),
                            end ? text_of(end, "reason") : "");
        assert_int_equal(after.result.winner, json_integer_value(json_object_get(end, "winner")));
    }
}

static int check_references(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int count = 0;
    for (json_t *row; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        check_reference(row);
        json_decref(row);
    }
    fclose(file);
    return count;
}

TEST(agrees_with_the_reference_positions) {
    assert_int_equal(check_references(TEST_DATA "/positions.jsonl"), 220);
    assert_int_equal(check_references(TEST_DATA "/more-positions.jsonl"), 45);
}

RUN_TESTS(cmocka_unit_test(sample_game), cmocka_unit_test(a_slide_that_shows_lines),
          cmocka_unit_test(a_move_that_completes_two_lines_shows_just_those),
          cmocka_unit_test(refusals_name_what_was_tried),
          cmocka_unit_test(the_original_rules_differ_in_three_ways),
          cmocka_unit_test(connect4_shows_where_a_disc_lands_and_a_long_line_once),
          cmocka_unit_test(ultimate_shows_the_boards_to_play_in_and_those_won),
          cmocka_unit_test(reversi_forces_a_pass_and_counts_the_discs),
          cmocka_unit_test(keys_by_column_and_row_go_on_the_rim),
          cmocka_unit_test(the_first_refusal_that_applies_is_given),
          cmocka_unit_test(sequences_of_the_other_games),
          cmocka_unit_test(a_position_shows_its_game),
          cmocka_unit_test(bad_starts_name_their_cause), cmocka_unit_test(tictactwo_sequences),
          cmocka_unit_test(tictactoe_census), cmocka_unit_test(tictactoe_is_a_keypad),
          cmocka_unit_test(agrees_with_the_reference_positions))
