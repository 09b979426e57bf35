/* Rosters as people save them, and CSV that is safe to open. */
#include "client/roster/csv.h"
#include "client/roster/roster.h"
#include "tests/support/test.h"

typedef struct {
    const char *bytes;
    size_t size;
    const char *expected;
} Case;

#define CASE(bytes, expected)                                                                      \
    { bytes, sizeof(bytes) - 1, expected }

TEST(every_usual_form_gives_the_names) {
    const Case cases[] = {
        CASE("ann\nbob", "ann|bob|"),
        CASE("\n ann \r\n\r\nbob,,\r\n\x1a", "ann|bob|"),
        CASE("sep=;\r\nann\r\nbob\r\n", "ann|bob|"),
        CASE("\"sep=,\"\nann\nsep=x", "ann|sep=x|"),
        CASE("```\nann\nbob\n```", "ann|bob|"),
        CASE("```csv\nid,name\n1,ann\n```\n", "ann|"),
        CASE("name,id\n```,1\nbob,2", "```|bob|"),
        CASE("NAME\rann\rbob\r", "ann|bob|"),
        CASE("Ann Lee\n\nBob Ray\n", "Ann Lee|Bob Ray|"),
        CASE("\xef\xbb\xbfName,mail\nZo\xc3\xab,z@x\n", "Zoë|"),
        CASE("id;name\n1;Zo\xeb \x8a\n2;Lee, Ann\n", "Zoë Š|Lee, Ann|"),
        CASE("\xff\xfei\0\t\0n\0a\0m\0e\0\r\0\n\0x\0\t\0\x4e\x67\n\0", "李|"),
        CASE("\xfe\xff\0a\0\n\0\xeb", "a|ë|"),
        CASE("a\0n\0n\0\n\0b\0", "ann|b|"),
        CASE("\0a\0n\0n\0\n\0b", "ann|b|"),
        CASE("sep=;\nClass 5, spring;;\n;;\nid; Name ;note\n1;ann;\"a;\nb\"\n;;\n2;bob\n",
             "ann|bob|"),
        CASE("\"name\",\"x\"\n\"Lee, \"\"Al\"\"\",1\n  \"bob\" ,2\nO\"Neil,3",
             "Lee, \"Al\"|bob|O\"Neil|"),
        CASE("name\nann\xc2\xa0\n\xe2\x80\x8b"
             "bob\n",
             "ann|bob|"),
        CASE("name,token\n'=1+1,ab\n'tis,cd\n", "=1+1|'tis|"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Roster roster;
        Fault fault;
        if (!roster_read(cases[i].bytes, cases[i].size, &roster, &fault))
            fail_msg("case %zu: %s", i, fault.text);
        Buf names = {0};
        for (int n = 0; n < roster.count; n++) buf_printf(&names, "%s|", roster.entries[n].name);
        assert_string_equal(buf_text(&names), cases[i].expected);
        buf_free(&names);
        roster_free(&roster);
    }
}

static void assert_refused(const char *bytes, size_t size, const char *cause) {
    Roster roster;
    Fault fault;
    assert_false(roster_read(bytes, size, &roster, &fault));
    assert_contains(fault.text, cause);
    assert_int_equal(roster.count, 0);
}

TEST(a_doubtful_file_is_refused_with_the_line_and_the_cause) {
    const Case cases[] = {
        CASE("", "no names"),
        CASE("name\n\n", "no names"),
        CASE("```\nsep=;\nann\nANN", "line 4: 'ANN' is a duplicate of 'ann' on line 3"),
        CASE("name,x\r\nann,\"1\r\n2\"\r\n\r\nANN,3",
             "line 5: 'ANN' is a duplicate of 'ann' on line 2"),
        CASE("ann,lee\nbob,ray\n", "line 1 has several columns"),
        CASE("name,Name\na,b\n", "line 1: two columns"),
        CASE("a,name,b;name;c\n", "line 1: the header mixes"),
        CASE("name\nann\nLee, Bob\n", "line 3 has more cells"),
        CASE("id,name\n1,ann\n2,\n", "line 3 has no name"),
        CASE("name\nann\nname\nbob\n", "line 3: a second 'name' header"),
        CASE("name\n\"ann\nbob\n", "line 2: a quote is never closed"),
        CASE("Class of 2026\n\nann\nbob\n", "line 1: 'Class of 2026' may be a title"),
        CASE("Students\nann\n", "line 1: 'Students' may be a title"),
        CASE("ann\nb\x1b[2Jb\n", "line 2: "),
        CASE("ann\ncomputer (easy)\n", "line 2: "),
        CASE("ann\n123456789012345678901234567890123\n", "line 2: "),
        CASE("Zo\xc3\xab\nRen\xe9\n", "line 2 is not UTF-8"),
        CASE("\xff\xfe"
             "a\0\n\0b",
             "line 2 is not UTF-16LE"),
        CASE("PK\3\4....", "save it as CSV"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i].bytes, cases[i].size, cases[i].expected);
}

TEST(a_roster_has_a_limit) {
    Buf file = {0};
    for (int i = 0; i <= LIMIT_ROSTER_NAMES; i++) buf_printf(&file, "%d\n", i);
    assert_refused(file.data, file.size, "line 2001: a roster holds at most 2000");
    buf_free(&file);
}

TEST(text_never_becomes_a_formula_and_reads_back_the_same) {
    const char *const cases[][2] = {
        {"ann", "ann"},  {"=1+1", "'=1+1"},         {"+1", "'+1"},
        {"-x", "'-x"},   {"@SUM(A1)", "'@SUM(A1)"}, {"a-b", "a-b"},
        {"'=1", "''=1"}, {"a;=1", "\"a;'=1\""},     {"a,\"b\"", "\"a,\"\"b\"\"\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buf cell = {0}, back = {0};
        csv_add_text(&cell, cases[i][0]);
        assert_string_equal(cell.data, cases[i][1]);
        CsvReader reader = {cell.data, ",", 1};
        assert_true(csv_next_row(&reader));
        csv_add_unguarded(&back, csv_cell(&reader, 0));
        assert_string_equal(back.data, cases[i][0]);
        csv_reader_free(&reader);
        buf_free(&cell);
        buf_free(&back);
    }
}

RUN_TESTS(cmocka_unit_test(every_usual_form_gives_the_names),
          cmocka_unit_test(a_doubtful_file_is_refused_with_the_line_and_the_cause),
          cmocka_unit_test(a_roster_has_a_limit),
          cmocka_unit_test(text_never_becomes_a_formula_and_reads_back_the_same))
