// The allocator's sparse sets of points, against plain arrays of booleans.
#include "support/range.h"

#include "fixture.h"

enum { POINTS = 1024, ROUNDS = 300 };

typedef struct Sample {
    Range range;
    bool has[POINTS];
} Sample;

TestSuite(range, .fini = free_arena);

static void add_random_span(Sample *sample) {
    Point first = random_below(POINTS);
    Point last = first + random_below(100);
    last = MIN(last, POINTS - 1);
    Range span = range_of_span(&arena, first, last);
    range_unite(&arena, &sample->range, &span);
    for (Point point = first; point <= last; point++)
        sample->has[point] = true;
}

static Sample random_sample(void) {
    Sample sample = {0};
    for (uint32_t spans = 1 + random_below(5); spans; spans--)
        add_random_span(&sample);
    return sample;
}

static bool agrees(const Sample *sample) {
    uint32_t size = 0;
    Point first = POINTS, last = 0;
    for (Point point = 0; point < POINTS; point++) {
        if (range_contains(&sample->range, point) != sample->has[point])
            return false;
        if (sample->has[point]) {
            size++;
            first = MIN(first, point);
            last = point;
        }
    }
    return range_size(&sample->range) == size && range_first(&sample->range) == first &&
           range_last(&sample->range) == last;
}

Test(range, overlap_and_union) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        Sample a = random_sample(), b = random_sample();
        bool overlap = false;
        for (Point point = 0; point < POINTS; point++) {
            overlap |= a.has[point] && b.has[point];
            a.has[point] |= b.has[point];
        }
        cr_assert_eq(ranges_overlap(&a.range, &b.range), overlap, "round %u", round);
        range_unite(&arena, &a.range, &b.range);
        cr_assert(agrees(&a) && agrees(&b), "round %u", round);
    }
}

Test(range, spans_that_only_touch_do_not_overlap) {
    Range before = range_of_span(&arena, 10, 63), after = range_of_span(&arena, 64, 200);
    cr_assert_not(ranges_overlap(&before, &after));
}

Test(range, a_word_goes_with_its_last_point) {
    Range range = range_of_span(&arena, 63, 65);
    range_remove(&range, 63);
    cr_assert_eq(range.count, 1);
    cr_assert_eq(range_first(&range), 64);
}

Test(range, dense_sets_keep_to_their_ends) {
    uint64_t points[4] = {0};
    points_add(points, 60, 200);
    points_remove(points, 64, 191);
    cr_assert_not(points_any(points, 0, 59));
    cr_assert(points_any(points, 63, 63));
    cr_assert_not(points_any(points, 64, 191));
    cr_assert(points_any(points, 64, 192));
    cr_assert_not(points_any(points, 201, 255));
}
