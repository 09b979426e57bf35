/* What is particular to each game. test_laws.c has what they share. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/games/tictactoe.h"
#include "tests/support/solved.h"

static const Game *const two = &game_tictactwo, *const toe = &game_tictactoe;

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
        assert_ptr_equal(game_guess(game_list[i]->start), game_list[i]);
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
        {"tictactoe", "XX./.../... 2", "alternate"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Position position;
        Fault fault;
        assert_false(game_read_start(game_find(cases[i][0]), cases[i][1], &position, &fault));
        assert_contains(fault.text, cases[i][2]);
    }
}

static uint64_t sequences(const Position *position, int plies) {
    Move moves[GAME_MAX_MOVES];
    int count = two->legal(position, moves);
    if (plies == 1) return (uint64_t)count;
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        Position next = *position;
        two->play(&next, moves[i]);
        total += sequences(&next, plies - 1);
    }
    return total;
}

TEST(tictactwo_sequences) {
    static const uint64_t expected[] = {36, 1152, 24192, 435456, 12192768, 299026944, 6736149504};
    for (int plies = 1; plies <= 5; plies++)
        assert_int_equal(sequences(START(two), plies), expected[plies - 1]);
    /* Letters are interchangeable, so A and a stand for all 16 pairs of first pieces. */
    for (int plies = 6; plies <= 7; plies++) {
        uint64_t total = 0;
        for (int squares = 0; squares < 81; squares++) {
            Position position = game_start(two);
            try_move(two, &position, (char[]){'A', '1' + squares / 9, 0});
            if (*try_move(two, &position, (char[]){'a', '1' + squares % 9, 0})) continue;
            total += 16 * sequences(&position, plies - 2);
        }
        assert_int_equal(total, expected[plies - 1]);
    }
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

TEST(agrees_with_the_reference_positions) {
    FILE *file = fopen(TEST_DATA "/positions.jsonl", "r");
    assert_non_null(file);
    int count = 0;
    for (json_t *row; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        const char *text = json_string_value(json_object_get(row, "position"));
        const json_t *next = json_object_get(row, "next");
        Position position = position_from(two, text);
        assert_position(two, &position, text);
        Move moves[GAME_MAX_MOVES];
        int legal = two->legal(&position, moves);
        assert_int_equal(legal, json_object_size(next));
        for (int i = 0; i < legal; i++) {
            char move[MOVE_TEXT_SIZE];
            two->write_move(moves[i], move);
            Position after = position;
            assert_string_equal(try_move(two, &after, move), "");
            assert_non_null(json_object_get(next, move));
            assert_position(two, &after, json_string_value(json_object_get(next, move)));
        }
        json_decref(row);
    }
    fclose(file);
    assert_int_equal(count, 220);
}

RUN_TESTS(cmocka_unit_test(sample_game), cmocka_unit_test(a_slide_that_shows_lines),
          cmocka_unit_test(a_move_that_completes_two_lines_shows_just_those),
          cmocka_unit_test(refusals_name_what_was_tried),
          cmocka_unit_test(a_position_shows_its_game),
          cmocka_unit_test(bad_starts_name_their_cause), cmocka_unit_test(tictactwo_sequences),
          cmocka_unit_test(tictactoe_census), cmocka_unit_test(tictactoe_is_a_keypad),
          cmocka_unit_test(agrees_with_the_reference_positions))
