// The encodings of immediates.
#include <stddef.h>

#include "aarch64/immediate.h"

bool aarch64_is_logical_immediate(uint64_t value) {
    if (value == 0 || value == UINT64_MAX)
        return false;
    unsigned width = 64;
    while (width > 2 && ((value ^ value >> width / 2) & low_mask(width / 2)) == 0)
        width /= 2;
    return is_run_of_ones(value & low_mask(width)) || is_run_of_ones(~value & low_mask(width));
}

uint64_t aarch64_nearest_move_immediate(uint64_t value) {
    uint64_t piece = UINT64_C(0xffff) << (trailing_zeros(value) & 48);
    uint64_t inverse_piece = UINT64_C(0xffff) << (trailing_zeros(~value) & 48);
    const uint64_t candidates[] = {
        value & piece,        value | ~inverse_piece,     replicate(value, 32),
        replicate(value, 16), replicate(value >> 32, 32), replicate(value >> 16, 16),
        value & ~piece,       value | inverse_piece,
    };
    uint64_t best = candidates[0];
    for (size_t index = 1; index < COUNT_OF(candidates); index++) {
        if (count_pieces(value ^ candidates[index]) < count_pieces(value ^ best) &&
            is_move_immediate64((int64_t)candidates[index]))
            best = candidates[index];
    }
    return best;
}

// Such a float has an exponent from -3 to 4 and four bits of fraction.
int aarch64_float_immediate(int64_t bits, unsigned width) {
    unsigned fraction_width = width == 32 ? 23 : 52, exponent_width = width - 1 - fraction_width;
    uint64_t word = (uint64_t)bits;
    int exponent = (int)(word >> fraction_width & low_mask(exponent_width)) -
                   (int)low_mask(exponent_width - 1);
    if ((word & low_mask(fraction_width - 4)) || exponent < -3 || exponent > 4)
        return -1;
    int sign = (int)(word >> (width - 1) & 1), fraction = (int)(word >> (fraction_width - 4) & 15);
    return sign << 7 | (exponent + 3) << 4 | fraction;
}

// A lane that is one byte moved up, with zeros or with ones below it.
static VectorImmediate shifted_byte(const char *operation, uint64_t lane, unsigned width) {
    static const char *const with_zeros[] = {"", ", lsl #8", ", lsl #16", ", lsl #24"};
    static const char *const with_ones[] = {NULL, ", msl #8", ", msl #16", NULL};
    for (unsigned byte = 0; byte < width / 8; byte++) {
        uint64_t value = lane >> 8 * byte, below = lane & low_mask(8 * byte);
        if (value <= 0xff && below == 0)
            return (VectorImmediate){operation, width == 16 ? "8h" : "4s", value, with_zeros[byte]};
        if (value <= 0xff && below == low_mask(8 * byte) && width == 32 && with_ones[byte])
            return (VectorImmediate){operation, "4s", value, with_ones[byte]};
    }
    return (VectorImmediate){0};
}

VectorImmediate aarch64_vector_immediate(uint64_t word) {
    if (word == (word & replicate(1, 8)) * 0xff)
        return (VectorImmediate){"movi", "2d", word, ""};
    if (word == replicate(word, 8))
        return (VectorImmediate){"movi", "16b", word & 0xff, ""};
    for (unsigned width = 16; width <= 32; width *= 2) {
        if (word != replicate(word, width))
            continue;
        VectorImmediate form = shifted_byte("movi", word & low_mask(width), width);
        if (!form.operation)
            form = shifted_byte("mvni", ~word & low_mask(width), width);
        if (form.operation)
            return form;
    }
    bool is_single = word == replicate(word, 32);
    int code = aarch64_float_immediate((int64_t)word, is_single ? 32 : 64);
    if (code < 0)
        return (VectorImmediate){0};
    return (VectorImmediate){"fmov", is_single ? "4s" : "2d", (uint64_t)code, ""};
}
