// Fills every register, enters a function as a call or an interrupt would, and sees what is left.
#include <stdint.h>
#include <string.h>

void interrupt(void), exception(void), saves_all(void), preserves_all(void), fast_tls(void),
    calls_unsaving(void);
long keeps_frame_pointer(long value);

enum { RAX, RCX, RDX, RBX, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, WORD_COUNT };
enum Entry { BY_CALL, BY_INTERRUPT, BY_EXCEPTION };

struct Registers {
    uint64_t words[WORD_COUNT], vectors[16][4];
} before, after;

void enter(void (*function)(void), enum Entry entry);
extern char resumed[];
void (*entered)(void);
uint64_t saved_stack;

__asm__(".macro each_word operation\n"
        "  offset = 0\n"
        "  .irp r, rax,rcx,rdx,rbx,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n"
        "    \\operation \\r\n"
        "    offset = offset + 8\n"
        "  .endr\n"
        ".endm\n"
        ".macro fill r\n movq before+offset(%rip), %\\r\n .endm\n"
        ".macro read r\n movq %\\r, after+offset(%rip)\n .endm\n"
        ".pushsection .text\n"
        ".globl overwrite_all, overwrite_volatile\n"
        "overwrite_all:\n"
        "  .irp r, rbx,rbp,r12,r13,r14,r15\n movq $-1, %\\r\n .endr\n"
        "overwrite_volatile:\n"
        "  .irp r, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n movq $-1, %\\r\n .endr\n"
        "  vzeroall\n ret\n"
        "enter:\n"
        "  .irp r, rbx,rbp,r12,r13,r14,r15\n pushq %\\r\n .endr\n"
        "  movq %rsp, saved_stack(%rip)\n movq %rdi, entered(%rip)\n andq $-16, %rsp\n"
        "  testl %esi, %esi\n jz 1f\n"
        "  movq %ss, %rax\n pushq %rax\n pushq saved_stack(%rip)\n pushfq\n"
        "  movq %cs, %rax\n pushq %rax\n std\n"
        "1:leaq resumed(%rip), %rax\n pushq %rax\n"
        "  cmpl $2, %esi\n jne 2f\n pushq $14\n"
        "2:each_word fill\n"
        "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "    vmovups before+120+32*\\n(%rip), %ymm\\n\n"
        "  .endr\n"
        "  jmp *entered(%rip)\n"
        "resumed: each_word read\n"
        "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "    vmovups %ymm\\n, after+120+32*\\n(%rip)\n"
        "  .endr\n"
        "  movq saved_stack(%rip), %rsp\n"
        "  .irp r, r15,r14,r13,r12,rbp,rbx\n popq %\\r\n .endr\n"
        "  ret\n"
        ".popsection");

static uint64_t noted_code = 1;

// A handler finds its frame, aligns the stack for its callees, and clears the direction flag.
void note_interrupt(char *address, uint64_t code) {
    enum { DIRECTION = 1 << 10 };
    if (address == resumed && (uintptr_t)__builtin_dwarf_cfa() % 16 == 0 &&
        !(__builtin_ia32_readeflags_u64() & DIRECTION))
        noted_code = code;
}

static int keeps_words(unsigned lost) {
    for (int i = 0; i < WORD_COUNT; i++)
        if (!(lost >> i & 1) && after.words[i] != before.words[i])
            return 0;
    return 1;
}

static int keeps_all_but(void (*function)(void), enum Entry entry, unsigned lost) {
    enter(function, entry);
    return keeps_words(lost) && !memcmp(before.vectors, after.vectors, sizeof after.vectors);
}

int main(void) {
    if (!__builtin_cpu_supports("avx"))
        return 0;
    for (size_t i = 0; i < sizeof before; i++)
        ((unsigned char *)&before)[i] = (unsigned char)(i % 251);
    if (!keeps_all_but(interrupt, BY_INTERRUPT, 0) || noted_code != 0)
        return 1;
    if (!keeps_all_but(exception, BY_EXCEPTION, 0) || noted_code != 14)
        return 2;
    if (!keeps_all_but(saves_all, BY_CALL, 0))
        return 3;
    if (!keeps_all_but(preserves_all, BY_CALL, 1 << R11))
        return 4;
    enter(fast_tls, BY_CALL);
    if (!keeps_words(1 << RAX | 1 << RDI))
        return 5;
    enter(calls_unsaving, BY_CALL);
    if (!keeps_words(~(1U << RBX | 1 << RBP | 15 << R12)))
        return 6;
    return keeps_frame_pointer(0) ? 7 : 0;
}
