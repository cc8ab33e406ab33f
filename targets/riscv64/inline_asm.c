// GCC's constraints and operand modifiers for RISC-V.
#include "machine/inline_asm.h"
#include "riscv64/hooks.h"

// ---- Constraints ----

static bool in_general(AsmConstraint *constraint) {
    return asm_in_class(constraint, CLASS_GPR, vt_bits(constraint->type) <= 32 ? VT_I32 : VT_I64);
}

static bool in_float(AsmConstraint *constraint) {
    unsigned bits = vt_bits(constraint->type);
    return bits != 16 && bits <= 64 &&
           asm_in_class(constraint, CLASS_FPR, bits == 32 ? VT_F32 : VT_F64);
}

// Finds a register by its number, as "x10", or by the ABI's name, as "a0". NO_REGISTER if it fails.
static Register find_register(Text name) {
    int general = asm_register_number(name, "x", 32), floating = asm_register_number(name, "f", 32);
    if (general >= 0 || floating >= 0)
        return (Register)(general >= 0 ? REG_ZERO + general : REG_FT0 + floating);
    for (unsigned reg = REG_ZERO; reg <= REG_FT11; reg++)
        if (text_is(name, riscv64_tables.registers[reg].name))
            return (Register)reg;
    return text_is(name, "fp") ? REG_S0 : NO_REGISTER;
}

// State in which compiled code keeps nothing.
static bool is_never_live(Text name) {
    return asm_register_number(name, "v", 32) >= 0 ||
           text_index_in(name, "cc fcsr fflags frm vl vtype vxrm vxsat sf.vcix_state", ' ') >= 0;
}

static bool classify_register(Text name, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    Register reg = find_register(name);
    if (reg == NO_REGISTER || (reg == REG_ZERO && constraint->type == VT_VOID))
        return (reg || is_never_live(name)) && asm_is_never_live(constraint);
    return (is_float_register(reg) ? in_float : in_general)(constraint) &&
           asm_in_register(constraint, reg);
}

static bool classify_letter(char letter, AsmConstraint *constraint) {
    switch (letter) {
    case 'r': return in_general(constraint);
    case 'R': return in_general(constraint) && asm_among(constraint, REG_A0, 11, 2); // an even pair
    case 'f': return in_float(constraint);
    case 'm': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_IF_SHORT_OF_REGISTERS);
    case 'A': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    case 'I': return asm_in_range(constraint, -2048, 2047);
    case 'J': return asm_in_range(constraint, 0, 0);
    case 'K': return asm_in_range(constraint, 0, 31);
    case 'S': return asm_is_symbol(constraint);
    default: return false;
    }
}

static bool classify_code(Text code, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    // The registers that a compressed instruction can name.
    if (text_is(code, "cr"))
        return in_general(constraint) && asm_among(constraint, REG_S1, 7, 1);
    if (text_is(code, "cf"))
        return in_float(constraint) && asm_among(constraint, REG_FS0, 8, 1);
    return code.length == 1 && classify_letter(code.bytes[0], constraint);
}

// ---- Printing ----

// `z` prints a zero as the zero register, `i` prints that letter for a constant, and `N` prints a
// register's number.
static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (constraint->kind == ASM_MEMORY || modifier == 'a') {
        buffer_format(printer->out, "%d(", (int)operand->value);
        print_operand(printer, operand);
        buffer_char(printer->out, ')');
        return operand->kind == OPERAND_REGISTER && (modifier == 0 || modifier == 'a');
    }
    bool is_constant = constraint->kind == ASM_IMMEDIATE;
    if (modifier == 'i')
        buffer_string(printer->out, is_constant ? "i" : "");
    else if (modifier == 'N' && !is_constant)
        buffer_unsigned(printer->out, (operand->index - REG_ZERO) % 32);
    else if (modifier == 'z' && operand->kind == OPERAND_IMMEDIATE && operand->value == 0)
        print_register(printer, REG_ZERO, 0);
    else if (modifier == 0 || modifier == 'z')
        print_operand(printer, operand);
    else
        return false;
    return true;
}

const InlineAsmHooks riscv64_inline_asm = {
    .classify_code = classify_code,
    .classify_register = classify_register,
    .print_operand = print_asm_operand,
    .usual_immediate = "I",
    .usual_float = "f",
    .long_mnemonics = "li",
    .modes = (const AssemblerMode[]){{0}},
    .feature_directives = ".option",
};
