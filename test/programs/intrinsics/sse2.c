// SSE2's intrinsics, at the edges of what they do.
// targets: x86_64
#include <emmintrin.h>
#include <math.h>

#include "check.h"

static volatile short minus_300 = -300;
static volatile int three = 3, forty = 40;

static int same(__m128i a, __m128i b) {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(a, b)) == 0xffff;
}

int main(void) {
    __m128i x = _mm_set1_epi16(minus_300), zero = _mm_setzero_si128();
    CHECK(same(_mm_slli_epi16(x, three), _mm_set1_epi16(-2400)));
    CHECK(same(_mm_srli_epi32(x, forty), zero) && same(_mm_slli_epi16(x, 16), zero));
    CHECK(same(_mm_srai_epi16(x, forty), _mm_set1_epi16(-1)));
    CHECK(same(_mm_sra_epi16(x, _mm_cvtsi32_si128(three)), _mm_set1_epi16(-38)));
    CHECK(same(_mm_mulhi_epi16(x, x), _mm_set1_epi16(1)));
    CHECK(same(_mm_madd_epi16(x, x), _mm_set1_epi32(180000)));
    CHECK(same(_mm_avg_epu16(x, _mm_set1_epi16(-1)), _mm_set1_epi16(-150)));
    CHECK(same(_mm_sad_epu8(x, zero), _mm_set1_epi64x(4LL * (0xfe + 0xd4))));
    CHECK(_mm_movemask_epi8(_mm_packs_epi16(x, zero)) == 0xff);
    CHECK(same(_mm_packus_epi16(x, x), zero));

    __m128 nan = _mm_set1_ps(NAN), y = _mm_set1_ps(minus_300);
    CHECK(same(_mm_cvttps_epi32(_mm_min_ps(nan, y)), _mm_set1_epi32(-300)));
    CHECK(same(_mm_cvttps_epi32(_mm_max_ps(y, nan)), _mm_set1_epi32(-0x7fffffff - 1)));
    _mm_pause();
    CHECK(__builtin_ia32_rdtsc() != 0);
    return 0;
}
