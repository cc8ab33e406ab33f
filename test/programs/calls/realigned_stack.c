// targets: x86_64
// cflags: -mstackrealign
// Functions that realign the stack work when their caller has not aligned it, and align it for
// their callees.
#define MUST_ALIGN_FOR_CALLEES
#include "misaligned_stack.c"
