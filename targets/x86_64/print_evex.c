// What an EVEX prefix adds to the operands of an instruction: a mask, a broadcast or a rounding.
#include "x86_64/rules.h"

// The bits of the argument, as immintrin.h has them.
enum { CURRENT_DIRECTION = 4, NO_EXCEPTIONS = 8 };

static void print_mask(Printer *printer, const MachineOperand *operand, bool zeroes) {
    if (operand->kind == OPERAND_NONE)
        return;
    buffer_char(printer->out, '{');
    print_register(printer, (Register)operand->index, VIEW_DEFAULT);
    buffer_string(printer->out, zeroes ? "}{z}" : "}");
}

void x86_64_print_mask(Printer *printer, const MachineOperand *operand) {
    print_mask(printer, operand, operand->modifier != MODIFIER_NONE);
}

void x86_64_print_zeroing_mask(Printer *printer, const MachineOperand *operand) {
    print_mask(printer, operand, true);
}

static void print_broadcast(Printer *printer, const MachineOperand *address) {
    if (address_broadcast_lanes(address))
        buffer_format(printer->out, "{1to%u}", address_broadcast_lanes(address));
}

void x86_64_print_vector(Printer *printer, const MachineOperand *operand) {
    x86_64_print_address(printer, operand);
    print_broadcast(printer, operand);
}

void x86_64_print_intel_vector(Printer *printer, const MachineOperand *operand) {
    x86_64_print_intel_address(printer, operand);
    print_broadcast(printer, operand);
}

EmbeddedRounding x86_64_rounding(const Printer *printer, const MachineOperand *operand) {
    if (operand->value == CURRENT_DIRECTION)
        return EMBEDDED_NONE;
    if (operand->value < NO_EXCEPTIONS)
        machine_unsupported(printer->machine, "a rounding that does not suppress exceptions");
    return (EmbeddedRounding)(operand->value - NO_EXCEPTIONS);
}

// The other bits do not matter: such an instruction is exact, or has its own way of rounding.
bool x86_64_is_quiet(const MachineOperand *operand) {
    return operand->value & NO_EXCEPTIONS;
}

static void print_rounding(Printer *printer, const MachineOperand *operand, const char *before,
                           const char *after) {
    static const char names[][3] = {"rn", "rd", "ru", "rz"};
    EmbeddedRounding rounding = x86_64_rounding(printer, operand);
    if (rounding != EMBEDDED_NONE)
        buffer_format(printer->out, "%s{%s-sae}%s", before, names[rounding], after);
}

void x86_64_print_rounding(Printer *printer, const MachineOperand *operand) {
    print_rounding(printer, operand, "", ", ");
}

void x86_64_print_intel_rounding(Printer *printer, const MachineOperand *operand) {
    print_rounding(printer, operand, ", ", "");
}

void x86_64_print_quiet(Printer *printer, const MachineOperand *operand) {
    buffer_string(printer->out, x86_64_is_quiet(operand) ? "{sae}, " : "");
}

void x86_64_print_intel_quiet(Printer *printer, const MachineOperand *operand) {
    buffer_string(printer->out, x86_64_is_quiet(operand) ? ", {sae}" : "");
}
