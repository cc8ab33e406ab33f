// The encodings of immediates.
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
// A lane that is one byte with zeros above it. Below it are zeros for the instruction `plain`, and
// ones for `with_ones`, which may be 0.
static VectorImmediate shifted_byte(uint64_t lane, unsigned width, MachineOpcode plain,
                                    MachineOpcode with_ones) {
    for (unsigned shift = 0; shift < width; shift += 8) {
        uint64_t value = lane >> shift, below = lane & low_mask(shift);
        if (value <= 0xff && below == 0)
            return (VectorImmediate){plain, value, shift};
        if (value <= 0xff && below == low_mask(shift) && with_ones && shift <= 16)
            return (VectorImmediate){with_ones, value, shift};
    }
    return (VectorImmediate){0};
}

VectorImmediate aarch64_vector_immediate(uint64_t word) {
    if (word == (word & replicate(1, 8)) * 0xff)
        return (VectorImmediate){I_MOVI64, word, 0};
    if (word == replicate(word, 8))
        return (VectorImmediate){I_MOVI8, word & 0xff, 0};
    bool repeats_half = word == replicate(word, 16), is_single = word == replicate(word, 32);
    VectorImmediate form = {0};
    if (repeats_half)
        form = shifted_byte((uint16_t)word, 16, I_MOVI16, 0);
    if (repeats_half && !form.opcode)
        form = shifted_byte((uint16_t)~word, 16, I_MVNI16, 0);
    if (is_single && !form.opcode)
        form = shifted_byte((uint32_t)word, 32, I_MOVI32, I_MOVI_ONES);
    if (is_single && !form.opcode)
        form = shifted_byte((uint32_t)~word, 32, I_MVNI32, I_MVNI_ONES);
    if (form.opcode)
        return form;
    int code = aarch64_float_immediate((int64_t)word, is_single ? 32 : 64);
    if (code < 0)
        return (VectorImmediate){0};
    return (VectorImmediate){is_single ? I_VFMOVi32 : I_VFMOVi64, (uint64_t)code, 0};
}
