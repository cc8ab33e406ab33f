// GCC's constraint letters and operand modifiers for x86-64.
#include "machine/inline_asm.h"

#include "x86_64/hooks.h"
#include "x86_64/rules.h"

enum { X87_REGISTERS = 8, MMX_REGISTERS = 8 };

// ---- Constraints ----

static bool in_general(AsmConstraint *constraint, ClassId class_id) {
    return asm_in_class(constraint, class_id, vt_bits(constraint->type) <= 32 ? VT_I32 : VT_I64);
}

// `count` is LOW_VECTORS or ALL_VECTORS.
static bool in_vector(AsmConstraint *constraint, unsigned count) {
    unsigned bits = vt_bits(constraint->type);
    bool is_low = count == LOW_VECTORS;
    if (bits == 512)
        return asm_in_class(constraint, CLASS_ZMM, vt_vector(VT_I64, 8)) &&
               (!is_low || asm_among(constraint, REG_ZMM0, LOW_VECTORS, 1));
    if (bits == 256)
        return asm_in_class(constraint, is_low ? CLASS_YMM : CLASS_EYMM, vt_vector(VT_I64, 4));
    return bits <= 128 && asm_in_class(constraint, is_low ? CLASS_XMM : CLASS_EXMM,
                                       bits <= 32   ? VT_F32
                                       : bits <= 64 ? VT_F64
                                                    : VT_V2I64);
}

static bool in_vector_register(AsmConstraint *constraint, int number) {
    unsigned bytes = vt_bytes(constraint->type);
    return in_vector(constraint,
                     number < LOW_VECTORS && bytes < ZMM_BYTES ? LOW_VECTORS : ALL_VECTORS) &&
           asm_in_register(constraint, vector_register(bytes, (unsigned)number));
}

static bool in_mask(AsmConstraint *constraint) {
    unsigned bits = vt_bits(constraint->type);
    return bits <= 64 && !vt_is_float(constraint->type) &&
           asm_in_class(constraint, CLASS_MASK,
                        vt_vector(VT_I1, (unsigned)round_up_to_power_of_two(MAX(bits, 8))));
}

static bool in_general_register(AsmConstraint *constraint, unsigned reg) {
    return in_general(constraint, CLASS_GPR) && asm_in_register(constraint, reg);
}

static bool on_x87_stack(AsmConstraint *constraint, int depth) {
    ValueType type = constraint->type;
    asm_in_class(constraint, CLASS_X87, VT_F80);
    asm_among(constraint, NO_REGISTER, X87_REGISTERS, 1);
    asm_in_special(constraint, I_X87_PUSH, I_X87_POP, depth);
    constraint->kind = ASM_STACKED;
    return type == VT_F32 || type == VT_F64 || type == VT_F80 || type == VT_VOID;
}

static bool in_mmx(AsmConstraint *constraint, int number) {
    return asm_in_class(constraint, CLASS_GPR, VT_I64) &&
           asm_among(constraint, NO_REGISTER, MMX_REGISTERS, 1) &&
           asm_in_special(constraint, I_TO_MMX, I_FROM_MMX, number);
}

static bool is_whole_mask(int64_t value) {
    return value == UINT8_MAX || value == UINT16_MAX || value == UINT32_MAX;
}

// The constraints that are a single letter.
static bool classify_letter(char letter, FeatureSet features, AsmConstraint *constraint) {
    constraint->takes_symbol = letter == 'e' || letter == 'Z' || letter == 'm';
    switch (letter) {
    case 'r':
    case 'q':
    case 'l': return in_general(constraint, CLASS_GPR);
    case 'Q': return in_general(constraint, CLASS_ABCD);
    case 'R': return in_general(constraint, CLASS_LEGACY);
    case 'x':
    case 'Y': return in_vector(constraint, LOW_VECTORS);
    case 'v':
        return in_vector(constraint,
                         (features & FEATURE_AVX512VL) || vt_bytes(constraint->type) == ZMM_BYTES
                             ? ALL_VECTORS
                             : LOW_VECTORS);
    case 'k': return in_mask(constraint);
    case 'y': return in_mmx(constraint, ANY_NUMBER);
    case 'f': return on_x87_stack(constraint, ANY_NUMBER);
    case 't': return on_x87_stack(constraint, 0);
    case 'u': return on_x87_stack(constraint, 1);
    case 'A': // rdx is the register after rax, and takes the second half of a wider value
    case 'a': return in_general_register(constraint, REG_RAX);
    case 'b': return in_general_register(constraint, REG_RBX);
    case 'c': return in_general_register(constraint, REG_RCX);
    case 'd': return in_general_register(constraint, REG_RDX);
    case 'S': return in_general_register(constraint, REG_RSI);
    case 'D': return in_general_register(constraint, REG_RDI);
    case 'I': return asm_in_range(constraint, 0, 31);
    case 'J': return asm_in_range(constraint, 0, 63);
    case 'K': return asm_in_range(constraint, INT8_MIN, INT8_MAX);
    case 'L': return asm_in_set(constraint, 0, UINT32_MAX, is_whole_mask);
    case 'M': return asm_in_range(constraint, 0, 3);
    case 'N': return asm_in_range(constraint, 0, UINT8_MAX);
    case 'O': return asm_in_range(constraint, 0, INT8_MAX);
    case 'e': return asm_in_range(constraint, INT32_MIN, INT32_MAX);
    case 'Z': return asm_in_range(constraint, 0, UINT32_MAX);
    case 'm': return asm_in_memory(constraint, CLASS_GPR, OFFSETS_ALWAYS);
    default: return false;
    }
}

static bool classify_letters(Text code, AsmConstraint *constraint) {
    if (text_index_in(code, "Yi Yt Y2", ' ') >= 0)
        return in_vector(constraint, LOW_VECTORS);
    if (text_is(code, "Yk"))
        return in_mask(constraint);
    if (text_index_in(code, "Yz Y0", ' ') >= 0)
        return in_vector_register(constraint, 0);
    if (text_index_in(code, "jr jR", ' ') >= 0)
        return in_general(constraint, CLASS_GPR);
    if (text_is(code, "Ym"))
        return in_mmx(constraint, ANY_NUMBER);
    return text_is(code, "Ws") && asm_is_symbol(constraint);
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
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (text_is(name, flags[i].name))
            return vt_is_integer(constraint->type) && in_general(constraint, CLASS_GPR) &&
                   asm_in_special(constraint, 0, I_READ_FLAG,
                                  (int)flags[i].condition ^ is_inverted);
    return false;
}

static bool classify_general_register(Text name, AsmConstraint *constraint) {
    for (unsigned reg = REG_RAX; reg <= REG_R15; reg++) {
        for (unsigned view = 0; view <= VIEW_H; view++) {
            const RegisterName *spelling = &x86_64_tables.registers[reg].views[view];
            if (!text_equal(name, (Text){spelling->bytes + 1, spelling->length - 1U}))
                continue;
            // As in LLVM, a wider value takes the whole register.
            constraint->shift = view == VIEW_H && vt_bits(constraint->type) <= 8 ? 8 : 0;
            return in_general_register(constraint, reg);
        }
    }
    return false;
}

// State in which compiled code keeps nothing.
static bool is_never_live(Text name) {
    Text stem = {name.bytes,
                 name.length - (name.length && strchr("bwd", name.bytes[name.length - 1]))};
    return asm_register_number(name, "xmm ymm zmm k tmm cr dr fp bnd", 32) >= 0 ||
           asm_register_number(stem, "r", 32) >= 16 ||
           text_index_in(name,
                         "flags eflags rflags cc dirflag df fpsr fpcr fpsw fpcw mxcsr ssp tmmcfg "
                         "cs ds es fs gs ss fs_base gs_base ip eip rip",
                         ' ') >= 0;
}

static bool classify_register(Text name, FeatureSet features, AsmConstraint *constraint) {
    if (text_starts_with(name, "@cc"))
        return classify_flag((Text){name.bytes + 3, name.length - 3}, constraint);
    int depth = text_index_in(name, "st(0) st(1) st(2) st(3) st(4) st(5) st(6) st(7) st", ' ');
    if (depth >= 0)
        return on_x87_stack(constraint, depth % X87_REGISTERS);
    bool has_avx512 = features & FEATURE_AVX512F;
    int vector = asm_register_number(name, "xmm ymm zmm", has_avx512 ? ALL_VECTORS : LOW_VECTORS);
    if (vector >= 0)
        return in_vector_register(constraint, vector);
    int mask = asm_register_number(name, "k", MASK_REGISTERS);
    if (mask >= 0 && has_avx512)
        return in_mask(constraint) && asm_in_register(constraint, REG_K0 + mask);
    int mmx = asm_register_number(name, "mm", MMX_REGISTERS);
    if (mmx >= 0)
        return in_mmx(constraint, mmx);
    return classify_general_register(name, constraint) ||
           (is_never_live(name) && asm_is_never_live(constraint));
}

static bool classify_code(Text code, FeatureSet features, AsmConstraint *constraint) {
    return code.length == 1 ? classify_letter(code.bytes[0], features, constraint)
                            : classify_letters(code, constraint);
}

// ---- Printing ----

static bool is_one_of(char modifier, const char *letters) {
    return modifier == 0 || strchr(letters, modifier);
}

static void print_prefix(Printer *printer, const AsmConstraint *constraint) {
    buffer_string(printer->out, constraint->is_intel_syntax ? "" : "%");
}

static void print_bare_name(Printer *printer, Register reg, unsigned view) {
    const RegisterName *name = &x86_64_tables.registers[reg].views[view];
    buffer_bytes(printer->out, name->bytes + 1, name->length - 1U);
}

static unsigned view_of_type(ValueType type) {
    unsigned bits = vt_bits(type);
    return bits <= 8 ? VIEW_B : bits <= 16 ? VIEW_W : bits <= 32 ? VIEW_L : VIEW_Q;
}

// Prints a register at the width of its value, or at the width that the modifier asks for. Returns
// false if the modifier does not apply to this register.
static bool print_value_in_register(Printer *printer, const AsmConstraint *constraint, Register reg,
                                    char modifier) {
    bool is_vector = is_vector_register(reg);
    unsigned view = constraint->shift ? VIEW_H : view_of_type(constraint->type);
    if (modifier == 'A' && !constraint->is_intel_syntax)
        buffer_char(printer->out, '*');
    if (modifier != 'V')
        print_prefix(printer, constraint);
    switch (modifier) {
    case 0:
    case 'A': break;
    case 'b': view = VIEW_B; break;
    case 'h': view = VIEW_H; break;
    case 'w': view = VIEW_W; break;
    case 'k': view = VIEW_L; break;
    case 'q':
    case 'V':
    case 'P': view = VIEW_Q; break;
    case 'x': view = VIEW_X; break;
    case 't': view = VIEW_Y; break;
    case 'g': buffer_format(printer->out, "zmm%u", vector_number(reg)); return is_vector;
    default: return false;
    }
    print_bare_name(printer, reg, view);
    return view != VIEW_H || reg <= REG_RBX;
}

// Prints a memory operand. The modifier `H` adds 8 to the address, and `P` leaves out (%rip).
static bool print_memory(Printer *printer, const AsmConstraint *constraint, MachineOperand address,
                         char modifier) {
    Buffer *out = printer->out;
    bool is_symbol = address.kind == OPERAND_SYMBOL, has_base = address.kind == OPERAND_REGISTER;
    if (modifier == 'H' && is_symbol)
        address.offset += 8;
    else if (modifier == 'H')
        address.value += 8;
    if (constraint->segment) {
        print_prefix(printer, constraint);
        buffer_string(out, segment_prefix((Segment)(constraint->segment - 1)));
    }
    bool is_relative = is_symbol && modifier != 'P';
    if (constraint->is_intel_syntax) {
        buffer_string(out, is_relative ? "[rip+" : "[");
        if (has_base) {
            print_bare_name(printer, (Register)address.index, VIEW_Q);
            print_offset(out, address.value);
        } else {
            print_operand(printer, &address);
        }
        buffer_char(out, ']');
    } else if (has_base) {
        x86_64_print_slot(printer, &address);
    } else {
        print_operand(printer, &address);
        buffer_string(out, is_relative ? "(%rip)" : "");
    }
    return is_one_of(modifier, "abhwkqHP");
}

static bool print_constant(Printer *printer, const AsmConstraint *constraint,
                           const MachineOperand *operand, char modifier) {
    bool is_number = operand->kind == OPERAND_IMMEDIATE;
    if (modifier == 'a' && !is_number)
        return print_memory(printer, constraint, *operand, 0);
    if (modifier == 'n')
        buffer_char(printer->out, '-');
    else if (!modifier || !strchr("apP", modifier))
        buffer_string(printer->out, !constraint->is_intel_syntax ? "$"
                                    : is_number                  ? ""
                                                                 : "offset ");
    print_operand(printer, operand);
    return is_one_of(modifier, "anpPbhwkqxtgV");
}

static bool print_asm_operand(Printer *printer, const AsmConstraint *constraint,
                              const MachineOperand *operand, char modifier) {
    switch (constraint->kind) {
    case ASM_IMMEDIATE: return print_constant(printer, constraint, operand, modifier);
    case ASM_MEMORY: return print_memory(printer, constraint, *operand, modifier);
    case ASM_SPECIAL:
    case ASM_STACKED:
        print_prefix(printer, constraint);
        buffer_format(printer->out, constraint->kind == ASM_STACKED ? "st(%d)" : "mm%d",
                      constraint->number);
        return modifier == 0;
    default:
        if (modifier == 'a')
            return print_memory(printer, constraint, operand_register((Register)operand->index), 0);
        return print_value_in_register(printer, constraint, (Register)operand->index, modifier);
    }
}

const InlineAsmHooks x86_64_inline_asm = {
    .classify_code = classify_code,
    .classify_register = classify_register,
    .print_operand = print_asm_operand,
    .usual_immediate = "e",
    .usual_float = "x",
    .stack_mnemonics = "push pushq pushw pushf pushfq pushfw call callq enter enterq",
    .modes = (const AssemblerMode[]){{".code16 .code16gcc .code32", "", "\t.code64\n"}, {0}},
    .enter_intel_syntax = "\t.intel_syntax noprefix\n",
    .leave_intel_syntax = "\t.att_syntax\n",
};
