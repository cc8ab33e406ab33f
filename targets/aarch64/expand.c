// The pseudo-instructions of AArch64 whose steps depend on a constant.
#include "emit/expand.h"
#include "aarch64/hooks.h"
#include "aarch64/rules.h"

// A `mov` of something near the constant, then a `movk` for each piece that differs.
void aarch64_expand_pieces(Printer *printer, MachineOperand result, MachineOperand constant) {
    uint64_t value = (uint64_t)constant.value, start = aarch64_nearest_move_immediate(value);
    expand_to(printer, I_MOV_HEX, result, operand_immediate((int64_t)start));
    for (unsigned shift = 0; shift < 64; shift += 16)
        if ((value ^ start) >> shift & 0xffff)
            expand_to(printer, I_MOVK64, result, result,
                      operand_immediate((uint16_t)(value >> shift)), operand_immediate(shift));
}

// The forms that have no shift take only the first two operands.
void aarch64_expand_vector_immediate(Printer *printer, MachineOperand result, MachineOperand word) {
    VectorImmediate form = aarch64_vector_immediate((uint64_t)word.value);
    expand_to(printer, form.opcode, result, operand_immediate((int64_t)form.value),
              operand_immediate(form.shift));
}
