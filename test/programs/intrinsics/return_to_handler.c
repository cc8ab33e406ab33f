// eh.return leaves a function for a handler, with the caller's stack pointer moved as asked.
// not-on-windows: llvm.eh.return is refused
#include <stdint.h>

#include "check.h"

#if UINTPTR_MAX > UINT32_MAX
void return_to(intptr_t offset, void (*handler)(void)) INTRINSIC("eh.return.i64");
#else
void return_to(intptr_t offset, void (*handler)(void)) INTRINSIC("eh.return.i32");
#endif
char *entry_stack_pointer(void) INTRINSIC("sponentry.p0");
char *canonical_frame_address(int offset) INTRINSIC("eh.dwarf.cfa");

// What a call would push, so that the handler finds the stack aligned.
#ifdef __x86_64__
enum { OFFSET = -256 - 8 };
#else
enum { OFFSET = -256 };
#endif

static char *volatile expected;

static void handler(void) {
    CHECK(entry_stack_pointer() == expected);
    exit(0);
}

__attribute__((noinline)) static void unwind(void) {
    expected = canonical_frame_address(0) + OFFSET;
    return_to(OFFSET, handler);
    __builtin_unreachable();
}

int main(void) {
    unwind();
    return 1;
}
