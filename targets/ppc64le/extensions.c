// What each instruction leaves in the upper half of its result: see select/upper_half.h. Word
// shifts, masks and loads clear it and algebraic shifts fill it with the sign, so that many
// extensions need no instruction. Arithmetic works on all 64 bits and leaves anything there.
#include "ppc64le/rules.h"

// The upper half of a value whose highest set bit is at most `bit`. Bit 0 is the most significant.
static unsigned starting_at(int64_t bit) {
    return bit > 32 ? UPPER_BOTH : bit == 32 ? UPPER_ZEROS : UPPER_UNKNOWN;
}

static unsigned common_to(UpperSearch *search, const MachineOperand *a, const MachineOperand *b) {
    unsigned first = operand_is_register(a, REG_R0) ? UPPER_BOTH : upper_half_of(search, a);
    return first ? first & upper_half_of(search, b) : UPPER_UNKNOWN;
}

static unsigned of_conjunction(unsigned a, unsigned b) {
    return a == UPPER_BOTH || b == UPPER_BOTH ? UPPER_BOTH : (a & b) | ((a | b) & UPPER_ZEROS);
}

// The upper half after a word is rotated and masked. A mask that wraps round includes the upper
// half.
static unsigned of_word_mask(const MachineOperand *begin, const MachineOperand *last) {
    return begin->value <= last->value ? starting_at(32 + begin->value) : UPPER_UNKNOWN;
}

// Most instructions settle the matter by themselves. For the bitwise ones, it follows from the
// upper halves of their operands.
unsigned ppc64le_upper_half(UpperSearch *search, const MachineInstruction *instruction) {
    const MachineOperand *uses = instruction->operands + 1;
    switch (instruction->opcode) {
    case I_LBZ:
    case I_LHZ:
    case I_LHBRX:
    case I_ANDI:
    case I_CNTLZW:
    case I_CNTLZD:
    case I_CNTTZW:
    case I_CNTTZD:
    case I_POPCNTD:
    case I_IS_NOT_ZERO: return UPPER_BOTH;
    case I_LWZ:
    case I_LWBRX:
    case I_ANDIS:
    case I_SLW:
    case I_SRW:
    case I_ROTLW:
    case I_MFFPRWZ:
    case I_MFVSRWZ: return UPPER_ZEROS;
    case I_LHA:
    case I_LWA:
    case I_EXTSB:
    case I_EXTSH:
    case I_EXTSW:
    case I_SRAW:
    case I_SRAWI: return UPPER_SIGNS;
    case I_SRADI: return uses[1].value >= 32 ? UPPER_SIGNS : UPPER_UNKNOWN;
    case I_LI:
    case I_LIS:
    case I_LIS_ORI: return uses[0].value >= 0 ? UPPER_BOTH : UPPER_SIGNS;
    case I_LI_RLDIC:
    case I_RLDICL: return starting_at(uses[2].value);
    case I_RLWINM: return of_word_mask(&uses[2], &uses[3]);
    case I_RLWIMI: return of_word_mask(&uses[3], &uses[4]) & upper_half_of(search, &uses[0]);
    case I_ORI:
    case I_XORI: return upper_half_of(search, &uses[0]);
    case I_ORIS:
    case I_XORIS:
        return upper_half_of(search, &uses[0]) &
               (uses[1].value < 0x8000 ? UPPER_BOTH : UPPER_ZEROS);
    case I_AND:
        return of_conjunction(upper_half_of(search, &uses[0]), upper_half_of(search, &uses[1]));
    case I_ANDC: return of_conjunction(upper_half_of(search, &uses[0]), UPPER_UNKNOWN);
    case I_NOT: return upper_half_of(search, &uses[0]) & UPPER_SIGNS;
    case I_OR:
    case I_XOR:
    case I_ISEL: return common_to(search, &uses[0], &uses[1]);
    default: return UPPER_UNKNOWN;
    }
}
