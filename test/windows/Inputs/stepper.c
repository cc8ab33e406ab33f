// Runs the functions of frames.ll one instruction at a time. At each, Windows' unwinder must lead
// back to the caller, with every register that is to be preserved as the caller had it.
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

enum { TRAP_FLAG = 0x100, VECTOR_COUNT = 10, DEEPEST = 8 };

typedef long long Function(long long);
extern Function *const functions[];
extern const char stepping_returned[];
long long call_stepping(Function *function, long long argument);

// It sets the trap flag, with a value of its own in each register that is to be preserved.
__asm__(".text\n.globl call_stepping, stepping_returned\ncall_stepping:\n"
        ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n push %\\r\n mov %rsp, %\\r\n.endr\n"
        "sub $200, %rsp\n"
        ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movups %xmm\\n, 16 * \\n - 64(%rsp)\n"
        "lea \\n(%rsp), %rax\n movq %rax, %xmm\\n\n punpcklqdq %xmm\\n, %xmm\\n\n.endr\n"
        "mov %rcx, %rax\n mov %rdx, %rcx\n pushfq\n orl $0x100, (%rsp)\n popfq\n call *%rax\n"
        "stepping_returned:\n"
        ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movups 16 * \\n - 64(%rsp), %xmm\\n\n.endr\n"
        "add $200, %rsp\n"
        ".irp r, r15, r14, r13, r12, rdi, rsi, rbp, rbx\n pop %\\r\n.endr\n ret\n");

static CONTEXT at_entry;
static bool has_entered;
static int steps, faults;

// Wine does not know that an epilogue may end in a jump, so this undoes one that does, by
// Microsoft's rules. False if the code is anything else.
static bool undo_jumping_epilogue(CONTEXT *context, DWORD64 start, DWORD64 end) {
    CONTEXT undone = *context;
    DWORD64 *registers = &undone.Rax;
    const BYTE *code = (const BYTE *)context->Rip;
    bool adds = code[0] == 0x48 && (code[1] | 2) == 0x83 && code[2] == 0xc4;
    if (adds || (code[0] == 0x48 && code[1] == 0x8d && (code[2] == 0x65 || code[2] == 0xa5))) {
        bool is_short = code[1] == 0x83 || code[2] == 0x65;
        undone.Rsp = (adds ? undone.Rsp : undone.Rbp) +
                     (is_short ? (signed char)code[3] : *(const int *)(code + 3));
        code += is_short ? 4 : 7;
    }
    for (bool is_high; is_high = code[0] == 0x41, (code[is_high] & 0xf8) == 0x58;
         code += 1 + is_high, undone.Rsp += 8)
        registers[(code[is_high] & 7) + 8 * is_high] = *(const DWORD64 *)undone.Rsp;
    DWORD64 target = code[0] == 0xe9   ? (DWORD64)code + 5 + *(const int *)(code + 1)
                     : code[0] == 0xeb ? (DWORD64)code + 2 + (signed char)code[1]
                                       : start + 1;
    bool is_indirect = (code[0] & 0xf8) == 0x48 && code[1] == 0xff && (code[2] & 0x38) == 0x20;
    if (!is_indirect && target > start && target < end)
        return false;
    undone.Rip = *(const DWORD64 *)undone.Rsp;
    undone.Rsp += 8;
    *context = undone;
    return true;
}

static bool unwinds_to_caller(CONTEXT context) {
    for (int depth = 0; depth < DEEPEST && context.Rip != (DWORD64)stepping_returned; depth++) {
        DWORD64 base, frame;
        void *data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);
        if (!entry)
            return depth == 0; // MinGW's stack probe has no unwind data
        if (!undo_jumping_epilogue(&context, base + entry->BeginAddress, base + entry->EndAddress))
            RtlVirtualUnwind(0, base, context.Rip, entry, &context, &data, &frame, NULL);
    }
    return context.Rip == (DWORD64)stepping_returned && context.Rsp == at_entry.Rsp + 8 &&
           context.Rbx == at_entry.Rbx && memcmp(&context.Rbp, &at_entry.Rbp, 3 * 8) == 0 &&
           memcmp(&context.R12, &at_entry.R12, 4 * 8) == 0 &&
           memcmp(&context.Xmm6, &at_entry.Xmm6, VECTOR_COUNT * sizeof(M128A)) == 0;
}

static LONG CALLBACK step(EXCEPTION_POINTERS *exception) {
    CONTEXT *context = exception->ContextRecord;
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
        return EXCEPTION_CONTINUE_SEARCH;
    if (!has_entered)
        at_entry = *context;
    has_entered = context->Rip != (DWORD64)stepping_returned;
    steps++;
    DWORD64 base;
    bool has_data = !has_entered || RtlLookupFunctionEntry(context->Rip, &base, NULL);
    if (!unwinds_to_caller(*context) || (context->Rip == at_entry.Rip && !has_data)) {
        printf("cannot unwind from %llx\n", context->Rip);
        faults++;
    }
    if (has_entered)
        context->EFlags |= TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

int main(void) {
    AddVectoredExceptionHandler(1, step);
    for (Function *const *function = functions; *function; function++)
        printf("%lld %lld, ", call_stepping(*function, 0), call_stepping(*function, 9000));
    printf("\n%d faults in %d steps\n", faults, steps);
    return 0;
}
