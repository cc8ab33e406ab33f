// Assembly for rare intrinsics on x86-64.
#include "target/snippets.h"
#include "x86_64/hooks.h"

// The start of a long jump through the buffer in rax. It leaves the address to resume at in rcx.
#define RESTORE_FRAME "movq (%rax), %rbp\n\tmovq 8(%rax), %rcx\n\tmovq 16(%rax), %rsp\n\t"

const Snippets x86_64_snippets = {
    .cycle_counter = {"rdtsc\n\t"
                      "shlq $$32, %rdx\n\t"
                      "orq %rdx, %rax",
                      "={rax},~{rdx}"},

    // The x87 and SSE each have a mode of their own, and the two are kept equal.
    .get_rounding = {"fnstcw $1\n\t"
                     "movzwl $1, ${0:k}\n\t"
                     "shrl $$10, ${0:k}\n\t"
                     "andl $$3, ${0:k}",
                     "=&r,=m"},
    .set_rounding = {"imull $$0x400, ${2:k}, ${0:k}\n\t"
                     "fnstcw $1\n\t"
                     "andw $$~0xc00, $1\n\t"
                     "orw ${0:w}, $1\n\t"
                     "fldcw $1\n\t"
                     "shll $$3, ${0:k}\n\t"
                     "stmxcsr $1\n\t"
                     "andl $$~0x6000, $1\n\t"
                     "orl ${0:k}, $1\n\t"
                     "ldmxcsr $1",
                     "=&r,=m,r"},
    .rounding_codes = {3, 0, 2, 1},

    .set_jump = {"leaq 1f(%rip), %rcx\n\t"
                 "movq %rcx, 8(%rax)\n\t"
                 "xorl %eax, %eax\n\t"
                 "jmp 2f\n"
                 "1:\tendbr64\n\t"
                 "movl $$1, %eax\n"
                 "2:",
                 "={rax},{rax}"},
    .long_jump = {RESTORE_FRAME "jmpq *%rcx", "{rax},~{rcx}"},
    .hardened_long_jumps =
        {
            // A retpoline: speculation returns into the loop, while the true path goes to rcx.
            {FEATURE_RETPOLINE_INDIRECT_BRANCHES,
             {RESTORE_FRAME "callq 2f\n"
                            "1:\tpause\n\t"
                            "lfence\n\t"
                            "jmp 1b\n"
                            "2:\tmovq %rcx, (%rsp)\n\t"
                            "retq\n\t"
                            "int3",
              "{rax},~{rcx}"}},
            {FEATURE_HARDEN_SLS_IJMP, {RESTORE_FRAME "jmpq *%rcx\n\tint3", "{rax},~{rcx}"}},
        },
    // rdsspq does nothing if there is no shadow stack, and incsspq pops at most 255 entries.
    .note_shadow_stack = {"xorl ${0:k}, ${0:k}\n\t"
                          "rdsspq $0\n\t"
                          "movq $0, 24($1)",
                          "=&r,r,~{memory}"},
    .pop_shadow_stack = {"xorl ${0:k}, ${0:k}\n\t"
                         "rdsspq $0\n\t"
                         "testq $0, $0\n\t"
                         "jz 2f\n\t"
                         "movq 24($2), $1\n\t"
                         "subq $0, $1\n\t"
                         "jbe 2f\n\t"
                         "shrq $$3, $1\n"
                         "1:\tmovl $$255, ${0:k}\n\t"
                         "cmpq $0, $1\n\t"
                         "cmovbq $1, $0\n\t"
                         "incsspq $0\n\t"
                         "subq $0, $1\n\t"
                         "jnz 1b\n"
                         "2:",
                         "=&r,=&r,r,~{memory}"},
    .custom_event = {".byte 0xeb, 15\n\t.nops 10\n\tcallq __xray_CustomEvent@PLT",
                     "{rdi},{rsi},~{memory}"},
    .typed_event = {".byte 0xeb, 20\n\t.nops 15\n\tcallq __xray_TypedEvent@PLT",
                    "{rdi},{rsi},{rdx},~{memory}"},
    .trampoline = {{"\x49\xbb\0\0\0\0\0\0\0\0" // movabsq $function, %r11
                    "\x49\xba\0\0\0\0\0\0\0\0" // movabsq $chain, %r10
                    "\x49\xff\xe3",            // jmpq *%r11
                    23},
                   .function_offset = 2,
                   .chain_offset = 12},
};
