/* The containers of common/base, the larger ones against plain arrays. */
#include <stdio.h>

#include "common/base/buf.h"
#include "common/base/heap.h"
#include "common/base/list.h"
#include "common/base/map.h"
#include "common/base/rng.h"
#include "tests/support/test.h"

enum { ITEMS = 200, STEPS = 20000 };

TEST(buf_grows_and_stays_terminated) {
    Buf buf = {0};
    assert_string_equal(buf_text(&buf), "");
    for (size_t size = 1; size < 1000; size++) {
        buf_add_char(&buf, 'x');
        assert_int_equal(strlen(buf.data), size);
    }
    buf_printf(&buf, "%2000d|", 7);
    buf_consume(&buf, buf.size - 3);
    assert_string_equal(buf.data, " 7|");
    buf_truncate(&buf, 2);
    assert_string_equal(buf.data, " 7");
    buf_free(&buf);
    buf_consume(&buf, 0);
    assert_int_equal(buf.size, 0);
}

TEST(buf_writes_integers_as_printf_does) {
    const int64_t values[] = {0, 9, 10, -1, -10, 4294967301, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Buf ours = {0}, theirs = {0};
        buf_add_int(&ours, values[i]);
        buf_printf(&theirs, "%lld", (long long)values[i]);
        assert_string_equal(ours.data, theirs.data);
        buf_free(&ours);
        buf_free(&theirs);
    }
}

TEST(map_agrees_with_an_array_in_any_letter_case) {
    char keys[ITEMS][16], shouted[ITEMS][16];
    bool held[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++) {
        snprintf(keys[i], sizeof keys[i], "key-%d", i);
        snprintf(shouted[i], sizeof shouted[i], "KEY-%d", i);
    }
    Rng rng = {1};
    Map map = {.seed = 2};
    for (int step = 0; step < STEPS / 10; step++) {
        uint32_t i = rng_below(&rng, ITEMS);
        if (held[i])
            map_remove(&map, shouted[i]);
        else
            map_add(&map, keys[i], &held[i]);
        held[i] = !held[i];
        size_t count = 0;
        for (int j = 0; j < ITEMS; count += held[j++])
            assert_ptr_equal(map_get(&map, shouted[j]), held[j] ? &held[j] : NULL);
        assert_int_equal(map.count, count);
    }
    map_free(&map);
    map_remove(&map, "absent");
    assert_null(map_get(&map, keys[0]));
}

TEST(heap_always_gives_the_earliest) {
    HeapNode nodes[ITEMS] = {0};
    bool set[ITEMS] = {0};
    Heap heap = {0};
    Rng rng = {3};
    assert_null(heap_first(&heap));
    for (int step = 0; step < STEPS; step++) {
        size_t i = rng_below(&rng, ITEMS);
        if (heap.count && !rng_below(&rng, 4)) i = (size_t)(heap_first(&heap) - nodes);
        set[i] = rng_below(&rng, 3);
        if (set[i])
            heap_set(&heap, &nodes[i], rng_below(&rng, 500));
        else
            heap_cancel(&heap, &nodes[i]);
        int64_t earliest = INT64_MAX;
        for (int j = 0; j < ITEMS; j++)
            if (set[j] && nodes[j].due_ms < earliest) earliest = nodes[j].due_ms;
        assert_int_equal(heap.count ? heap_first(&heap)->due_ms : INT64_MAX, earliest);
    }
    heap_free(&heap);
}

typedef struct {
    char letter;
    ListLink link;
} Item;

TEST(list_keeps_its_order_while_items_leave) {
    Item items[] = {{'a'}, {'b'}, {'c'}, {'d'}, {'e'}};
    List list = {0};
    for (size_t i = 0; i < COUNT_OF(items); i++) list_append(&list, &items[i].link);
    LIST_EACH(item, &list, Item, link) {
        if (strchr("ace", item->letter)) list_remove(&list, &item->link);
    }
    assert_false(list_holds(&list, &items[0].link));
    list_remove(&list, &items[0].link);
    list_append(&list, &items[2].link);
    char left[6] = "", *end = left;
    LIST_EACH(item, &list, Item, link) {
        *end++ = item->letter;
    }
    assert_string_equal(left, "bdc");
    assert_int_equal(list.count, 3);
}

/* With this bound, scaling alone would give every third value twice its share. */
TEST(rng_is_uniform_for_an_awkward_bound) {
    Rng rng = {4};
    int counts[3] = {0};
    for (int i = 0; i < 30000; i++) counts[rng_below(&rng, 3U << 30) % 3]++;
    for (int i = 0; i < 3; i++) assert_in_range(counts[i], 9600, 10400);
}

RUN_TESTS(cmocka_unit_test(buf_grows_and_stays_terminated),
          cmocka_unit_test(buf_writes_integers_as_printf_does),
          cmocka_unit_test(map_agrees_with_an_array_in_any_letter_case),
          cmocka_unit_test(heap_always_gives_the_earliest),
          cmocka_unit_test(list_keeps_its_order_while_items_leave),
          cmocka_unit_test(rng_is_uniform_for_an_awkward_bound))
