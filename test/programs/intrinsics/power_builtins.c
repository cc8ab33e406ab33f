// targets: ppc64le
// cflags: -mcpu=power9 -mfloat128
// The scalar builtins of PowerPC give what they give when llc compiles them.
#ifdef __powerpc__ // clang-tidy reads the file for the host
#include "show.h"

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void integers(void) {
    SHOW(int, __builtin_ppc_mulhw(a, b) ^ __builtin_ppc_mulhwu(a, c));
    SHOW(long, __builtin_ppc_mulhd(a, b) ^ __builtin_ppc_mulhdu(a, c));
    SHOW(long, __builtin_ppc_maddld(a, b, c) ^ __builtin_ppc_maddhd(a, b, c));
    SHOW(long, __builtin_ppc_maddhdu(a, b, c));
    SHOW(unsigned, __builtin_divwe(a & 0xff, (b & 0xffff) + 999) ^ __builtin_divweu(a & 7, b | 8));
    SHOW(long, __builtin_divde(a & 0xff, (b & 0xffff) + 999) ^ __builtin_divdeu(a & 7, b | 8));
    SHOW(long, __builtin_ppc_cmpb(a, b) ^ __builtin_ppc_popcntb(c) ^ __builtin_bpermd(a, b));
    SHOW(long, __builtin_ppc_setb(a, b) * 4 + __builtin_ppc_cmpeqb(a, b));
    SHOW(int, __builtin_ppc_cmprb(0, a, b) * 2 + __builtin_ppc_cmprb(1, a, c));
    SHOW(unsigned, __builtin_addg6s(a, b) ^ __builtin_cdtbcd(a) ^ __builtin_cbcdtd(c));
    SHOW(unsigned, __builtin_ppc_rlwimi(a, b, 5, 0xf00000ff) ^ __builtin_ppc_rlwnm(a, c, 0xff0));
    SHOW(long, __builtin_ppc_rldimi(a, b, 8, 0xffff00));
}

static void floats(void) {
    SHOW(double, __builtin_ppc_fmsub(a, b, c) + __builtin_ppc_fnmadd(a, c, b));
    SHOW(double, __builtin_ppc_fnmsub(a, b, c) + __builtin_ppc_fnabs(a));
    SHOW(float, __builtin_ppc_fmsubs(a / 9, b, c) + __builtin_ppc_fnmadds(a / 7, c, b));
    SHOW(float, __builtin_ppc_fnmsubs(a / 9, b, c) + __builtin_ppc_fsels(a - b, a, c));
    SHOW(double, __builtin_ppc_fsel(a - b, a, c));
    SHOW(double, __builtin_ppc_fcfid(a) + __builtin_ppc_fcfud(-b));
    SHOW(double, bits_of(__builtin_ppc_fctid(a / 2)) ^ bits_of(__builtin_ppc_fctidz(b / -2)));
    SHOW(double, bits_of(__builtin_ppc_fctudz(a / 2)));
    SHOW(double, (int)(bits_of(__builtin_ppc_fctiw(a / 2)) - bits_of(__builtin_ppc_fctiwz(-b))));
    SHOW(double, (int)bits_of(__builtin_ppc_fctuwz(a / 2)));
    SHOW(double, __builtin_ppc_extract_exp(a) ^ __builtin_ppc_extract_sig(b));
    SHOW(long, __builtin_ppc_insert_exp((double)a, b));
    SHOW(double, __builtin_ppc_compare_exp_lt(a, b) * 2 + __builtin_ppc_compare_exp_gt(a, b));
    SHOW(double, __builtin_ppc_compare_exp_eq(a, b) * 2 + __builtin_ppc_compare_exp_uo(a / b, b));
    SHOW(double, __builtin_ppc_test_data_class(a / b, 0x28));
    SHOW(float, __builtin_ppc_test_data_class(a / b, 0x48));
    SHOW(double, __builtin_unpack_longdouble(__builtin_pack_longdouble(a, b), 1));
    SHOW(double, __builtin_unpack_longdouble(__builtin_pack_longdouble(a, b), 0));
    SHOW(double, (__builtin_setrnd((int)(a > b) + 2), (int)bits_of(__builtin_setrnd(0)) & 3));
    SHOW(int, (__builtin_ppc_mtfsb1(30), (int)bits_of(__builtin_setflm(0)) & 3));
    SHOW(int, (int)bits_of(__builtin_readflm()) & 3);
}

static void quads(void) {
    SHOW(__float128, __builtin_addf128_round_to_odd(a / 7, b));
    SHOW(__float128, __builtin_subf128_round_to_odd(a / 7, b));
    SHOW(__float128, __builtin_mulf128_round_to_odd(a / 7, b));
    SHOW(__float128, __builtin_divf128_round_to_odd(a, b + 1));
    SHOW(__float128, __builtin_sqrtf128_round_to_odd(a));
    SHOW(__float128, __builtin_fmaf128_round_to_odd(a / 7, b, c));
    SHOW(__float128, __builtin_truncf128_round_to_odd(a));
    SHOW(__float128, __builtin_vsx_scalar_extract_expq(a));
    SHOW(__float128, __builtin_ppc_test_data_class(a / b, 0x48));
}

static void memory(void) {
    static _Alignas(8) union {
        unsigned long long doubleword;
        unsigned word;
        unsigned short half;
    } place;
    SHOW(long, (__builtin_ppc_store8r(a, &place.doubleword), __builtin_ppc_load4r(&place.word)));
    SHOW(int, (__builtin_ppc_store4r(a, &place.word), __builtin_ppc_load2r(&place.half)));
    SHOW(int, (__builtin_ppc_store2r(a, &place.half), __builtin_ppc_load8r(&place.doubleword)));
    SHOW(double, (__builtin_ppc_stfiw((int *)&place.word, a / 7), place.word));
    SHOW(int, __builtin_ppc_stwcx((int *)&place.word, __builtin_ppc_lwarx((int *)&place.word) + a));
    SHOW(int, (__builtin_ppc_trap(a & 0), __builtin_ppc_tw(a, a, 24), place.word));
}

int main(void) {
    integers();
    floats();
    quads();
    memory();
    // llc-22 reads this exponent from the wrong register.
    return __builtin_vsx_scalar_insert_exp_qp((__float128)inputs[1], 16383) != 1.5;
}
#endif
