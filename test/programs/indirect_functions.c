// An ifunc is called, and its address taken.
// not-on-windows: COFF has no ifuncs
#include "intrinsics/check.h"

typedef int Operation(int);

static int triple(int x) {
    return 3 * x;
}

static Operation *resolve(void) {
    return triple;
}

int chosen(int x) __attribute__((ifunc("resolve")));

int main(int count, char **arguments) {
    Operation *volatile pointer = chosen;
    CHECK(arguments && chosen(count) == 3 && pointer(5) == 15);
    return 0;
}
