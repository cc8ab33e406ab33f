// targets: ppc64le
// flags: -mattr=-vsx
// link: Inputs/with_vsx.c
// With Altivec alone, vectors still travel in vector registers, with their lanes in the same order.
#include <string.h>

typedef int Words __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));

Words weigh(Words words, Floats weights);
int ask(Words (*function)(Words, Words));

static Words add_reversed(Words a, Words b) {
    return a + __builtin_shufflevector(b, b, 3, 2, 1, 0);
}

int numbers[] = {0, 1, 2, 3, 4};

int main(void) {
    Words misaligned;
    memcpy(&misaligned, numbers + 1, sizeof misaligned);
    Words weighed = weigh(misaligned, (Floats){2, 3, 5, 7});
    memcpy(numbers + 1, &weighed, sizeof weighed);
    return !(ask(add_reversed) && numbers[1] == 2 && numbers[2] == 6 && numbers[4] == 28);
}
