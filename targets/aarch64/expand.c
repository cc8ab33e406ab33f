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

// The routine's name ends in the size and the ordering of the access.
MachineOperand aarch64_outlined_atomic(Printer *printer, const char *operation,
                                       MachineOperand flags) {
    static const char *const orderings[2][2] = {{"relax", "rel"}, {"acq", "acq_rel"}};
    Node node = {.flags = (uint16_t)flags.value};
    AtomicOrdering ordering = node_ordering(&node);
    Buffer name = {.arena = printer->machine->arena};
    buffer_format(&name, "__aarch64_%s%u_%s", operation, node_access_bytes(&node),
                  orderings[ordering_acquires(ordering)][ordering_releases(ordering)]);
    return expand_routine(printer, buffer_terminated(&name));
}

// The forms that have no shift take only the first two operands.
void aarch64_expand_vector_immediate(Printer *printer, MachineOperand result, MachineOperand word) {
    VectorImmediate form = aarch64_vector_immediate((uint64_t)word.value);
    expand_to(printer, form.opcode, result, operand_immediate((int64_t)form.value),
              operand_immediate(form.shift));
}
