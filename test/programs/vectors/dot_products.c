// targets: aarch64
// cflags: -mcpu=neoverse-n1
// Sums of bytes and of their products, which the vectoriser turns into partial reductions.
#include <stdint.h>

#include "../Inputs/expect.h"

enum { COUNT = 333 };

#define SUM(name, pragma, A, B, term)                           \
    OPAQUE static int name(const A *a, const B *b, int count) { \
        int sum = 0;                                            \
        _Pragma(pragma) for (int i = 0; i < count; i++) {       \
            sum += (term);                                      \
        }                                                       \
        return sum;                                             \
    }
#define SUMS(F)                                         \
    F(unsigned_products, uint8_t, uint8_t, a[i] * b[i]) \
    F(signed_products, int8_t, int8_t, a[i] * b[i])     \
    F(mixed_products, int8_t, uint8_t, a[i] * b[i])     \
    F(signed_bytes, int8_t, int8_t, ((void)b, a[i]))
#define DEFINE(name, A, B, term)                          \
    SUM(name, "clang loop vectorize(enable)", A, B, term) \
    SUM(name##_by_lane, "clang loop vectorize(disable)", A, B, term)
#define CHECK(name, A, B, term) EXPECT(name(a, b, count) == name##_by_lane(a, b, count));
SUMS(DEFINE)

int main(void) {
    static volatile int count = COUNT;
    uint8_t bytes[2 * COUNT];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * i * 37 >> 2);
    const void *a = bytes, *b = bytes + COUNT;
    SUMS(CHECK)
}
