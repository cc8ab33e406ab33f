// GCC's constraints and operand modifiers for ARM.
#include "machine/inline_asm.h"

#include "arm/hooks.h"
#include "emit/printer.h"

static bool in_class(AsmConstraint *constraint, AsmConstraintKind kind, ClassId class_id) {
    constraint->kind = kind;
    constraint->class_id = class_id;
    constraint->register_type = class_id == CLASS_GPR                                  ? VT_I32
                                : class_id == CLASS_QUAD || class_id == CLASS_LOW_QUAD ? VT_V4I32
                                : class_id == CLASS_SINGLE || class_id == CLASS_LOW_SINGLE ? VT_F32
                                                                                           : VT_F64;
    return true;
}

static bool in_vfp(AsmConstraint *constraint, ValueType type, ClassId singles, ClassId doubles) {
    if (vt_bits(type) == 128 && doubles != CLASS_LOWEST_DOUBLE)
        return in_class(constraint, ASM_CLASS,
                        doubles == CLASS_DOUBLE ? CLASS_QUAD : CLASS_LOW_QUAD);
    return vt_bits(type) <= 64 &&
           in_class(constraint, ASM_CLASS, vt_bits(type) <= 32 ? singles : doubles);
}

static bool in_range(AsmConstraint *constraint, int64_t least, int64_t greatest) {
    constraint->kind = ASM_IMMEDIATE;
    constraint->least = least;
    constraint->greatest = greatest;
    return true;
}

static Register register_named(Text name) {
    static const struct {
        const char *name;
        Register reg;
    } aliases[] = {{"sb", REG_R9},  {"sl", REG_R10}, {"fp", REG_R11}, {"ip", REG_R12},
                   {"r13", REG_SP}, {"r14", REG_LR}, {"r15", REG_PC}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_is(name, aliases[i].name))
            return aliases[i].reg;
    for (unsigned reg = REG_R0; reg <= REG_Q15; reg++)
        if (text_is(name, arm_tables.registers[reg].name))
            return reg;
    return NO_REGISTER;
}

static bool classify_register(Text name, AsmConstraint *constraint) {
    if (text_is(name, "cc") || text_is(name, "cpsr") || text_is(name, "fpscr")) {
        constraint->kind = ASM_IGNORED;
        return true;
    }
    Register reg = constraint->reg = register_named(name);
    return reg != NO_REGISTER && in_class(constraint, ASM_REGISTER,
                                          reg <= REG_PC  ? CLASS_GPR
                                          : reg < REG_D0 ? CLASS_SINGLE
                                          : reg < REG_Q0 ? CLASS_DOUBLE
                                                         : CLASS_QUAD);
}

static bool classify_code(Text code, ValueType type, AsmConstraint *constraint) {
    if (code.length > 2 && code.bytes[0] == '{')
        return classify_register((Text){code.bytes + 1, code.length - 2}, constraint);
    if (code.length == 2 && code.bytes[0] == 'U')
        return in_class(constraint, ASM_MEMORY, CLASS_GPR);
    switch (code.length == 1 ? code.bytes[0] : 0) {
    case 'r':
    case 'l': return in_class(constraint, ASM_CLASS, CLASS_GPR);
    case 'w': return in_vfp(constraint, type, CLASS_SINGLE, CLASS_DOUBLE);
    case 't': return in_vfp(constraint, type, CLASS_SINGLE, CLASS_LOWER_DOUBLE);
    case 'x': return in_vfp(constraint, type, CLASS_LOW_SINGLE, CLASS_LOWEST_DOUBLE);
    case 'm':
    case 'o':
    case 'Q': return in_class(constraint, ASM_MEMORY, CLASS_GPR);
    case 'I':
    case 'K':
    case 'L':
    case 'M': return in_range(constraint, INT32_MIN, UINT32_MAX);
    case 'J': return in_range(constraint, -4095, 4095);
    case 'j': return in_range(constraint, 0, UINT16_MAX);
    default: return false;
    }
}

static bool classify(Text code, ValueType type, FeatureSet features, AsmConstraint *constraint) {
    return classify_code(code, type, constraint) &&
           (type == VT_VOID || !vt_is_vector(constraint->register_type) ||
            (features & FEATURE_NEON));
}

static bool print_constant(Printer *printer, const MachineOperand *operand, char modifier) {
    bool is_number = operand->kind == OPERAND_IMMEDIATE;
    if (is_number && (modifier == 'B' || modifier == 'L')) {
        buffer_signed(printer->out, modifier == 'B' ? ~operand->value : operand->value & 0xffff);
        return true;
    }
    if (is_number && modifier == 0)
        buffer_char(printer->out, '#');
    print_operand(printer, operand);
    return modifier == 0 || modifier == 'c' || modifier == 'P';
}

static bool print_in_brackets(Printer *printer, const MachineOperand *operand) {
    buffer_char(printer->out, '[');
    print_operand(printer, operand);
    buffer_char(printer->out, ']');
    return true;
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (operand->kind != OPERAND_REGISTER)
        return print_constant(printer, operand, modifier);
    if (modifier == 'a' || (constraint->kind == ASM_MEMORY && modifier == 0))
        return print_in_brackets(printer, operand);
    bool is_pair = constraint->class_id == CLASS_GPR && vt_bits(constraint->type) == 64;
    switch (modifier) {
    case 0:
    case 'm': // a memory operand's base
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

const InlineAsmHooks arm_inline_asm = {.classify = classify, .print_operand = print_asm_operand};
