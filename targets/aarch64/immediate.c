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

static MachineOpcode shifted_byte_opcode(ShiftedByte form) {
    if (form.lane_width == 8)
        return I_MOVI8;
    if (form.lane_width == 16)
        return form.is_inverted ? I_MVNI16 : I_MOVI16;
    if (form.shifts_in_ones)
        return form.is_inverted ? I_MVNI_ONES : I_MOVI_ONES;
    return form.is_inverted ? I_MVNI32 : I_MOVI32;
}

VectorImmediate aarch64_vector_immediate(uint64_t word) {
    if (is_byte_mask(word))
        return (VectorImmediate){I_MOVI64, word, 0};
    ShiftedByte form = as_shifted_byte(word);
    if (form.lane_width)
        return (VectorImmediate){shifted_byte_opcode(form), form.byte, form.shift};
    bool is_single = word == replicate(word, 32);
    int code = float_immediate_code((int64_t)word, is_single ? 32 : 64);
    if (code < 0)
        return (VectorImmediate){0};
    return (VectorImmediate){is_single ? I_VFMOVi32 : I_VFMOVi64, (uint64_t)code, 0};
}
