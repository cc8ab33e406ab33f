// GCC's constraints and operand modifiers for ARM.
#include "machine/inline_asm.h"

#include "arm/hooks.h"
#include "emit/printer.h"

// ---- Constraints ----

static bool in_core(AsmConstraint *constraint) {
    return asm_in_class(constraint, CLASS_GPR, VT_I32);
}

static bool in_vfp(AsmConstraint *constraint, ClassId singles, ClassId doubles, ClassId quads) {
    unsigned bits = vt_bits(constraint->type);
    if (bits == 128)
        return asm_in_class(constraint, quads, VT_V4I32);
    return bits <= 64 && (bits <= 32 ? asm_in_class(constraint, singles, VT_F32)
                                     : asm_in_class(constraint, doubles, VT_F64));
}

static Register register_named(Text name) {
    static const struct {
        const char *name;
        Register reg;
    } aliases[] = {{"sb", REG_R9},  {"sl", REG_R10}, {"fp", REG_R11},
                   {"ip", REG_R12}, {"r13", REG_SP}, {"r14", REG_LR}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_is(name, aliases[i].name))
            return aliases[i].reg;
    int argument = text_index_in(name, "a1 a2 a3 a4 v1 v2 v3 v4 v5 v6 v7 v8", ' ');
    if (argument >= 0)
        return (Register)(REG_R0 + argument);
    for (unsigned reg = REG_R0; reg <= REG_Q15; reg++)
        if (text_is(name, arm_tables.registers[reg].name))
            return reg;
    return NO_REGISTER;
}

// State in which compiled code keeps nothing.
static bool is_never_live(Text name) {
    return text_index_in(name,
                         "cc pc r15 apsr apsr_nzcv cpsr spsr itstate fpscr fpscr_nzcv fpscr_nzcvqc "
                         "fpscr_rm fpexc fpsid fpinst fpinst2 vpr p0",
                         ' ') >= 0;
}

static bool classify_register(Text name, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (is_never_live(name))
        return asm_is_never_live(constraint);
    Register reg = register_named(name);
    if (reg <= REG_PC)
        in_core(constraint);
    else if (reg < REG_Q0)
        asm_in_class(constraint, reg < REG_D0 ? CLASS_SINGLE : CLASS_DOUBLE,
                     reg < REG_D0 ? VT_F32 : VT_F64);
    else
        asm_in_class(constraint, CLASS_QUAD, VT_V4I32);
    return reg != NO_REGISTER && asm_in_register(constraint, reg);
}

static bool is_inverted_immediate(int64_t value) {
    return arm_is_immediate(~value);
}

static bool is_negated_immediate(int64_t value) {
    return arm_is_immediate(-value);
}

static bool is_shift_or_bit(int64_t value) {
    return (value >= 0 && value <= 32) || is_power_of_two((uint32_t)value);
}

static bool classify_letter(char letter, AsmConstraint *constraint) {
    switch (letter) {
    case 'r':
    case 'l': return in_core(constraint);
    case 'w': return in_vfp(constraint, CLASS_SINGLE, CLASS_DOUBLE, CLASS_QUAD);
    case 't': return in_vfp(constraint, CLASS_SINGLE, CLASS_LOWER_DOUBLE, CLASS_LOW_QUAD);
    case 'x':
        return in_vfp(constraint, CLASS_LOW_SINGLE, CLASS_LOWEST_DOUBLE, CLASS_LOW_QUAD) &&
               (constraint->class_id != CLASS_LOW_QUAD || asm_among(constraint, REG_Q0, 4, 1));
    case 'm': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_IF_SHORT_OF_REGISTERS);
    case 'Q': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    case 'I': return asm_in_set(constraint, INT32_MIN, UINT32_MAX, arm_is_immediate);
    case 'J': return asm_in_range(constraint, -4095, 4095);
    case 'K': return asm_in_set(constraint, INT32_MIN, UINT32_MAX, is_inverted_immediate);
    case 'L': return asm_in_set(constraint, INT32_MIN, UINT32_MAX, is_negated_immediate);
    case 'M': return asm_in_set(constraint, INT32_MIN, UINT32_MAX, is_shift_or_bit);
    case 'j': return asm_in_range(constraint, 0, UINT16_MAX);
    default: return false;
    }
}

static bool classify_code(Text code, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (code.length == 2 && code.bytes[0] == 'U')
        return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    if (text_is(code, "Te"))
        return in_core(constraint) && asm_among(constraint, REG_R0, 8, 2);
    if (text_is(code, "To"))
        return in_core(constraint) && asm_among(constraint, REG_R1, 6, 2);
    return code.length == 1 && classify_letter(code.bytes[0], constraint);
}

// ---- Printing ----

static bool print_constant(Printer *printer, const MachineOperand *operand, char modifier) {
    bool is_number = operand->kind == OPERAND_IMMEDIATE;
    if (is_number && (modifier == 'B' || modifier == 'L')) {
        buffer_signed(printer->out, modifier == 'B' ? ~operand->value : operand->value & 0xffff);
        return true;
    }
    if (is_number && modifier != 'a')
        buffer_char(printer->out, '#');
    print_operand(printer, operand);
    return modifier == 0 || strchr("aPq", modifier);
}

static void print_memory(Printer *printer, const MachineOperand *base) {
    buffer_char(printer->out, '[');
    print_operand(printer, base);
    if (base->value)
        buffer_format(printer->out, ", #%d", (int)base->value);
    buffer_char(printer->out, ']');
}

// The operand's registers, and those of all the operands in registers that follow it.
static void print_register_list(Printer *printer, const MachineOperand *first) {
    const MachineInstruction *instruction = printer->instruction;
    const char *before = "{";
    array_for_each (operand, &asm_statement_of(instruction)->operands) {
        const MachineOperand *parts = &instruction->operands[operand->first_part];
        if (parts < first || (operand->direction == ASM_INPUT && operand->tied_to != NOT_TIED))
            continue;
        for (uint32_t i = 0; asm_is_in_registers(operand) && i < operand->part_count; i++) {
            buffer_string(printer->out, before);
            print_operand(printer, &parts[i]);
            before = ", ";
        }
    }
    buffer_char(printer->out, '}');
}

// Prints an operand under one of GCC's modifiers. Returns false if the modifier does not suit it.
static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (constraint->kind == ASM_IMMEDIATE)
        return print_constant(printer, operand, modifier);
    if (constraint->kind == ASM_MEMORY && modifier == 'm') { // the base alone
        print_operand(printer, operand);
        return operand->value == 0;
    }
    if (constraint->kind == ASM_MEMORY || modifier == 'a') {
        print_memory(printer, operand);
        return modifier == 0 || modifier == 'a';
    }
    bool is_pair = constraint->class_id == CLASS_GPR && vt_bits(constraint->type) == 64;
    switch (modifier) {
    case 0:
    case 'P': // a d register
    case 'q': // a q register
    case 'Q': // the low half of a pair
        print_operand(printer, operand);
        return true;
    case 'H':
    case 'R': // its high half
        if (is_pair)
            print_operand(printer, operand + 1);
        return is_pair;
    case 'M': print_register_list(printer, operand); return true;
    case 'e':
    case 'f': // the halves of a q register
        print_register(printer, (Register)operand->index, modifier == 'e' ? VIEW_L : VIEW_H);
        return operand->index >= REG_Q0;
    case 'y': // an s register, as a lane of a d register
        if (constraint->register_type != VT_F32)
            return false;
        print_register(printer, (Register)operand->index, VIEW_L);
        return true;
    default: return false;
    }
}

static const AssemblerMode modes[] = {
    {".thumb .thumb_func .force_thumb .code", "", "\t.arm\n"},
    {".syntax", "", "\t.syntax unified\n"},
    {0},
};

const InlineAsmHooks arm_inline_asm = {
    .classify_code = classify_code,
    .classify_register = classify_register,
    .print_operand = print_asm_operand,
    .usual_immediate = "I",
    .usual_float = "w",
    .modes = modes,
    .feature_directives = ".arch .arch_extension .cpu .fpu",
};
