// GCC's constraints and operand modifiers for AArch64.
#include "machine/inline_asm.h"
#include "aarch64/hooks.h"

// ---- Constraints ----

static bool in_general(AsmConstraint *constraint) {
    return asm_in_class(constraint, CLASS_GPR, vt_bits(constraint->type) <= 32 ? VT_I32 : VT_I64);
}

static bool in_float(AsmConstraint *constraint) {
    ValueType type = constraint->type;
    if (vt_is_scalable(type))
        return vt_width(type) > 1 && asm_in_class(constraint, CLASS_ZREG, type);
    if (type == VT_VOID || vt_bits(type) > 64)
        return asm_in_class(constraint, CLASS_VEC, VT_V2I64);
    return asm_in_class(constraint, CLASS_FPR, vt_bits(type) <= 32 ? VT_F32 : VT_F64);
}

static Register first_float(const AsmConstraint *constraint) {
    if (constraint->class_id == CLASS_ZREG)
        return REG_Z0;
    return constraint->class_id == CLASS_VEC ? REG_Q0 : REG_D0;
}

// Puts an operand in a predicate register. A clobber has no type, and counts as a whole predicate.
static bool in_predicate(AsmConstraint *constraint) {
    ValueType type =
        constraint->type == VT_VOID ? vt_vector(VT_I1, 16) | VT_SCALABLE : constraint->type;
    return vt_is_scalable(type) && vt_width(type) == 1 &&
           asm_in_class(constraint, CLASS_PRED, type);
}

static bool classify_flags(Text condition, AsmConstraint *constraint) {
    int code = text_index_in(condition, "eq ne cs cc mi pl vs vc hi ls ge lt gt le", ' ');
    int alias = text_index_in(condition, "hs lo", ' ');
    return (code >= 0 || alias >= 0) && vt_is_integer(constraint->type) && in_general(constraint) &&
           asm_in_special(constraint, 0, I_CSET, code >= 0 ? code : CONDITION_HS + alias);
}

// Whether compiled code keeps nothing in the named register, so that a clobber of it needs no care.
static bool is_never_live(Text name) {
    return asm_register_number(name, "zab zah zas zad zaq zt", 16) >= 0 ||
           text_index_in(name, "cc nzcv fpcr fpsr fpmr ffr vg za xzr wzr x31 w31", ' ') >= 0;
}

// A vector register is the low part of a z register of SVE.
static bool classify_register(Text name, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (text_starts_with(name, "@cc"))
        return classify_flags((Text){name.bytes + 3, name.length - 3}, constraint);
    int alias = text_index_in(name, "fp lr sp wsp", ' ');
    int general = alias >= 0 ? 29 + MIN(alias, 2) : asm_register_number(name, "x w r", 31);
    if (general >= 0)
        return in_general(constraint) && asm_in_register(constraint, REG_X0 + general);
    int predicate = asm_register_number(name, "p pn", 16);
    if (predicate >= 0)
        return in_predicate(constraint) && asm_in_register(constraint, REG_P0 + predicate);
    bool may_be_scalable = constraint->type == VT_VOID || vt_is_scalable(constraint->type);
    int vector = asm_register_number(name, may_be_scalable ? "v b h s d q z" : "v b h s d q", 32);
    if (vector >= 0)
        return in_float(constraint) &&
               asm_in_register(constraint, first_float(constraint) + vector);
    return is_never_live(name) && asm_is_never_live(constraint);
}

static bool classify_letter(char letter, AsmConstraint *constraint) {
    // As in LLVM, the bits of a narrower value are those of its own type, with no sign.
    int64_t least_word = vt_bits(constraint->type) < 64 ? 0 : INT64_MIN;
    switch (letter) {
    case 'r': return in_general(constraint);
    case 'w': return in_float(constraint);
    case 'x': return in_float(constraint) && asm_among(constraint, first_float(constraint), 16, 1);
    case 'y': return in_float(constraint) && asm_among(constraint, first_float(constraint), 8, 1);
    case 'm': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_IF_SHORT_OF_REGISTERS);
    case 'Q': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    case 'I': return asm_in_set(constraint, 0, INT32_MAX, is_arithmetic_immediate);
    case 'J': return asm_in_set(constraint, INT32_MIN, 0, is_arithmetic_immediate);
    case 'K': return asm_in_set(constraint, 0, UINT32_MAX, is_logical_immediate32);
    case 'L': return asm_in_set(constraint, least_word, INT64_MAX, is_logical_immediate64);
    case 'M': return asm_in_set(constraint, 0, UINT32_MAX, is_move_immediate32);
    case 'N': return asm_in_set(constraint, least_word, INT64_MAX, is_move_immediate64);
    case 'S': return asm_is_symbol(constraint);
    case 'Y': return asm_in_range(constraint, 0, 0);
    case 'Z':
    case 'z': constraint->reg = REG_XZR; return asm_in_range(constraint, 0, 0);
    default: return false;
    }
}

static bool classify_code(Text code, FeatureSet features, AsmConstraint *constraint) {
    (void)features;
    if (text_is(code, "Uci") || text_is(code, "Ucj"))
        return in_general(constraint) &&
               asm_among(constraint, text_is(code, "Uci") ? REG_X8 : REG_X12, 4, 1);
    if (text_is(code, "Upa"))
        return in_predicate(constraint);
    if (text_is(code, "Upl") || text_is(code, "Uph"))
        return in_predicate(constraint) &&
               asm_among(constraint, text_is(code, "Upl") ? REG_P0 : REG_P8, 8, 1);
    if (text_is(code, "Ump")) // for a pair of registers
        return asm_in_memory(constraint, CLASS_GPR, OFFSETS_NEVER);
    return code.length == 1 && classify_letter(code.bytes[0], constraint);
}

// ---- Printing ----

static void print_memory(Printer *printer, const MachineOperand *base) {
    buffer_char(printer->out, '[');
    print_operand(printer, base);
    if (base->value)
        buffer_format(printer->out, ", #%d", (int)base->value);
    buffer_char(printer->out, ']');
}

static bool print_constant(Printer *printer, const AsmConstraint *constraint,
                           const MachineOperand *operand, char modifier) {
    bool is_zero = operand->kind == OPERAND_IMMEDIATE && operand->value == 0;
    if (is_zero && (modifier == 'w' || modifier == 'x'))
        print_register(printer, REG_XZR, modifier == 'w' ? VIEW_W : VIEW_X);
    else if (constraint->reg == REG_XZR)
        print_register(printer, REG_XZR, VIEW_X);
    else
        print_operand(printer, operand);
    return modifier == 0 || strchr("awxbhsdqz", modifier);
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (constraint->kind == ASM_IMMEDIATE)
        return print_constant(printer, constraint, operand, modifier);
    if (constraint->kind == ASM_MEMORY || modifier == 'a') {
        print_memory(printer, operand);
        return modifier == 0 || modifier == 'a';
    }
    Register reg = (Register)operand->index;
    if (modifier == 'z') {
        buffer_format(printer->out, "z%d", reg - first_float(constraint));
        return reg >= REG_D0 && reg < REG_P0;
    }
    const char *letters = printer->machine->tables->view_letters;
    const char *view = modifier ? strchr(letters, modifier) : letters;
    if (view)
        print_register(printer, reg, (unsigned)(view - letters));
    return view;
}

const InlineAsmHooks aarch64_inline_asm = {
    .classify_code = classify_code,
    .classify_register = classify_register,
    .print_operand = print_asm_operand,
    .usual_immediate = "I",
    .usual_float = "w",
    .modes = (const AssemblerMode[]){{0}},
    .feature_directives = ".arch .arch_extension .cpu",
};
