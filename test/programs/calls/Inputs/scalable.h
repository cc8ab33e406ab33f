// Compiled by both iselc and gcc, with different names for SIDE and OTHER. Each calls the other.
#include <arm_sve.h>

#define JOIN(side, name) side##_##name
#define NAME(side, name) JOIN(side, name)
#define EIGHT(x) x(0) x(1) x(2) x(3) x(4) x(5) x(6) x(7)
#define MORE(x) EIGHT(x) x(8) x(9) x(10) x(11) x(12) x(13) x(14) x(15) x(16) x(17)

void NAME(OTHER, overwrite)(void);
svint32_t NAME(OTHER, overwrite_most)(svint32_t);
svint32x2_t NAME(OTHER, many)(double, svint32x4_t, svint32x3_t, svint32_t, svbool_t, svbool_t,
                              svbool_t, svbool_t, svbool_t, int);

// Overwrites every scalable register that the usual convention lets it.
void NAME(SIDE, overwrite)(void) {
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n pfalse p\\n\\().b\n.endr\n"
                     ".irp n,8,9,10,11,12,13,14,15\n fmov d\\n, d\\n\n.endr\n"
                     ".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "fmov d\\n, xzr\n.endr");
}

svint32_t NAME(SIDE, overwrite_most)(svint32_t kept) {
    NAME(OTHER, overwrite)();
    return kept;
}

svint32x2_t NAME(SIDE, many)(double first, svint32x4_t four, svint32x3_t three,
                             svint32_t by_address, svbool_t a, svbool_t b, svbool_t c, svbool_t d,
                             svbool_t also, int last) {
    svint32_t sum = svadd_m(also, svget4(four, 3), svadd_z(d, svget3(three, 2), by_address));
    return svcreate2(sum, svdup_s32((int)first + last + svcntp_b32(a, svand_z(b, b, c))));
}

static int is_series(svint32_t vector, int start, int step) {
    return !svptest_any(svptrue_b32(), svcmpne(svptrue_b32(), vector, svindex_s32(start, step)));
}

// Whether the other's functions take their arguments and preserve their registers as they should.
int NAME(SIDE, agrees)(int size) {
    volatile char dynamic[size];
    svbool_t all = svptrue_b32(), three = svwhilelt_b32(0, 3);
    svint32_t zero = svdup_s32(0), numbers = svindex_s32(0, 1);
    dynamic[0] = 1;
#define MAKE(n)                                      \
    svint32_t vector##n = svindex_s32(n, 2);         \
    svbool_t predicate##n = svwhilelt_b8(0, n % 16); \
    __asm__ volatile("" : "+w"(vector##n), "+Upa"(predicate##n));
    MORE(MAKE)
    int good = is_series(NAME(OTHER, overwrite_most)(numbers), 0, 1);
    svint32x2_t result =
        NAME(OTHER, many)(10, svcreate4(zero, zero, zero, numbers), svcreate3(zero, zero, numbers),
                          numbers, all, all, three, all, all, 20);
    good &= is_series(svget2(result, 0), 0, 3) && is_series(svget2(result, 1), 33, 0);
    NAME(OTHER, overwrite)();
#define CHECK(n) \
    good &= is_series(vector##n, n, 2) && svcntp_b8(svptrue_b8(), predicate##n) == n % 16;
    MORE(CHECK)
    return good && dynamic[0];
}
