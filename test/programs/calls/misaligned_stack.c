// targets: x86_64
// cflags: -mstack-alignment=8
// In a module whose stack is aligned to only 8 bytes, aligned locals, spilled vectors and variadic
// vectors work whatever the stack pointer is.
#include "Inputs/misaligned_calls.h"

int main(void) {
    return check_either_alignment();
}
