// GCC's constraints and operand modifiers for AArch64.
#include "machine/inline_asm.h"
#include "aarch64/hooks.h"

static bool in_general_register(AsmConstraint *constraint, ValueType type) {
    return asm_in_class(constraint, CLASS_GPR, vt_bits(type) <= 32 ? VT_I32 : VT_I64);
}

static bool in_float_register(AsmConstraint *constraint, ValueType type) {
    if (type == VT_VOID || vt_bits(type) > 64)
        return asm_in_class(constraint, CLASS_VEC, VT_V2I64);
    return asm_in_class(constraint, CLASS_FPR, vt_bits(type) <= 32 ? VT_F32 : VT_F64);
}

static bool classify_flags(Text condition, AsmConstraint *constraint) {
    int code = text_index_in(condition, "eq ne cs cc mi pl vs vc hi ls ge lt gt le", ' ');
    int alias = text_index_in(condition, "hs lo", ' ');
    in_general_register(constraint, VT_I32);
    constraint->kind = ASM_FLAGS;
    constraint->flag_opcode = I_CSET;
    constraint->condition = code >= 0 ? code : alias + 2;
    return code >= 0 || alias >= 0;
}

static bool classify_register(Text name, ValueType type, AsmConstraint *constraint) {
    if (text_starts_with(name, "@cc"))
        return classify_flags((Text){name.bytes + 3, name.length - 3}, constraint);
    if (text_index_in(name, "cc nzcv fpcr fpsr", ' ') >= 0) {
        constraint->kind = ASM_IGNORED;
        return type == VT_VOID;
    }
    int alias = text_index_in(name, "fp lr sp", ' ');
    int general = alias >= 0 ? 29 + alias : asm_register_number(name, "x w r", 31);
    int vector = asm_register_number(name, "v b h s d q", 32);
    if (general >= 0) {
        in_general_register(constraint, type);
        constraint->reg = (Register)(REG_X0 + general);
    } else {
        in_float_register(constraint, type);
        constraint->reg =
            (Register)((constraint->class_id == CLASS_VEC ? REG_Q0 : REG_D0) + vector);
    }
    constraint->kind = ASM_REGISTER;
    return general >= 0 || vector >= 0;
}

static bool classify(Text code, ValueType type, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (code.length > 2 && code.bytes[0] == '{')
        return classify_register((Text){code.bytes + 1, code.length - 2}, type, constraint);
    switch (code.length == 1 ? code.bytes[0] : 0) {
    case 'r': return in_general_register(constraint, type);
    case 'w': return in_float_register(constraint, type);
    case 'm':
    case 'o':
    case 'Q':
        in_general_register(constraint, VT_I64);
        constraint->kind = ASM_MEMORY;
        return true;
    case 'I': return asm_in_range(constraint, 0, 0xfff000);
    case 'J': return asm_in_range(constraint, -0xfff000, 0);
    case 'K':
    case 'M': return asm_in_range(constraint, INT32_MIN, UINT32_MAX);
    case 'L':
    case 'N':
    case 'S': return asm_in_range(constraint, INT64_MIN, INT64_MAX);
    case 'Y':
    case 'Z':
    case 'z': return asm_in_range(constraint, 0, 0);
    default: return false;
    }
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    const char *letters = printer->machine->tables->view_letters;
    const char *view = modifier ? strchr(letters, modifier) : letters;
    if (constraint->kind == ASM_MEMORY || modifier == 'a') {
        buffer_char(printer->out, '[');
        print_operand(printer, operand);
        buffer_char(printer->out, ']');
    } else if (view && operand->kind == OPERAND_REGISTER) {
        print_register(printer, (Register)operand->index, (unsigned)(view - letters));
    } else if (view && modifier && operand->kind == OPERAND_IMMEDIATE && operand->value == 0) {
        print_register(printer, REG_XZR, (unsigned)(view - letters));
    } else {
        print_operand(printer, operand);
    }
    return view || modifier == 'a';
}

const InlineAsmHooks aarch64_inline_asm = {
    .classify = classify,
    .print_operand = print_asm_operand,
};
