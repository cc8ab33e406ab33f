#include <stdio.h>

#include "steps.h"

int main(void) {
    printf("27 reaches 1 in %u steps\n", count_steps(27));
    return 0;
}
