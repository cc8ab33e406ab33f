// eh.return gives its handler what an unwinder wrote for a landing pad. An ordinary return from
// the same function still gives its own result.
// cflags: -fasynchronous-unwind-tables
// not-on-windows: llvm.eh.return is refused
#include <stdint.h>
#include <unwind.h>

#include "check.h"

#if UINTPTR_MAX > UINT32_MAX
void return_to(intptr_t offset, void *handler) INTRINSIC("eh.return.i64");
#else
void return_to(intptr_t offset, void *handler) INTRINSIC("eh.return.i32");
#endif

// On x86-64 a call would push a word, and the two registers are not those of the first arguments.
#ifdef __x86_64__
enum { OFFSET = -256 - 8 };
__asm__("entry: movq %rax, %rdi; movq %rdx, %rsi; jmp handler");
#else
enum { OFFSET = -256 };
#define entry handler
#endif
void entry(uintptr_t exception, uintptr_t selector);

// ARM's unwinder reads no DWARF, so there the values are left as they are.
#ifdef __arm__
static void set_values(void) {
}

void handler(uintptr_t exception, uintptr_t selector) {
    (void)exception, (void)selector;
    exit(0);
}
#else
// The frames are those of set_values, of leave, and of main, whose registers leave has saved.
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *depth) {
    if (++*(int *)depth < 3)
        return _URC_NO_REASON;
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), 41);
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(1), 42);
    return _URC_END_OF_STACK;
}

__attribute__((noinline)) static void set_values(void) {
    int depth = 0;
    _Unwind_Backtrace(visit, &depth);
    CHECK(depth == 3);
}

void handler(uintptr_t exception, uintptr_t selector) {
    CHECK(exception == 41 && selector == 42);
    exit(0);
}
#endif

static volatile int has_handler, result = 5;

// Clearing the registers at each exit must spare the two values.
#if defined __x86_64__ || defined __aarch64__
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) static int
leave(void) {
    if (!has_handler)
        return result;
    set_values();
    return_to(OFFSET, (void *)entry);
    __builtin_unreachable();
}

int main(void) {
    CHECK(leave() == 5);
    has_handler = 1;
    return leave();
}
