// promoted.test names lines of this file by their numbers.
#define APART __attribute__((noinline))

typedef struct Point {
    int x, y;
} Point;

volatile int sink;

APART int leaf(int value) {
    sink = value;
    return sink + 1;
}

static int inner(Point point, int scale) {
    int unused = point.x * scale - 1;
    int result = leaf(point.y);
    return result + point.x + point.y + scale;
}

static int middle(int seed) {
    Point point = {seed, seed + 4};
    return inner(point, sink) + 1;
}

APART int outer(int seed) {
    int total = 0;
    for (int round = 0; round < seed; round++)
        total += middle(seed + round);
    return total;
}

int main(void) {
    sink = 3;
    return outer(sink) == 0;
}
