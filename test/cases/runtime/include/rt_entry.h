/* rt_entry.h - calls from managed code into the runtime.

     RT_ENTRY(name) { ... use top and arg[0..3] ...; return result; }

   defines `name` as an assembly stub that saves the registers, the stack
   pointer and the return address, and runs the body with the caller's frame in
   `top`. Afterwards the callee-saved registers are reloaded, with any changes,
   and the caller-saved ones are filled with junk. The body may throw, and may
   call rt_step(top) to drop frames and return to an outer one. */
#ifndef RT_ENTRY_H
#define RT_ENTRY_H
#include "rt_unwind.h"

/* The stubs know this layout: gpr at 0, fpr at 256, pc at 512, sp at 520, cr at 528, vr at 544. */
typedef struct {
    union {
        uintptr_t gpr[32];
        u64 gpr_space[32];
    };
    u64 fpr[32], pc, sp, cr, unused;
#if defined __powerpc64__
    u64 vr[12][2]; /* v20-v31 */
#endif
} rt_saved;

#if defined __x86_64__
static const int rt_arg_reg[4] = {5, 4, 1, 2}, rt_result_reg = 0;
#define RT_STUB(name)                                                                       \
    ".cfi_startproc\n sub $552,%rsp\n .cfi_adjust_cfa_offset 552\n"                         \
    ".set rt_n,0\n .irp r,rax,rdx,rcx,rbx,rsi,rdi,rbp,rsp,r8,r9,r10,r11,r12,r13,r14,r15\n"  \
    " mov %\\r,8*rt_n(%rsp)\n .set rt_n,rt_n+1\n .endr\n"                                   \
    ".irp n,3,6,12,13,14,15\n .cfi_offset \\n,8*\\n-560\n .endr\n"                          \
    " mov 552(%rsp),%rax\n mov %rax,512(%rsp)\n lea 560(%rsp),%rax\n mov %rax,520(%rsp)\n"  \
    " mov %rsp,%rdi\n call " #name "_bridge\n"                                              \
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n movq 256+8*\\n(%rsp),%xmm\\n\n .endr\n" \
    ".set rt_n,0\n .irp r,rax,rdx,rcx,rbx,rsi,rdi,rbp,r11,r8,r9,r10,r11,r12,r13,r14,r15\n"  \
    " mov 8*rt_n(%rsp),%\\r\n .set rt_n,rt_n+1\n .endr\n"                                   \
    " mov 512(%rsp),%r11\n mov 520(%rsp),%rsp\n jmp *%r11\n .cfi_endproc\n"
#elif defined __aarch64__
static const int rt_arg_reg[4] = {0, 1, 2, 3}, rt_result_reg = 0;
#define RT_0_29 "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29"
#define RT_STUB(name)                                                                \
    ".cfi_startproc\n sub sp,sp,#544\n .cfi_def_cfa_offset 544\n"                    \
    ".irp n," RT_0_29 "\n str x\\n,[sp,#8*\\n]\n str d\\n,[sp,#256+8*\\n]\n .endr\n" \
    ".irp n,19,20,21,22,23,24,25,26,27,28,29\n .cfi_offset \\n,8*\\n-544\n .endr\n"  \
    ".irp n,8,9,10,11,12,13,14,15\n .cfi_offset d\\n,256+8*\\n-544\n .endr\n"        \
    " str x30,[sp,#512]\n .cfi_offset 30,-32\n add x0,sp,#544\n str x0,[sp,#520]\n"  \
    " mov x0,sp\n bl " #name "_bridge\n"                                             \
    ".irp n," RT_0_29 "\n ldr x\\n,[sp,#8*\\n]\n ldr d\\n,[sp,#256+8*\\n]\n .endr\n" \
    " ldr x30,[sp,#512]\n ldr x16,[sp,#520]\n mov sp,x16\n ret\n .cfi_endproc\n"
#elif defined __arm__
static const int rt_arg_reg[4] = {0, 1, 2, 3}, rt_result_reg = 0;
/* Built from the top down, in steps that the unwind directives can describe. */
#define RT_STUB(name)                                                                         \
    ".fnstart\n .pad #28\n sub sp,sp,#28\n .save {lr}\n push {lr}\n"                          \
    ".pad #128\n sub sp,sp,#128\n .vsave {d8-d15}\n vpush {d8-d15}\n"                         \
    ".pad #272\n sub sp,sp,#272\n .save {r4-r11}\n push {r4-r11}\n .pad #16\n push {r0-r3}\n" \
    " add r0,sp,#544\n str r0,[sp,#520]\n mov r0,sp\n bl " #name "_bridge\n"                  \
    " add r0,sp,#256\n vldm r0,{d0-d15}\n ldm sp,{r0-r11}\n"                                  \
    " ldr lr,[sp,#512]\n ldr ip,[sp,#520]\n mov sp,ip\n bx lr\n .fnend\n"
#elif defined __powerpc64__
static const int rt_arg_reg[4] = {3, 4, 5, 6}, rt_result_reg = 3;
#define RT_14_31 "14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define RT_20_31 "20,21,22,23,24,25,26,27,28,29,30,31"
/* rt_saved follows the 32-byte frame header. The stub sets up the TOC pointer
   itself, so it has one entry point and does not need r12. */
#define RT_STUB(name)                                                                     \
    ".cfi_startproc\n mflr 0\n std 0,16(1)\n stdu 1,-768(1)\n .cfi_def_cfa_offset 768\n " \
    ".cfi_offset 65,16\n"                                                                 \
    " std 0,32+512(1)\n addi 0,1,768\n std 0,32+520(1)\n mfcr 0\n std 0,32+528(1)\n"      \
    ".irp n,3,4,5,6\n std \\n,32+8*\\n(1)\n .endr\n"                                      \
    ".irp n," RT_14_31 "\n std \\n,32+8*\\n(1)\n .cfi_offset \\n,32+8*\\n-768\n"          \
    " stfd \\n,288+8*\\n(1)\n .cfi_offset 32+\\n,288+8*\\n-768\n .endr\n"                 \
    ".irp n," RT_20_31 "\n li 0,576+16*(\\n-20)\n stvx \\n,1,0\n .endr\n"                 \
    " lis 2,.TOC.@ha\n addi 2,2,.TOC.@l\n addi 3,1,32\n bl " #name "_bridge\n nop\n"      \
    ".irp n," RT_20_31 "\n li 0,576+16*(\\n-20)\n lvx \\n,1,0\n .endr\n"                  \
    ".irp n,3,4,5,6,7,8,9,10,11,12," RT_14_31                                             \
    "\n ld \\n,32+8*\\n(1)\n lfd \\n,288+8*\\n(1)\n .endr\n"                              \
    " ld 0,32+528(1)\n mtcr 0\n ld 0,32+512(1)\n mtlr 0\n ld 1,32+520(1)\n blr\n .cfi_endproc\n"
#elif defined __riscv
static const int rt_arg_reg[4] = {10, 11, 12, 13}, rt_result_reg = 10;
#define RT_5_31 "5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define RT_STUB(name)                                                           \
    ".cfi_startproc\n addi sp,sp,-544\n .cfi_def_cfa_offset 544\n"              \
    ".irp n," RT_5_31 "\n sd x\\n,8*\\n(sp)\n fsd f\\n,256+8*\\n(sp)\n .endr\n" \
    ".irp n,8,9,18,19,20,21,22,23,24,25,26,27\n .cfi_offset \\n,8*\\n-544\n"    \
    " .cfi_offset 32+\\n,256+8*\\n-544\n .endr\n"                               \
    " sd ra,512(sp)\n .cfi_offset 1,-32\n addi a0,sp,544\n sd a0,520(sp)\n"     \
    " mv a0,sp\n call " #name "_bridge\n"                                       \
    ".irp n," RT_5_31 "\n ld x\\n,8*\\n(sp)\n .endr\n"                          \
    ".irp n,0,1,2,3,4," RT_5_31 "\n fld f\\n,256+8*\\n(sp)\n .endr\n"           \
    " ld ra,512(sp)\n ld sp,520(sp)\n ret\n .cfi_endproc\n"
#endif

#if defined __thumb__
#define RT_MODE_IN ".arm\n"
#define RT_MODE_OUT ".thumb\n"
#else
#define RT_MODE_IN ""
#define RT_MODE_OUT ""
#endif

/* The place of register `r` in the stub's save area, and its size. */
RT_FN void *rt_saved_reg(rt_saved *s, int r, int *size) {
    *size = r < RT_NGPR ? sizeof(void *) : 8;
    if (r < RT_NGPR)
        return &s->gpr[r];
    if (r >= RT_FPR && r < RT_FPR + RT_NFPR)
        return &s->fpr[r - RT_FPR];
#if defined __powerpc64__
    if (r >= RT_CR2 && r < RT_CR2 + 3)
        return *size = 0, &s->cr; /* fields are merged one by one */
    if (r >= RT_VR + 20 && r < RT_VR + 32)
        return *size = 16, s->vr[r - RT_VR - 20];
#endif
    return NULL;
}

RT_FN void rt_enter(rt_saved *s, const char *name, u64 (*body)(rt_frame *, const uintptr_t *)) {
    rt_frame top;
    uintptr_t arg[4];
    int size;
    for (int i = 0; i < 4; i++)
        arg[i] = s->gpr[rt_arg_reg[i]];
    for (int r = 0; r < RT_NREG; r++)
        top.reg[r] = RT_CALLEE_SAVED(r) ? rt_saved_reg(s, r, &size) : NULL;
    top.pc = (uintptr_t)s->pc;
    top.sp = (uintptr_t)s->sp;
    top.record = rt_record_at(top.pc);
    RT_CHECK(top.record, "no record at the return address of a call to %s", name);
    RT_CHECK(top.sp % (2 * sizeof(void *)) == 0, "the stack is misaligned in record %llu",
             top.record->id);

    u64 result = body(&top, arg);

    for (int r = 0; r < RT_NREG; r++) {
        void *slot = rt_saved_reg(s, r, &size);
        if (slot && RT_CALLEE_SAVED(r))
            memmove(slot, top.reg[r], size);
        else if (slot)
            memset(slot, 0xa5, size);
    }
#if defined __powerpc64__
    for (int field = 2; field <= 4; field++) {
        u64 mask = 0xf0000000u >> 4 * field;
        s->cr = (s->cr & ~mask) | (rt_load(top.reg[RT_CR2 + field - 2], 4) & mask);
    }
#endif
    memcpy(&s->gpr[rt_result_reg], &result, 8); /* r0 and r1 on ARM */
    s->pc = top.pc;
    s->sp = top.sp;
}

#define RT_ENTRY(name)                                                                           \
    __asm__(".pushsection .text\n" RT_MODE_IN ".p2align 2\n.globl " #name "\n.type " #name       \
            ",%function\n" #name ":\n" RT_STUB(name) ".size " #name ",.-" #name "\n" RT_MODE_OUT \
                                                     ".popsection\n");                           \
    RT_C void name(void);                                                                        \
    static u64 name##_body(rt_frame *top, const uintptr_t *arg);                                 \
    RT_DEF void name##_bridge(rt_saved *s) {                                                     \
        rt_enter(s, #name, name##_body);                                                         \
    }                                                                                            \
    static u64 name##_body(__attribute__((unused)) rt_frame *top,                                \
                           __attribute__((unused)) const uintptr_t *arg)
#endif
