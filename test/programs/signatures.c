// Calls in both directions between iselc's code and gcc's.
// link: Inputs/signatures_by_gcc.c
#include "Inputs/signatures.h"

int main(void) {
    call_each(exchange_with_gcc(&own_functions));
    return 0;
}
