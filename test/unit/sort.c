// Sorting, on both sides of the length at which the method changes.
#include "support/sort.h"

#include "fixture.h"

TestSuite(sort, .fini = free_arena);

static void check_sorting(uint32_t count, uint32_t key_mask) {
    uint32_t *keys = arena_new(&arena, uint32_t, count);
    SortItem *items = arena_new(&arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = random_below(UINT32_MAX) & key_mask;
        items[i] = sort_item(keys[i], i);
    }
    sort_items(items, count, &arena);
    // Values were given in rising order, so a stable sort leaves whole items strictly rising.
    bool is_right = true;
    for (uint32_t i = 0; i < count; i++)
        is_right &=
            sort_key(items[i]) == keys[sort_value(items[i])] && (i == 0 || items[i - 1] < items[i]);
    cr_assert(is_right, "%u items with the key bits %#x", count, key_mask);
}

Test(sort, orders_keys_and_keeps_ties_in_place) {
    static const uint32_t masks[] = {0, 3, 0xff00, 0x0300000f, 0xffffff, UINT32_MAX};
    static const uint32_t counts[] = {0, 1, 2, 47, 48, 49, 1000};
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        for (size_t k = 0; k < COUNT_OF(counts); k++)
            check_sorting(counts[k], masks[i]);
}

Test(sort, float_keys_rise_with_their_numbers) {
    static const float rising[] = {0, 1e-40F, 1e-12F, 0.5F, 1, 1.5F, 1e15F};
    for (size_t i = 1; i < COUNT_OF(rising); i++)
        cr_assert_lt(float_key(rising[i - 1]), float_key(rising[i]));
}
