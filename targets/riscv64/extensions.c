// Sign-extended words.
//
// RV64 has no 32-bit comparisons, so it keeps a 32-bit value sign-extended: the instructions that
// end in W leave their results so, and the ABI passes them so. iselc does not make that an
// invariant, since a truncation would then cost an instruction, and the result of inline assembly
// could not be trusted. An i32 may have anything above it, as on every target. The few rules that
// read all 64 bits ask for an extension, and select/upper_half.h then drops each one that the
// instructions before it have made needless. The rules use a W form wherever there is one, so
// nearly all go:
//
//     loop:  addiw a0, a0, 1        a sum, extended whatever its operands were
//            blt a0, a1, loop       a1 is a `signext` argument, so neither needs `sext.w`
//
// So a mistake by omission here costs an instruction, and cannot make code wrong.
#include "riscv64/rules.h"

MachineOperand riscv64_extended(Selector *selector, NodeId node) {
    MachineOperand value = select_register(selector, node);
    if (node_at(selector, node)->type != VT_I32 || dag_is(selector->dag, node, OP_CONST))
        return value;
    return select_extension(selector, machine_emit_value(selector->machine, I_SEXT_W, value),
                            UPPER_SIGNS);
}

MachineOperand riscv64_compared(Selector *selector, NodeId node) {
    return dag_is_value(selector->dag, node, 0) ? operand_register(REG_ZERO)
                                                : riscv64_extended(selector, node);
}

MachineOperand riscv64_clear_upper(Selector *selector, NodeId node) {
    MachineOpcode opcode = selector->features & FEATURE_ZBA ? I_ZEXT_W : I_CLEAR_UPPER;
    MachineOperand value = select_register(selector, node);
    return select_extension(selector, machine_emit_value(selector->machine, opcode, value),
                            UPPER_ZEROS);
}

static bool is_non_negative(const Selector *selector, NodeId word) {
    return dag_known_bits(selector->dag, word).zeros >> 31 & 1;
}

bool riscv64_is_free_to_extend(const Selector *selector, NodeId word) {
    return is_non_negative(selector, word) ||
           (dag_is(selector->dag, word, OP_LOAD) && select_can_fold(selector, word));
}

MachineOperand riscv64_zero_extended(Selector *selector, NodeId word) {
    return is_non_negative(selector, word) ? riscv64_extended(selector, word)
                                           : riscv64_clear_upper(selector, word);
}

// ---- What each instruction leaves in the upper half of its result ----

static unsigned of_operand(UpperSearch *search, const MachineOperand *operand) {
    return operand_is_register(operand, REG_ZERO) ? UPPER_BOTH : upper_half_of(search, operand);
}

static unsigned of_constant(int64_t value) {
    return (fits_signed(value, 32) ? UPPER_SIGNS : 0) |
           (fits_unsigned(value, 32) ? UPPER_ZEROS : 0);
}

static unsigned of_shift_right(int64_t count) {
    return count > 32 ? UPPER_BOTH : count == 32 ? UPPER_ZEROS : UPPER_UNKNOWN;
}

static unsigned common_to(UpperSearch *search, const MachineOperand *uses) {
    unsigned first = of_operand(search, &uses[0]);
    return first ? first & of_operand(search, &uses[1]) : UPPER_UNKNOWN;
}

// The upper half after an `and`. `mask` is what is known of the upper half of the other operand.
static unsigned of_masked(UpperSearch *search, const MachineOperand *value, unsigned mask) {
    if (mask == UPPER_BOTH)
        return UPPER_BOTH;
    unsigned own = of_operand(search, value);
    return own == UPPER_BOTH ? UPPER_BOTH : (own & mask) | ((own | mask) & UPPER_ZEROS);
}

// Most instructions settle the matter by themselves, and the table's tags say how. For the bitwise
// ones and those that choose an operand, it follows from the upper halves of their operands.
unsigned riscv64_upper_half(UpperSearch *search, const MachineInstruction *instruction) {
    const MachineOperand *uses = instruction->operands + 1;
    switch (instruction->opcode) {
    case I_LI:
    case I_LI_WORD: return of_constant(uses[0].value);
    case I_LI_SLLI:
    case I_LI_WORD_SLLI: return of_constant((int64_t)((uint64_t)uses[0].value << uses[1].value));
    case I_LI_SRLI:
    case I_LI_WORD_SRLI:
    case I_SRLI: return of_shift_right(uses[1].value);
    case I_SRLIW: return uses[1].value ? UPPER_BOTH : UPPER_SIGNS;
    case I_SRAI: return uses[1].value >= 32 ? UPPER_SIGNS : of_operand(search, &uses[0]);
    case I_LWU:
    case I_LWU_AT:
    case I_ZEXT_W:
    case I_CLEAR_UPPER: return UPPER_ZEROS;
    case I_ANDI: return of_masked(search, &uses[0], of_constant(uses[1].value));
    case I_AND: return of_masked(search, &uses[0], of_operand(search, &uses[1]));
    case I_ORI:
    case I_XORI: return of_operand(search, &uses[0]) & of_constant(uses[1].value);
    case I_BSETI:
    case I_BCLRI:
    case I_BINVI: return uses[1].value < 31 ? of_operand(search, &uses[0]) : UPPER_UNKNOWN;
    case I_CZERO_EQZ:
    case I_CZERO_NEZ: return of_operand(search, &uses[0]);
    case I_OR:
    case I_XOR:
    case I_MIN:
    case I_MINU:
    case I_MAX:
    case I_MAXU: return common_to(search, uses);
    case I_ANDN:
    case I_ORN:
    case I_XNOR: return common_to(search, uses) & UPPER_SIGNS;
    default:
        return riscv64_gives_small(instruction->opcode)    ? UPPER_BOTH
               : riscv64_extends_sign(instruction->opcode) ? UPPER_SIGNS
                                                           : UPPER_UNKNOWN;
    }
}
