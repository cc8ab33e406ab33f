#include "steps.h"

unsigned count_steps(unsigned long long start) {
    unsigned steps = 0;
    for (unsigned long long n = start; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}
