// Runs `stepped` one instruction at a time, and unwinds from each as far as `main`.
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <unwind.h>

enum { TRAP_FLAG = 1 << 8 };

void stepped(void);
int main(void);

void leaf(void *address) {
    (void)address;
}

__asm__(".pushsection .text\n"
        ".globl saves_nothing\n"
        "saves_nothing: .cfi_startproc\n xorl %ebp, %ebp\n ret\n .cfi_endproc\n"
        ".popsection");

static volatile int steps, failures;

static _Unwind_Reason_Code look_for_main(struct _Unwind_Context *frame, void *is_found) {
    *(bool *)is_found = _Unwind_GetRegionStart(frame) == (_Unwind_Ptr)main;
    return *(bool *)is_found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void on_step(int number) {
    (void)number;
    bool is_found = false;
    _Unwind_Backtrace(look_for_main, &is_found);
    steps++;
    failures += !is_found;
}

int main(void) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_step}, NULL);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    stepped();
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TRAP_FLAG);
    return steps < 100 || failures;
}
