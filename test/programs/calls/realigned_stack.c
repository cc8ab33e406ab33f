// targets: x86_64
// cflags: -mstackrealign
// Functions that realign the stack work when their caller has not aligned it, and align it for
// their callees.
#include "Inputs/misaligned_calls.h"

APART static int stack_is_aligned(void) {
    return hidden(__builtin_dwarf_cfa()) % 16 == 0;
}

APART static int aligns_for_callee(void) {
    return stack_is_aligned();
}

int main(void) {
    return call_at(8, aligns_for_callee) ? check_either_alignment() : 4;
}
