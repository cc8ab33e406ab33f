// frames.test names lines of this file by their numbers.
#define APART __attribute__((noinline))

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 TwoWords;
#else
typedef unsigned long long TwoWords;
#endif

typedef struct Point {
    int x, y;
} Point;

volatile int sink;
volatile TwoWords wide_sink;

APART int leaf(int value) {
    sink = value;
    return sink + 1;
}

APART int forgets(int dead, int *place) {
    sink = dead;
    int first = leaf(*place);
    return first + leaf(2);
}

APART int jumps(int passed, int *place) {
    sink = 0;
    return forgets(passed + 1, place);
}

static inline __attribute__((always_inline)) int inlined(Point point, double scale) {
    int local = point.x * 7;
    int result = jumps(point.x + 3, &local);
    return (sink = point.x) + point.y + (int)(scale * result);
}

APART int outer(int seed, TwoWords wide) {
    TwoWords sum = wide + ((TwoWords)seed << 4 * sizeof(TwoWords));
    int result = inlined((Point){seed, seed * 2}, seed * 0.5);
    wide_sink = sum;
    return result;
}

int main(void) {
    sink = 3;
    return outer(sink, 5) == 0;
}
