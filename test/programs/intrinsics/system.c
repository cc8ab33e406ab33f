// targets: x86_64
// cflags: -mfsgsbase -mxsave -mxsaveopt -mclflushopt -mclwb -mrdpid -mpku -mtbm -mno-bmi -mshstk -mrtm
// The intrinsics that manage the processor, as far as this one has them and a program may use them.
#include <cpuid.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <x86intrin.h>

#include "check.h"

static volatile uint64_t bits = 0x0123456789abcdef;
static _Alignas(64) uint32_t area[4096];

enum { MXCSR_WORD = 6, ROUND_UP = 0x4000, SSE_STATE = 2, KERNEL_ALLOWS_FSGSBASE = 2 };

int main(void) {
    CHECK(__bextri_u64(bits, 0x0c08) == 0xbcd && __bextri_u64(bits, 0x4038) == 1);
    CHECK(__bextri_u32((uint32_t)bits, 0x0820) == 0 &&
          __bextri_u32((uint32_t)bits, 0x2000) == 0x89abcdef);

    unsigned usual = _mm_getcsr();
    _fxsave64(area);
    CHECK(area[MXCSR_WORD] == usual);
    area[MXCSR_WORD] |= ROUND_UP;
    _fxrstor64(area);
    CHECK(_mm_getcsr() == (usual | ROUND_UP));

    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    if (c & bit_OSXSAVE) {
        _mm_setcsr(usual);
        _xsave64(area, SSE_STATE);
        _mm_setcsr(usual | ROUND_UP);
        _xrstor64(area, SSE_STATE);
        CHECK(_mm_getcsr() == usual);
    }
    if (getauxval(AT_HWCAP2) & KERNEL_ALLOWS_FSGSBASE) {
        CHECK(_readfsbase_u64() == (uint64_t)__builtin_thread_pointer());
        _writegsbase_u64(0x123456789a);
        CHECK(_readgsbase_u64() == 0x123456789a && _readgsbase_u32() == 0x3456789a);
    }
    __cpuid_count(7, 0, a, b, c, d);
    if ((b & bit_CLFLUSHOPT) && (b & bit_CLWB)) {
        area[0] = 5;
        _mm_clwb(area);
        _mm_clflushopt(area);
        CHECK(area[0] == 5);
    }
    if (c & bit_OSPKE) {
        _wrpkru(0x30000000);
        CHECK(_rdpkru_u32() == 0x30000000);
    }
    if (b & bit_RTM) {
        unsigned status = _xbegin();
        if (status == _XBEGIN_STARTED) {
            area[0] = (uint32_t)_xtest();
            _xabort(7);
        }
        CHECK(!_xtest() && area[0] != 1);
        CHECK(!(status & _XABORT_EXPLICIT) || _XABORT_CODE(status) == 7);
    }
}
