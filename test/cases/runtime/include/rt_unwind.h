/* rt_unwind.h - steps from a frame to its caller with the ABI's unwind tables
   (.eh_frame, or .ARM.exidx on ARM). The system unwinder is not used because a
   collector needs the addresses of saved registers, not only their values. */
#ifndef RT_UNWIND_H
#define RT_UNWIND_H
#include "rt_frame.h"

RT_FN uintptr_t rt_word(const void *p) {
    RT_CHECK(p, "the unwind table uses a register that was not saved");
    return rt_load(p, sizeof(void *));
}

RT_FN i64 rt_leb(const uint8_t **p, int is_signed) {
    u64 v = 0;
    int shift = 0, byte;
    do {
        byte = *(*p)++;
        v |= (u64)(byte & 127) << shift;
        shift += 7;
    } while (byte & 128);
    return is_signed && (byte & 64) && shift < 64 ? v | ~0ull << shift : v;
}

#if defined __arm__
RT_C const uint32_t __exidx_start[], __exidx_end[];
RT_FN uintptr_t rt_prel31(const uint32_t *p) {
    return (uintptr_t)p + ((int32_t)(*p << 1) >> 1);
}

RT_FN void rt_pop(rt_frame *f, int first, unsigned mask, int size) {
    for (; mask; mask >>= 1, first++)
        if (mask & 1) {
            f->reg[first] = (void *)f->sp;
            f->sp += size;
        }
}

RT_FN void rt_apply_unwind_table(rt_frame *f) {
    const uint32_t *entry = NULL;
    for (const uint32_t *e = __exidx_start; e < __exidx_end && rt_prel31(e) < f->pc; e += 2)
        entry = e + 1;
    RT_CHECK(entry && *entry != 1, "no unwind entry for a managed frame");
    if (!(*entry >> 31))
        entry = (const uint32_t *)rt_prel31(entry);
    int first_bytes = 3, more_words = 0;
    if (!(*entry >> 31))
        more_words = *++entry >> 24; /* after a personality routine */
    else if (*entry >> 24 != 0x80)
        first_bytes = 2, more_words = *entry >> 16 & 255;
    uint8_t code[1028], *end = code;
    for (int w = 0; w <= more_words; w++)
        for (int b = w ? 4 : first_bytes; b--;)
            *end++ = entry[w] >> 8 * b;
    f->reg[14] = f->reg[15] = NULL;
    for (const uint8_t *p = code; p < end && *p != 0xb0;) {
        int op = *p++;
        if (op < 0x40)
            f->sp += 4 * op + 4;
        else if (op < 0x80)
            f->sp -= 4 * (op & 63) + 4;
        else if (op < 0x90)
            rt_pop(f, 4, (op & 15) << 8 | *p++, 4);
        else if (op < 0xa0)
            f->sp = rt_word(f->reg[op & 15]);
        else if (op < 0xb0)
            rt_pop(f, 4, ((2 << (op & 7)) - 1) | (op & 8) << 7, 4);
        else if (op == 0xb1)
            rt_pop(f, 0, *p++, 4);
        else if (op == 0xb2)
            f->sp += 0x204 + 4 * rt_leb(&p, 0);
        else if (op == 0xc8 || op == 0xc9) {
            int range = *p++;
            rt_pop(f, RT_FPR + (op == 0xc8 ? 16 : 0) + (range >> 4), (2 << (range & 15)) - 1, 8);
        } else if (op >= 0xd0 && op < 0xd8)
            rt_pop(f, RT_FPR + 8, (2 << (op & 7)) - 1, 8);
        else
            rt_fail("unwind opcode %#x is not supported", op);
    }
    f->pc = rt_word(f->reg[15] ? f->reg[15] : f->reg[14]);
}
#else
typedef struct {
    void *text, *data, *function;
} rt_fde_bases;
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is libgcc's
RT_C const void *_Unwind_Find_FDE(void *pc, rt_fde_bases *bases);

enum { RT_UNCHANGED, RT_AT_OFFSET, RT_IN_REGISTER };
typedef struct {
    int cfa_reg, cfa_offset;
    struct {
        int how, where;
    } rule[RT_NREG];
} rt_row;

RT_FN void rt_set_rule(rt_row *row, i64 reg, int how, int where) {
    RT_CHECK(reg < RT_NREG, "unwind rule for unknown register %lld", reg);
    row->rule[reg].how = how;
    row->rule[reg].where = where;
}

/* Runs the call frame instructions in [p, end) that take effect before `pc`. */
RT_FN void rt_run_cfi(rt_row *row, const uint8_t *p, const uint8_t *end, uintptr_t at, uintptr_t pc,
                      int code_unit, int data_unit) {
    rt_row initial = *row, remembered[4];
    int depth = 0;
    while (p < end && at < pc) {
        int op = *p++, reg = op & 63;
        if (op >> 6 == 1)
            at += reg * code_unit;
        else if (op >> 6 == 2)
            rt_set_rule(row, reg, RT_AT_OFFSET, rt_leb(&p, 0) * data_unit);
        else if (op >> 6 == 3)
            row->rule[reg] = initial.rule[reg];
        else
            switch (op) {
            case 0x00: break; /* nop */
            case 0x02:
            case 0x03:
            case 0x04: /* advance_loc1, 2, 4 */
                at += rt_load(p, 1 << (op - 2)) * code_unit;
                p += 1 << (op - 2);
                break;
            case 0x05:
            case 0x11: /* offset_extended, offset_extended_sf */
                reg = rt_leb(&p, 0);
                rt_set_rule(row, reg, RT_AT_OFFSET, rt_leb(&p, op == 0x11) * data_unit);
                break;
            case 0x06:
            case 0x07:
            case 0x08: /* restore_extended, undefined, same_value */
                rt_set_rule(row, rt_leb(&p, 0), RT_UNCHANGED, 0);
                break;
            case 0x09: /* register */
                reg = rt_leb(&p, 0);
                rt_set_rule(row, reg, RT_IN_REGISTER, rt_leb(&p, 0));
                break;
            case 0x0a:
                RT_CHECK(depth < 4, "unwind states nest too deeply");
                remembered[depth++] = *row;
                break;
            case 0x0b:
                RT_CHECK(depth > 0, "no unwind state to restore");
                *row = remembered[--depth];
                break;
            case 0x0c:
                row->cfa_reg = rt_leb(&p, 0);
                row->cfa_offset = rt_leb(&p, 0);
                break;
            case 0x0d: row->cfa_reg = rt_leb(&p, 0); break;
            case 0x0e: row->cfa_offset = rt_leb(&p, 0); break;
            case 0x12:
                row->cfa_reg = rt_leb(&p, 0);
                row->cfa_offset = rt_leb(&p, 1) * data_unit;
                break;
            case 0x13: row->cfa_offset = rt_leb(&p, 1) * data_unit; break;
            case 0x2e: rt_leb(&p, 0); break; /* GNU_args_size */
            default: rt_fail("call frame instruction %#x is not supported", op);
            }
    }
}

/* Expects what the GNU assembler makes of .cfi directives: a "z" augmentation and 4-byte addresses.
 */
RT_FN void rt_apply_unwind_table(rt_frame *f) {
    rt_fde_bases bases;
    const uint8_t *fde = (const uint8_t *)_Unwind_Find_FDE((void *)(f->pc - 1), &bases);
    RT_CHECK(fde, "no unwind entry for a managed frame");
    const uint8_t *cie = fde + 4 - rt_load(fde + 4, 4), *p = cie + 9;
    RT_CHECK(*p == 'z', "unexpected CIE augmentation");
    p += strlen((const char *)p) + 1;
    int code_unit = rt_leb(&p, 0), data_unit = rt_leb(&p, 1), return_column = *p++;
    rt_row row;
    memset(&row, 0, sizeof row);
    int skip = rt_leb(&p, 0);
    rt_run_cfi(&row, p + skip, cie + 4 + rt_load(cie, 4), 0, 1, code_unit, data_unit);
    p = fde + 16;
    skip = rt_leb(&p, 0);
    rt_run_cfi(&row, p + skip, fde + 4 + rt_load(fde, 4), (uintptr_t)bases.function, f->pc,
               code_unit, data_unit);

    rt_frame callee = *f;
    f->sp = rt_word(rt_reg(&callee, row.cfa_reg)) + row.cfa_offset;
    for (int r = 0; r < RT_NREG; r++)
        if (row.rule[r].how == RT_AT_OFFSET)
            f->reg[r] = (char *)f->sp + row.rule[r].where;
        else if (row.rule[r].how == RT_IN_REGISTER)
            f->reg[r] = rt_reg(&callee, row.rule[r].where);
    f->pc = rt_word(f->reg[return_column]);
}
#endif

/* Turns `f` into its caller. f->record becomes NULL on leaving managed code. */
RT_FN void rt_step(rt_frame *f) {
    rt_apply_unwind_table(f);
    for (int r = 0; r < RT_NREG; r++)
        if (!RT_CALLEE_SAVED(r))
            f->reg[r] = NULL;
    f->record = rt_record_at(f->pc);
}
#define RT_EACH_FRAME(f, top) for (rt_frame f = *(top); f.record; rt_step(&f))
#endif
