// GCC's constraints and operand modifiers for PowerPC.
#include "machine/inline_asm.h"
#include "ppc64le/hooks.h"

static ValueType register_type(ClassId class_id, ValueType type) {
    switch (class_id) {
    case CLASS_GPR: return vt_bits(type) <= 32 ? VT_I32 : VT_I64;
    case CLASS_FPR: return type == VT_F32 ? VT_F32 : VT_F64;
    default: return VT_V2I64;
    }
}

static bool in_class(AsmConstraint *constraint, ClassId class_id, ValueType type) {
    return asm_in_class(constraint, class_id, register_type(class_id, type));
}

static bool classify_register(Text name, ValueType type, AsmConstraint *constraint) {
    static const struct {
        const char *prefix;
        Register first;
        int count;
    } files[] = {{"r", REG_R0, 32}, {"x", REG_R0, 32},  {"f", REG_F0, 32},
                 {"v", REG_V0, 32}, {"vs", REG_F0, 64}, {"cr", REG_CR0, 8}};
    if (text_is(name, "ctr") || text_is(name, "xer") || text_is(name, "ca")) {
        constraint->kind = ASM_IGNORED;
        return type == VT_VOID;
    }
    Register reg = text_is(name, "cc") ? REG_CR0 : text_is(name, "lr") ? REG_LR : NO_REGISTER;
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        int number = asm_register_number(name, files[index].prefix, files[index].count);
        if (number >= 0)
            reg = (Register)(files[index].first + number);
    }
    // Condition fields and the link register can only be clobbered.
    if (reg == NO_REGISTER || (reg >= REG_CR0 && type != VT_VOID))
        return false;
    ClassId class_id = reg >= REG_CR0  ? CLASS_CR
                       : reg >= REG_V0 ? CLASS_VR
                       : reg >= REG_F0 ? CLASS_FPR
                                       : CLASS_GPR;
    in_class(constraint, class_id, type);
    constraint->kind = ASM_REGISTER;
    constraint->reg = reg;
    return true;
}

static bool classify(Text code, ValueType type, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (code.length > 2 && code.bytes[0] == '{')
        return classify_register((Text){code.bytes + 1, code.length - 2}, type, constraint);
    // Any VSX register: wa, and the older wd, wf, wi, ws and ww.
    if (code.length == 2 && code.bytes[0] == 'w' && strchr("adfisw", code.bytes[1]))
        return in_class(constraint, vt_bits(type) == 128 ? CLASS_VR : CLASS_FPR, type);
    if (code.length != 1 && !text_is(code, "es") && !text_is(code, "Zy"))
        return false;
    switch (code.bytes[0]) {
    case 'r':
    case 'b': return in_class(constraint, CLASS_GPR, type);
    case 'f':
    case 'd': return in_class(constraint, CLASS_FPR, type);
    case 'v': return in_class(constraint, CLASS_VR, type);
    case 'm':
    case 'o':
    case 'e':
    case 'Q':
    case 'Z':
        in_class(constraint, CLASS_GPR, VT_I64);
        constraint->kind = ASM_MEMORY;
        return true;
    case 'I': return asm_in_range(constraint, INT16_MIN, INT16_MAX);
    case 'J': return asm_in_range(constraint, 0, 0xffff0000);
    case 'K': return asm_in_range(constraint, 0, UINT16_MAX);
    case 'L': return asm_in_range(constraint, INT32_MIN, 0x7fff0000);
    case 'M': return asm_in_range(constraint, 32, INT64_MAX);
    case 'N': return asm_in_range(constraint, 1, INT64_MAX);
    case 'O': return asm_in_range(constraint, 0, 0);
    case 'P': return asm_in_range(constraint, -INT16_MAX, -INT16_MIN);
    default: return false;
    }
}

// An address is always a register alone, so it needs neither an update nor an indexed form.
static bool print_memory(Printer *printer, const MachineOperand *operand, char modifier) {
    switch (modifier) {
    case 'U':
    case 'X': return true;
    case 'y': buffer_string(printer->out, "0, "); break;
    case 'L': buffer_string(printer->out, "8("); break;
    case 0: buffer_string(printer->out, "0("); break;
    default: return false;
    }
    print_operand(printer, operand);
    if (modifier != 'y')
        buffer_char(printer->out, ')');
    return true;
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (constraint->kind == ASM_MEMORY)
        return print_memory(printer, operand, modifier);
    switch (modifier) {
    case 0: print_operand(printer, operand); return true;
    case 'I':
        if (operand->kind != OPERAND_REGISTER)
            buffer_char(printer->out, 'i');
        return true;
    case 'x':
        if (operand->kind != OPERAND_REGISTER)
            return false;
        print_register(printer, (Register)operand->index, VIEW_X);
        return true;
    case 'L': // the second register of a wide value
        if (operand->kind != OPERAND_REGISTER ||
            vt_bits(constraint->type) <= vt_bits(constraint->register_type))
            return false;
        print_operand(printer, operand + 1);
        return true;
    default: return false;
    }
}

const InlineAsmHooks ppc64le_inline_asm = {
    .classify = classify,
    .print_operand = print_asm_operand,
};
