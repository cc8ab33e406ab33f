// Recognising and printing the constants of floating-point and NEON instructions.
#include "arm_common/immediate.h"

// A float that can be an immediate has an exponent from -3 to 4 and four bits of fraction.
int float_immediate_code(int64_t bits, unsigned width) {
    unsigned fraction_width = width == 32 ? 23 : 52, exponent_width = width - 1 - fraction_width;
    uint64_t word = (uint64_t)bits;
    int exponent = (int)(word >> fraction_width & low_mask(exponent_width)) -
                   (int)low_mask(exponent_width - 1);
    if ((word & low_mask(fraction_width - 4)) || exponent < -3 || exponent > 4)
        return -1;
    int sign = (int)(word >> (width - 1) & 1), fraction = (int)(word >> (fraction_width - 4) & 15);
    return sign << 7 | (exponent + 3) << 4 | fraction;
}

// The number is printed exactly: 128 is a power of two, so the loop over its digits ends.
void print_128ths(Printer *printer, const MachineOperand *number) {
    uint64_t scaled = (uint64_t)(number->value < 0 ? -number->value : number->value);
    buffer_string(printer->out, number->value < 0 ? "#-" : "#");
    buffer_unsigned(printer->out, scaled / 128);
    buffer_char(printer->out, '.');
    do {
        scaled = scaled % 128 * 10;
        buffer_char(printer->out, (char)('0' + scaled / 128));
    } while (scaled % 128);
}

void print_float_immediate(Printer *printer, const MachineOperand *code) {
    MachineOperand number = operand_immediate(float_code_in_128ths(code->value));
    print_128ths(printer, &number);
}

// Ones can be shifted in only in lanes of 32 bits, and only by one byte or two.
static ShiftedByte find_shift(uint64_t word, uint8_t width, bool is_inverted) {
    uint64_t lane = (is_inverted ? ~word : word) & low_mask(width);
    for (unsigned shift = 0; shift < width; shift += 8) {
        uint64_t byte = lane >> shift, below = lane & low_mask(shift);
        bool may_have_ones = width == 32 && shift <= 16;
        if (byte <= UINT8_MAX && (below == 0 || (may_have_ones && below == low_mask(shift))))
            return (ShiftedByte){width, (uint8_t)byte, (uint8_t)shift, below != 0, is_inverted};
    }
    return (ShiftedByte){0};
}

ShiftedByte as_shifted_byte(uint64_t word) {
    ShiftedByte form = {0};
    for (uint8_t width = 8; width <= 32 && !form.lane_width; width *= 2) {
        if (word != replicate(word, width))
            continue;
        form = find_shift(word, width, false);
        if (!form.lane_width)
            form = find_shift(word, width, true);
    }
    return form;
}
