// GCC's constraint letters and operand modifiers for x86-64.
#include "machine/inline_asm.h"

#include "x86_64/hooks.h"
#include "x86_64/rules.h"

static bool in_class(ClassId class_id, ValueType type, AsmConstraint *constraint) {
    constraint->kind = ASM_CLASS;
    constraint->class_id = class_id;
    if (class_id == CLASS_X87) {
        constraint->register_type = VT_F80;
        return type == VT_F80 || type == VT_VOID;
    }
    if (class_id == CLASS_XMM && vt_bits(type) == 256) {
        constraint->class_id = CLASS_YMM;
        constraint->register_type = vt_vector(VT_I64, 4);
        return true;
    }
    if (class_id == CLASS_XMM) {
        constraint->register_type = vt_bits(type) <= 32   ? VT_F32
                                    : vt_bits(type) <= 64 ? VT_F64
                                                          : VT_V2I64;
        return vt_bits(type) <= 128;
    }
    constraint->register_type = vt_bits(type) <= 32 ? VT_I32 : VT_I64;
    return true;
}

static bool in_register(Register reg, ValueType type, AsmConstraint *constraint) {
    ClassId class_id = reg >= REG_ST0 ? CLASS_X87 : reg >= REG_XMM0 ? CLASS_XMM : CLASS_GPR;
    bool fits = in_class(class_id, type, constraint);
    constraint->kind = ASM_REGISTER;
    constraint->reg = constraint->class_id == CLASS_YMM ? reg + (REG_YMM0 - REG_XMM0) : reg;
    return fits;
}

static bool in_range(int64_t least, int64_t greatest, AsmConstraint *constraint) {
    constraint->kind = ASM_IMMEDIATE;
    constraint->least = least;
    constraint->greatest = greatest;
    return true;
}

static bool classify_letter(char letter, ValueType type, AsmConstraint *constraint) {
    switch (letter) {
    case 'r':
    case 'q':
    case 'l': return in_class(CLASS_GPR, type, constraint);
    case 'Q': return in_class(CLASS_ABCD, type, constraint);
    case 'R': return in_class(CLASS_LEGACY, type, constraint);
    case 'x':
    case 'v': return in_class(CLASS_XMM, type, constraint);
    case 'a': return in_register(REG_RAX, type, constraint);
    case 'b': return in_register(REG_RBX, type, constraint);
    case 'c': return in_register(REG_RCX, type, constraint);
    case 'd': return in_register(REG_RDX, type, constraint);
    case 'S': return in_register(REG_RSI, type, constraint);
    case 'D': return in_register(REG_RDI, type, constraint);
    case 'I': return in_range(0, 31, constraint);
    case 'J': return in_range(0, 63, constraint);
    case 'K': return in_range(INT8_MIN, INT8_MAX, constraint);
    case 'M': return in_range(0, 3, constraint);
    case 'N': return in_range(0, UINT8_MAX, constraint);
    case 'O': return in_range(0, INT8_MAX, constraint);
    case 'e': return in_range(INT32_MIN, INT32_MAX, constraint);
    case 'L':
    case 'Z': return in_range(0, UINT32_MAX, constraint);
    case 'm':
    case 'o':
    case 'V':
        constraint->kind = ASM_MEMORY;
        constraint->class_id = CLASS_GPR;
        constraint->register_type = VT_I64;
        return true;
    default: return false;
    }
}

// The text after "@cc": a condition or another name for one, perhaps after an "n" that inverts it.
static bool classify_flag(Text name, AsmConstraint *constraint) {
    static const struct {
        const char *name;
        Condition condition;
    } flags[] = {
        {"o", CONDITION_O},   {"b", CONDITION_B}, {"c", CONDITION_B},   {"ae", CONDITION_AE},
        {"e", CONDITION_E},   {"z", CONDITION_E}, {"be", CONDITION_BE}, {"a", CONDITION_A},
        {"s", CONDITION_S},   {"p", CONDITION_P}, {"l", CONDITION_L},   {"ge", CONDITION_GE},
        {"le", CONDITION_LE}, {"g", CONDITION_G},
    };
    bool is_inverted = text_starts_with(name, "n");
    name = (Text){name.bytes + is_inverted, name.length - is_inverted};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (text_is(name, flags[i].name)) {
            in_class(CLASS_GPR, VT_I32, constraint);
            constraint->kind = ASM_FLAGS;
            constraint->flag_opcode = I_READ_FLAG;
            constraint->condition = flags[i].condition ^ is_inverted;
            return true;
        }
    }
    return false;
}

static Register find_register(Text name) {
    if (text_is(name, "st(0)"))
        return REG_ST0;
    // A clobber of a wider vector register is one of its low part.
    bool is_wide_vector = text_starts_with(name, "ymm") || text_starts_with(name, "zmm");
    name = (Text){name.bytes + is_wide_vector, name.length - is_wide_vector};
    for (unsigned reg = 1; reg < x86_64_tables.register_count; reg++) {
        for (unsigned view = 0; view <= VIEW_H; view++) {
            const RegisterName *spelling = &x86_64_tables.registers[reg].views[view];
            unsigned skipped = 1U + is_wide_vector;
            if (text_equal(name, (Text){spelling->bytes + skipped, spelling->length - skipped}))
                return reg;
        }
    }
    return NO_REGISTER;
}

// State in which compiled code keeps nothing.
static bool is_never_live(Text name) {
    static const char *const prefixes[] = {"flags", "eflags", "cc",    "dirflag", "df",
                                           "fpsr",  "fpcr",   "mxcsr", "st(",     "mm",
                                           "k",     "tmm",    "xmm",   "ymm",     "zmm"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool classify(Text code, ValueType type, FeatureSet features, AsmConstraint *constraint) {
    if (vt_bits(type) == 256 && vt_is_vector(type) && !(features & FEATURE_AVX) &&
        !text_is(code, "m"))
        return false;
    if (code.length == 1)
        return classify_letter(code.bytes[0], type, constraint);
    if (!text_starts_with(code, "{"))
        return text_is(code, "Yz") && in_register(REG_XMM0, type, constraint);
    Text name = {code.bytes + 1, code.length - 2};
    if (text_starts_with(name, "@cc"))
        return classify_flag((Text){name.bytes + 3, name.length - 3}, constraint);
    Register reg = find_register(name);
    if (reg != NO_REGISTER)
        return in_register(reg, type, constraint);
    constraint->kind = ASM_IGNORED;
    return type == VT_VOID && is_never_live(name);
}

// ---- Printing ----

static unsigned view_of_type(ValueType type) {
    unsigned bits = vt_bits(type);
    return bits <= 8 ? VIEW_B : bits <= 16 ? VIEW_W : bits <= 32 ? VIEW_L : VIEW_Q;
}

static void print_name(Printer *printer, const AsmConstraint *constraint, Register reg,
                       unsigned view) {
    const RegisterName *name = &x86_64_tables.registers[reg].views[view];
    unsigned prefix = constraint->is_intel_syntax;
    buffer_bytes(printer->out, name->bytes + prefix, name->length - prefix);
}

static bool print_value_in_register(Printer *printer, const AsmConstraint *constraint, Register reg,
                                    char modifier) {
    unsigned view;
    switch (modifier) {
    case 0: view = view_of_type(constraint->type); break;
    case 'b': view = VIEW_B; break;
    case 'h': view = VIEW_H; break;
    case 'w': view = VIEW_W; break;
    case 'k': view = VIEW_L; break;
    case 'q': view = VIEW_Q; break;
    case 'x': view = VIEW_X; break;
    case 't': view = VIEW_Y; break;
    default: return false;
    }
    print_name(printer, constraint, reg, view);
    return view != VIEW_H || reg <= REG_RBX;
}

static void print_memory(Printer *printer, const AsmConstraint *constraint, Register base,
                         char modifier) {
    if (modifier == 'H')
        buffer_char(printer->out, '8');
    buffer_char(printer->out, constraint->is_intel_syntax ? '[' : '(');
    print_name(printer, constraint, base, VIEW_Q);
    buffer_char(printer->out, constraint->is_intel_syntax ? ']' : ')');
}

static bool print_constant(Printer *printer, const AsmConstraint *constraint,
                           const MachineOperand *operand, char modifier) {
    bool is_number = operand->kind == OPERAND_IMMEDIATE;
    if (modifier == 'n' && is_number) {
        buffer_signed(printer->out, (int64_t)(0 - (uint64_t)operand->value));
        return true;
    }
    bool is_bare = modifier && strchr("acPl", modifier);
    if (!is_bare)
        buffer_string(printer->out, !constraint->is_intel_syntax ? "$"
                                    : is_number                  ? ""
                                                                 : "offset ");
    print_operand(printer, operand);
    if (modifier == 'a' && !is_number)
        buffer_string(printer->out, constraint->is_intel_syntax ? "[rip]" : "(%rip)");
    return is_bare || modifier == 0 || strchr("bwkq", modifier);
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    if (operand->kind != OPERAND_REGISTER)
        return print_constant(printer, constraint, operand, modifier);
    if (constraint->kind != ASM_MEMORY && modifier != 'a')
        return print_value_in_register(printer, constraint, (Register)operand->index, modifier);
    print_memory(printer, constraint, (Register)operand->index, modifier);
    return true;
}

const InlineAsmHooks x86_64_inline_asm = {
    .classify = classify,
    .print_operand = print_asm_operand,
    .dialect = 0,
    .enter_intel_syntax = "\t.intel_syntax noprefix\n",
    .leave_intel_syntax = "\t.att_syntax\n",
};
