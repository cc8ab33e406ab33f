// GCC's constraints and operand modifiers for PowerPC.
#include "machine/inline_asm.h"
#include "ppc64le/hooks.h"

enum { CONDITION_FIELDS = 8, BITS_IN_FIELD = 4 };

// ---- Constraints ----

static bool in_general(AsmConstraint *constraint) {
    return asm_in_class(constraint, CLASS_GPR, vt_bits(constraint->type) <= 32 ? VT_I32 : VT_I64);
}

static bool in_float(AsmConstraint *constraint) {
    return asm_in_class(constraint, CLASS_FPR, constraint->type == VT_F32 ? VT_F32 : VT_F64);
}

// A scalar is in the high half of the register. A float there would have a double's format.
static bool in_vector(AsmConstraint *constraint) {
    ValueType type = constraint->type;
    constraint->shift = !vt_is_vector(type) && vt_bits(type) <= 64 ? 64 : 0;
    return type != VT_F32 && asm_in_class(constraint, CLASS_VR, VT_V2I64);
}

// An operand in the condition register has a whole field of it, though it may use only the first
// bit.
static bool in_field(AsmConstraint *constraint, MachineOpcode put, MachineOpcode get, int number) {
    return in_general(constraint) && asm_among(constraint, REG_CR0, CONDITION_FIELDS, 1) &&
           asm_in_special(constraint, put, get, number);
}

// vs0 to vs31 are the floating-point registers, each with a second half.
static bool in_float_register(AsmConstraint *constraint, int number) {
    if (vt_bits(constraint->type) != 128 || constraint->type == VT_DOUBLE_DOUBLE)
        return in_float(constraint) && asm_in_register(constraint, REG_F0 + number);
    constraint->reg = REG_F0;
    return in_vector(constraint) && asm_in_special(constraint, I_TO_VSX, I_FROM_VSX, number);
}

static bool classify_clobber(Text name, AsmConstraint *constraint) {
    int field = text_is(name, "cc") ? 0 : asm_register_number(name, "cr", CONDITION_FIELDS);
    int bit = asm_register_number(name, "", CONDITION_FIELDS * BITS_IN_FIELD);
    if (field >= 0 || bit >= 0)
        return asm_in_register(constraint, REG_CR0 + (field >= 0 ? field : bit / BITS_IN_FIELD));
    if (text_is(name, "cr"))
        return asm_in_register(constraint, REG_CR0) &&
               asm_among(constraint, REG_CR0, CONDITION_FIELDS, 1);
    if (text_is(name, "lr") || text_is(name, "lr8"))
        return asm_in_register(constraint, REG_LR);
    return text_index_in(name, "ctr ctr8 xer ca carry fpscr rm vrsave vscr spe_acc spefscr sfp ap",
                         ' ') >= 0 &&
           asm_is_never_live(constraint);
}

static bool classify_register(Text name, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    int general = asm_register_number(name, "r x", 32);
    int scalar = asm_register_number(name, "f fr vs", 32);
    int extended = asm_register_number(name, "vs", 64);
    int vector = extended >= 32 ? extended - 32 : asm_register_number(name, "v", 32);
    int field = asm_register_number(name, "cr", CONDITION_FIELDS);
    if (general >= 0)
        return in_general(constraint) && asm_in_register(constraint, REG_R0 + general);
    if (scalar >= 0)
        return in_float_register(constraint, scalar);
    if (vector >= 0)
        return in_vector(constraint) && asm_in_register(constraint, REG_V0 + vector);
    if (constraint->type == VT_VOID)
        return classify_clobber(name, constraint);
    if (field >= 0)
        return in_field(constraint, I_PUT_FIELD, I_GET_FIELD, field);
    if (text_is(name, "ctr"))
        return in_general(constraint) && asm_in_special(constraint, I_PUT_COUNT, I_GET_COUNT, 0);
    constraint->reg = REG_LR;
    return text_is(name, "lr") && in_general(constraint) &&
           asm_in_special(constraint, I_PUT_LINK, I_GET_LINK, 0);
}

static bool has_only_high_half(int64_t value) {
    return (value & UINT16_MAX) == 0;
}

static bool is_single_bit(int64_t value) {
    return is_power_of_two((uint64_t)value);
}

static bool classify_letter(char letter, AsmConstraint *constraint) {
    switch (letter) {
    case 'r':
    case 'b': return in_general(constraint);
    case 'f':
    case 'd': return in_float(constraint);
    case 'v': return in_vector(constraint);
    case 'y': return in_field(constraint, I_PUT_FIELD, I_GET_FIELD, ANY_NUMBER);
    case 'm': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_IF_SHORT_OF_REGISTERS);
    case 'Q':
    case 'Z': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    case 'I': return asm_in_range(constraint, INT16_MIN, INT16_MAX);
    case 'J': return asm_in_set(constraint, 0, UINT32_MAX, has_only_high_half);
    case 'K': return asm_in_range(constraint, 0, UINT16_MAX);
    case 'L': return asm_in_set(constraint, INT32_MIN, INT32_MAX, has_only_high_half);
    case 'M': return asm_in_range(constraint, 32, INT64_MAX);
    case 'N': return asm_in_set(constraint, 1, INT64_MAX, is_single_bit);
    case 'O': return asm_in_range(constraint, 0, 0);
    case 'P': return asm_in_range(constraint, -INT16_MAX, -INT16_MIN);
    default: return false;
    }
}

static bool classify_code(Text code, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (text_index_in(code, "wa wd wf wi ws ww", ' ') >= 0) // any register of VSX
        return vt_bits(constraint->type) == 128 ? in_vector(constraint) : in_float(constraint);
    if (text_is(code, "wc"))
        return in_field(constraint, I_PUT_BIT, I_GET_BIT, ANY_NUMBER);
    if (text_is(code, "es") || text_is(code, "Zy"))
        return classify_letter(code.bytes[0] == 'e' ? 'm' : 'Z', constraint);
    return code.length == 1 && classify_letter(code.bytes[0], constraint);
}

// ---- Printing ----

// An address never has an index, nor is its base updated.
static bool print_memory(Printer *printer, const MachineOperand *base, char modifier) {
    if (modifier == 'U' || modifier == 'X')
        return true;
    if (modifier == 'y') {
        buffer_string(printer->out, "0, ");
        print_operand(printer, base);
        return base->value == 0;
    }
    buffer_signed(printer->out, base->value + (modifier == 'L' ? 8 : 0));
    buffer_char(printer->out, '(');
    print_operand(printer, base);
    buffer_char(printer->out, ')');
    return modifier == 0 || modifier == 'L' || modifier == 'a';
}

static bool print_special(Printer *printer, const AsmConstraint *constraint, char modifier) {
    if (constraint->get == I_GET_COUNT || constraint->get == I_GET_LINK)
        buffer_string(printer->out, constraint->get == I_GET_COUNT ? "ctr" : "lr");
    else
        buffer_signed(printer->out, (int64_t)constraint->number *
                                        (constraint->get == I_GET_BIT ? BITS_IN_FIELD : 1));
    return modifier == 0 || modifier == 'x';
}

// Prints an operand under one of GCC's modifiers. Returns false if the modifier does not suit it.
static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    bool is_constant = constraint->kind == ASM_IMMEDIATE;
    if (modifier == 'I') {
        buffer_string(printer->out, is_constant ? "i" : "");
        return true;
    }
    if (constraint->kind == ASM_SPECIAL)
        return print_special(printer, constraint, modifier);
    if (constraint->kind == ASM_MEMORY || (modifier == 'a' && !is_constant))
        return print_memory(printer, operand, modifier);
    switch (modifier) {
    case 0:
    case 'a': print_operand(printer, operand); return true;
    case 'x':
        if (!is_constant)
            print_register(printer, (Register)operand->index, VIEW_X);
        return !is_constant;
    case 'L': // the second register of a wide value
        if (is_constant || vt_bits(constraint->type) <= vt_bits(constraint->register_type))
            return false;
        print_operand(printer, operand + 1);
        return true;
    default: return false;
    }
}

const InlineAsmHooks ppc64le_inline_asm = {
    .classify_code = classify_code,
    .classify_register = classify_register,
    .print_operand = print_asm_operand,
    .usual_immediate = "I",
    .usual_float = "f",
    .kept_registers = {REG_R2, REG_R13},
    .dialect = 1, // dialect 0 has the mnemonics of the original POWER architecture
    .modes = (const AssemblerMode[]){{".machine", "\t.machine push\n", "\t.machine pop\n"}, {0}},
};
