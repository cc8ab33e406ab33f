/* rt_patch.h - rewrites code at run time: calls, no-ops and breakpoints. A
   breakpoint hands every register to a callback without disturbing any. */
#ifndef RT_PATCH_H
#define RT_PATCH_H
#include "rt_frame.h"
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* RT_UNIT: size of a no-op or a trap. RT_SCRATCH: the register that patched-in
   code may always use. RT_FIXED: registers that the ABI or the frame layout
   reserves, which live-out lists need not name. */
#if defined __x86_64__
enum { RT_UNIT = 1, RT_SCRATCH = 11 };
static const uint32_t rt_nop = 0x90, rt_trap = 0xcc;
#define RT_FIXED(r) ((r) == RT_SP || (r) == RT_FP)
#elif defined __aarch64__
enum { RT_UNIT = 4, RT_SCRATCH = 16 };
static const uint32_t rt_nop = 0xd503201f, rt_trap = 0xd4200000;
#define RT_FIXED(r) ((r) == RT_FP)
#elif defined __arm__
enum { RT_UNIT = 4, RT_SCRATCH = 12 };
static const uint32_t rt_nop = 0xe320f000, rt_trap = 0xe7f000f0;
#define RT_FIXED(r) ((r) == RT_SP || (r) == RT_FP)
#elif defined __powerpc64__
enum { RT_UNIT = 4, RT_SCRATCH = 12 };
static const uint32_t rt_nop = 0x60000000, rt_trap = 0x7fe00008;
#define RT_FIXED(r) ((r) == RT_SP || (r) == RT_FP || (r) == 2 || (r) == 13)
#elif defined __riscv
enum { RT_UNIT = 2, RT_SCRATCH = 6 };
static const uint32_t rt_nop = 0x0001, rt_trap = 0x9002;
#define RT_FIXED(r) ((r) == RT_SP || (r) == RT_FP || (r) == 3 || (r) == 4)
#endif

RT_FN void rt_write_code(uintptr_t at, const void *code, size_t size) {
    uintptr_t page = at & -(uintptr_t)sysconf(_SC_PAGESIZE);
    RT_CHECK(!mprotect((void *)page, at + size - page, PROT_READ | PROT_WRITE | PROT_EXEC),
             "cannot unprotect code");
    memcpy((void *)at, code, size);
    __builtin___clear_cache((char *)at, (char *)at + size);
}

RT_FN void rt_fill(uintptr_t at, int size, uint32_t instruction) {
    for (int i = 0; i < size; i += RT_UNIT)
        rt_write_code(at + i, &instruction, RT_UNIT);
}

/* Fills [at, at + size) with no-ops and a transfer to `target` through the
   scratch register. A call returns to at + size. Needs at most 16 bytes. */
RT_FN void rt_patch_branch(uintptr_t at, int size, uintptr_t target, int is_call) {
    RT_CHECK(target < 0x80000000u, "the target is above 2 GiB");
    uint32_t lo = target & 0xffff, hi = target >> 16;
#if defined __x86_64__ /* mov $target,%r11d; call or jmp *%r11 */
    uint8_t code[] = {0x41,
                      0xbb,
                      (uint8_t)lo,
                      (uint8_t)(lo >> 8),
                      (uint8_t)hi,
                      (uint8_t)(hi >> 8),
                      0x41,
                      0xff,
                      (uint8_t)(is_call ? 0xd3 : 0xe3)};
#elif defined __aarch64__   /* movz x16; movk x16; blr or br x16 */
    uint32_t code[] = {0xd2800010 | lo << 5, 0xf2a00010 | hi << 5,
                       is_call ? 0xd63f0200 : 0xd61f0200};
#elif defined __arm__       /* movw ip; movt ip; blx or bx ip */
    uint32_t code[] = {0xe300c000 | (lo >> 12) << 16 | (lo & 0xfff),
                       0xe340c000 | (hi >> 12) << 16 | (hi & 0xfff),
                       is_call ? 0xe12fff3c : 0xe12fff1c};
#elif defined __powerpc64__ /* lis r12; ori r12; mtctr r12; bctrl or bctr */
    uint32_t code[] = {0x3d800000 | hi, 0x618c0000 | lo, 0x7d8903a6,
                       is_call ? 0x4e800421u : 0x4e800420u};
#elif defined __riscv       /* lui t1; jalr ra or zero, t1 */
    uint32_t code[] = {0x337 | (((hi << 16 | lo) + 0x800) & 0xfffff000),
                       lo << 20 | (is_call ? 0x300e7 : 0x30067)};
#endif
    rt_fill(at, size - sizeof code, rt_nop);
    rt_write_code(at + size - sizeof code, code, sizeof code);
}
#define rt_patch_call(at, size, target) rt_patch_branch(at, size, (uintptr_t)(target), 1)
#define rt_patch_jump(at, size, target) rt_patch_branch(at, size, (uintptr_t)(target), 0)

/* Points f->reg into a signal context. Returns the place of the program counter. */
RT_FN void *rt_frame_from_signal(rt_frame *f, ucontext_t *context) {
    mcontext_t *m = &context->uc_mcontext;
    memset(f, 0, sizeof *f);
#if defined __x86_64__
    static const int order[16] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                  REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                  REG_R12, REG_R13, REG_R14, REG_R15};
    for (int i = 0; i < 16; i++)
        f->reg[i] = &m->gregs[order[i]], f->reg[RT_FPR + i] = &m->fpregs->_xmm[i];
    f->sp = m->gregs[REG_RSP];
    f->pc = m->gregs[REG_RIP] - 1; /* int3 reports the next instruction */
    return &m->gregs[REG_RIP];
#elif defined __aarch64__
    RT_CHECK(rt_load(m->__reserved, 4) == 0x46508001, "no FP/SIMD state in the signal context");
    for (int i = 0; i < 31; i++)
        f->reg[i] = &m->regs[i];
    for (int i = 0; i < 32; i++)
        f->reg[RT_FPR + i] = m->__reserved + 16 + 16 * i;
    f->sp = m->sp;
    f->pc = m->pc;
    return &m->pc;
#elif defined __arm__
    RT_CHECK(context->uc_regspace[0] == 0x56465001, "no VFP state in the signal context");
    for (int i = 0; i < 15; i++)
        f->reg[i] = (char *)m + __builtin_offsetof(mcontext_t, arm_r0) + 4 * i;
    for (int i = 0; i < 32; i++)
        f->reg[RT_FPR + i] = &context->uc_regspace[2 + 2 * i];
    f->sp = m->arm_sp;
    f->pc = m->arm_pc;
    return &m->arm_pc;
#elif defined __powerpc64__
    for (int i = 0; i < 32; i++) {
        f->reg[i] = &m->gp_regs[i];
        f->reg[RT_FPR + i] = &m->fp_regs[i];
        f->reg[RT_VR + i] = m->v_regs->vrregs[i];
    }
    f->sp = m->gp_regs[1];
    f->pc = m->gp_regs[32];
    return &m->gp_regs[32];
#elif defined __riscv /* the program counter has the place of x0 */
    for (int i = 0; i < 32; i++) {
        f->reg[i] = i ? &m->__gregs[i] : NULL;
        f->reg[RT_FPR + i] = &m->__fpregs.__d.__f[i];
    }
    f->sp = m->__gregs[RT_SP];
    f->pc = m->__gregs[0];
    return &m->__gregs[0];
#endif
}

typedef void rt_callback(rt_frame *f);
typedef struct {
    const rt_record *record;
    rt_callback *callback;
    int skip;
    uint32_t original;
} rt_breakpoint;
static rt_breakpoint rt_breakpoints[64];
static int rt_nbreakpoints;

RT_FN void rt_on_trap(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    rt_frame f;
    void *pc = rt_frame_from_signal(&f, (ucontext_t *)context);
    for (int i = 0; i < rt_nbreakpoints; i++) {
        rt_breakpoint b = rt_breakpoints[i];
        if (b.record->pc != f.pc)
            continue;
        if (!b.skip) {
            rt_write_code(f.pc, &b.original, RT_UNIT);
            rt_breakpoints[i] = rt_breakpoints[--rt_nbreakpoints];
        }
        f.record = b.record;
        b.callback(&f);
        f.pc += b.skip;
        memcpy(pc, &f.pc, sizeof f.pc);
        return;
    }
    rt_fail("ran into a trap in code that the runtime was entitled to overwrite");
}

RT_FN void rt_catch_traps(void) {
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = rt_on_trap;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGILL, &action, NULL);
}

/* With size 0, stops once at each record `id` and then runs the original code.
   Otherwise `callback` takes the place of the `size` bytes of patchpoint `id`. */
RT_FN void rt_break(u64 id, int size, rt_callback *callback) {
    rt_catch_traps();
    rt_record_of(id);
    RT_EACH_RECORD(r, id) {
        int i = 0;
        while (i < rt_nbreakpoints && rt_breakpoints[i].record != r)
            i++;
        if (i == rt_nbreakpoints) {
            RT_CHECK(rt_nbreakpoints++ < 64, "too many breakpoints");
            rt_breakpoints[i].original = rt_load((void *)r->pc, RT_UNIT);
        }
        rt_breakpoints[i].record = r;
        rt_breakpoints[i].callback = callback;
        rt_breakpoints[i].skip = size;
        rt_fill(r->pc, size ? size : RT_UNIT, rt_trap);
    }
}

/* Destroys every general and floating-point register that the live-out list does not protect. */
RT_FN void rt_trash_dead_registers(rt_frame *f) {
    char live[RT_NREG] = {0};
    for (int i = 0; i < f->record->nlive; i++) {
        int r = rt_reg_index(f->record->live[i].reg);
        if (r >= 0)
            live[r] = 1;
#if defined __arm__
        if (r >= RT_FPR && f->record->live[i].size == 16)
            live[r + 1] = 1; /* a q register */
#endif
    }
    for (int r = 0; r < RT_NREG; r++)
        if (f->reg[r] && !live[r] && !RT_FIXED(r))
            memset(f->reg[r], 0xa5, r < RT_NGPR ? sizeof(void *) : 8);
}
#endif
