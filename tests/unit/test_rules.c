#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/rules/result.h"
#include "tests/support/test.h"

static const Game *const two = &game_tictactwo, *const toe = &game_tictactoe;

static Position at(const Game *game, const char *text) {
    Position position;
    Fault fault;
    if (!game_read_start(game, text, &position, &fault)) fail_msg("%s: %s", text, fault.text);
    return position;
}

static const char *try_move(const Game *game, Position *position, const char *text) {
    Move move;
    Refusal refusal = game->read_move(position, text, &move);
    if (!refusal) game->play(position, move);
    return refusal_code(refusal);
}

static void assert_position(const Game *game, const Position *position, const char *expected) {
    char text[POSITION_TEXT_SIZE];
    game->write_position(position, text);
    assert_string_equal(text, expected);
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
    Position position = two->start;
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        assert_string_equal(try_move(two, &position, typed[i][0]), typed[i][1]);
    assert_position(two, &position, "...../..A../..Dc./..b../..... 1 2 9");
    assert_string_equal(try_move(two, &position, " M8\t"), "");
    assert_position(two, &position, "...../..A../..Dc./..b../..... 4 1 2");
    assert_string_equal(try_move(two, &position, "A3"), "occupied");
}

TEST(a_slide_that_shows_lines) {
    Position both = at(two, "ABC../abc../...../...../..... 2 2 -");
    try_move(two, &both, "m4");
    assert_int_equal(both.outcome, OUTCOME_SEAT_2);
    Picture picture;
    two->picture(&both, &picture);
    assert_int_equal(picture.line, 07 << 5);

    Position theirs = at(two, "ABC../ab.../...../...../..... 2 2 -");
    try_move(two, &theirs, "m4");
    assert_int_equal(result_of(&theirs, 100, 100).winner, 1);
    assert_int_equal(result_of(&two->start, 100, 100).reason, REASON_MOVE_LIMIT);
    assert_int_equal(result_of(&two->start, 99, 100).reason, REASON_NONE);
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
        assert_int_equal(sequences(&two->start, plies), expected[plies - 1]);
    /* Letters are interchangeable, so A and a stand for all 16 pairs of first pieces. */
    for (int plies = 6; plies <= 7; plies++) {
        uint64_t total = 0;
        for (int squares = 0; squares < 81; squares++) {
            Position position = two->start;
            try_move(two, &position, (char[]){'A', '1' + squares / 9, 0});
            if (*try_move(two, &position, (char[]){'a', '1' + squares % 9, 0})) continue;
            total += 16 * sequences(&position, plies - 2);
        }
        assert_int_equal(total, expected[plies - 1]);
    }
}

typedef struct {
    bool seen[1 << 18];
    int positions, final, by_outcome[4], by_length[10];
    long odds[4]; /* in units of 1/9! */
} Census;

static void walk(Census *census, const Position *position, int ply, long odds) {
    bool *seen = &census->seen[position->cells[0] << 9 | position->cells[1]];
    census->positions += !*seen;
    census->final += !*seen && position->outcome;
    *seen = true;
    Move moves[GAME_MAX_MOVES];
    int count = toe->legal(position, moves);
    for (int i = 0; i < count; i++) {
        Position next = *position;
        toe->play(&next, moves[i]);
        walk(census, &next, ply + 1, odds / count);
    }
    if (count) return;
    census->by_outcome[position->outcome]++;
    census->by_length[ply]++;
    census->odds[position->outcome] += odds;
}

TEST(tictactoe_census) {
    static Census census;
    walk(&census, &toe->start, 0, 362880);
    assert_int_equal(census.positions, 5478);
    assert_int_equal(census.final, 958);
    const int outcomes[] = {0, 131184, 77904, 46080},
              lengths[] = {1440, 5328, 47952, 72576, 127872};
    const long odds[] = {0, 737 * 288, 363 * 288, 160 * 288};
    assert_memory_equal(census.by_outcome, outcomes, sizeof outcomes);
    assert_memory_equal(census.by_length + 5, lengths, sizeof lengths);
    assert_memory_equal(census.odds, odds, sizeof odds);
}

TEST(tictactoe_is_a_keypad) {
    Position position = toe->start;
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
        Position position = at(two, text);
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
          cmocka_unit_test(bad_starts_name_their_cause), cmocka_unit_test(tictactwo_sequences),
          cmocka_unit_test(tictactoe_census), cmocka_unit_test(tictactoe_is_a_keypad),
          cmocka_unit_test(agrees_with_the_reference_positions))
