#include <stdio.h>

#include "triple.h"

int main(void) {
    printf("%d\n", triple(14));
}
