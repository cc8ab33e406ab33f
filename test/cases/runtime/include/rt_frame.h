/* rt_frame.h - a suspended frame, and the values that a record describes in it. */
#ifndef RT_FRAME_H
#define RT_FRAME_H
#include "rt_map.h"

/* Registers go by their DWARF numbers. RT_FPR is the first floating-point
   register; ARM's d0-d31 (DWARF 256-287) are kept at 96-127. */
#if defined __x86_64__
enum { RT_SP = 7, RT_FP = 6, RT_NGPR = 16, RT_FPR = 17, RT_NFPR = 16, RT_RETURN_SLOT = 8 };
#define RT_CALLEE_SAVED(r) ((r) == 3 || (r) == 6 || ((r) >= 12 && (r) <= 15))
#elif defined __aarch64__
enum { RT_SP = 31, RT_FP = 29, RT_NGPR = 31, RT_FPR = 64, RT_NFPR = 32, RT_RETURN_SLOT = 0 };
#define RT_CALLEE_SAVED(r) (((r) >= 19 && (r) <= 29) || ((r) >= 72 && (r) <= 79))
#elif defined __arm__
enum { RT_SP = 13, RT_FP = 11, RT_NGPR = 15, RT_FPR = 96, RT_NFPR = 32, RT_RETURN_SLOT = 0 };
#define RT_CALLEE_SAVED(r) (((r) >= 4 && (r) <= 11) || ((r) >= 104 && (r) <= 111))
#elif defined __powerpc64__
enum { RT_SP = 1, RT_FP = 31, RT_NGPR = 32, RT_FPR = 32, RT_NFPR = 32, RT_RETURN_SLOT = 0 };
enum { RT_CR2 = 70, RT_VR = 77 };
#define RT_CALLEE_SAVED(r)                                                               \
    (((r) >= 14 && (r) <= 31) || ((r) >= 46 && (r) <= 63) || ((r) >= 70 && (r) <= 72) || \
     ((r) >= 97 && (r) <= 108))
#elif defined __riscv
enum { RT_SP = 2, RT_FP = 8, RT_NGPR = 32, RT_FPR = 32, RT_NFPR = 32, RT_RETURN_SLOT = 0 };
#define RT_CALLEE_SAVED(r) \
    ((r) < 64 && ((r) % 32 == 8 || (r) % 32 == 9 || ((r) % 32 >= 18 && (r) % 32 <= 27)))
#else
#error unsupported target
#endif
enum { RT_NREG = 128 };

typedef struct {
    uintptr_t pc, sp;
    const rt_record *record; /* the record at pc, if any */
    void *reg[RT_NREG];      /* where each register's value is kept; NULL if it is lost */
} rt_frame;

/* Index into rt_frame.reg of the whole register that a DWARF number is part of. */
RT_FN int rt_reg_index(int dwarf) {
#if defined __arm__
    if (dwarf >= 256 && dwarf < 288)
        return RT_FPR + dwarf - 256;
    if (dwarf >= 64 && dwarf < 96)
        return RT_FPR + (dwarf - 64) / 2; /* s0-s31 */
    if (dwarf >= 16)
        return -1;
#elif defined __powerpc64__
    /* llc-22 numbers the low half of rN as 1200+N. N is the ABI's number; both are accepted. */
    if (dwarf >= 1200 && dwarf < 1232)
        return dwarf - 1200;
#endif
    return dwarf < RT_NREG ? dwarf : -1;
}

RT_FN void *rt_reg(const rt_frame *f, int dwarf) {
    if (dwarf == RT_SP)
        return (void *)&f->sp;
    int i = rt_reg_index(dwarf);
    RT_CHECK(i >= 0 && f->reg[i], "record %llu names register %d, which holds no value there",
             f->record->id, dwarf);
#if defined __arm__
    if (dwarf >= 64 && dwarf < 96)
        return (char *)f->reg[i] + 4 * (dwarf & 1);
#elif defined __powerpc64__
    if (i >= RT_VR)
        return (char *)f->reg[i] + 8; /* scalars sit in the high half of a vector register */
#endif
    return f->reg[i];
}

/* Storage of a Register or Indirect location, or the address that a Direct one stands for. */
RT_FN void *rt_address(const rt_frame *f, const rt_loc *l) {
    RT_CHECK(!rt_is_constant(l), "record %llu has a constant where storage is needed",
             f->record->id);
    if (l->kind == RT_REGISTER) {
        RT_CHECK(l->offset == 0, "record %llu uses a part of a register other than the lowest",
                 f->record->id);
        return rt_reg(f, l->reg);
    }
    return (char *)(uintptr_t)rt_load(rt_reg(f, l->reg), sizeof(void *)) + l->offset;
}

/* The low `size` bytes of the value. Bits above the IR type are unspecified. */
RT_FN u64 rt_bits(const rt_frame *f, const rt_loc *l, int size) {
    u64 v;
    if (l->kind == RT_CONSTANT)
        v = (i64)l->offset;
    else if (l->kind == RT_CONSTANT_INDEX)
        v = rt_constants[l->offset];
    else if (l->kind == RT_DIRECT)
        v = (uintptr_t)rt_address(f, l);
    else {
        RT_CHECK(l->size >= size, "record %llu gives %d bytes for a value of %d", f->record->id,
                 l->size, size);
        RT_CHECK(l->kind != RT_REGISTER || l->reg >= RT_NGPR || size <= (int)sizeof(void *),
                 "record %llu puts %d bytes in one general register", f->record->id, size);
        v = rt_load(rt_address(f, l), size);
    }
    return rt_load(&v, size);
}
RT_FN i64 rt_i64(const rt_frame *f, const rt_loc *l) {
    return (i64)rt_bits(f, l, 8);
}
RT_FN int rt_i32(const rt_frame *f, const rt_loc *l) {
    return (int32_t)rt_bits(f, l, 4);
}
RT_FN void *rt_ptr(const rt_frame *f, const rt_loc *l) {
    return (void *)(uintptr_t)rt_bits(f, l, sizeof(void *));
}
RT_FN double rt_double(const rt_frame *f, const rt_loc *l) {
    u64 bits = rt_bits(f, l, 8);
    double v;
    memcpy(&v, &bits, 8);
    return v;
}
RT_FN float rt_float(const rt_frame *f, const rt_loc *l) {
#if defined __powerpc64__
    /* A floating-point register holds a float in the format of a double. */
    if (l->kind == RT_REGISTER && rt_reg_index(l->reg) >= RT_FPR) {
        double wide;
        memcpy(&wide, rt_address(f, l), 8);
        return (float)wide;
    }
#endif
    uint32_t bits = rt_bits(f, l, 4);
    float v;
    memcpy(&v, &bits, 4);
    return v;
}

/* Prints one location per letter of `types`: z i1, b i8, h i16, i i32, l i64,
   f float, d double, s pointer to a string, p pointer to an i32. */
RT_FN void rt_print_values(const rt_frame *f, const rt_loc *l, const char *types) {
    for (; *types; types++, l++)
        switch (*types) {
        case 'z': printf(" %d", (int)rt_bits(f, l, 1) & 1); break;
        case 'b': printf(" %d", (int8_t)rt_bits(f, l, 1)); break;
        case 'h': printf(" %d", (int16_t)rt_bits(f, l, 2)); break;
        case 'i': printf(" %d", rt_i32(f, l)); break;
        case 'l': printf(" %lld", rt_i64(f, l)); break;
        case 'f': printf(" %.9g", rt_float(f, l)); break;
        case 'd': printf(" %.17g", rt_double(f, l)); break;
        case 's': printf(" \"%s\"", rt_ptr(f, l) ? (char *)rt_ptr(f, l) : "(null)"); break;
        case 'p': printf(" *%d", *(int *)rt_ptr(f, l)); break;
        }
    printf("\n");
}
#endif
