// The choices that RISC-V's rules leave to C: constants, addresses, rounding and atomic accesses.
#include "dag/float_bits.h"
#include "riscv64/rules.h"

// ---- Constants and operands ----

static bool takes_one_instruction(int64_t value) {
    return is_immediate(value) || is_upper_immediate(value);
}

static MachineOperand pooled(Selector *selector, MachineOpcode load, uint64_t bits, uint32_t size) {
    const Symbol *entry = machine_pool_constant(selector->machine, &bits, size);
    return machine_emit_value(selector->machine, load, operand_symbol(entry, 0));
}

// A constant of more than 32 bits is a shorter one shifted, if there is one, or else it is loaded.
MachineOperand riscv64_constant(Selector *selector, int64_t value) {
    MachineFunction *machine = selector->machine;
    if (fits_signed(value, 32))
        return machine_emit_value(machine, takes_one_instruction(value) ? I_LI : I_LI_WORD,
                                  operand_immediate(value));
    unsigned low = trailing_zeros((uint64_t)value), high = leading_zeros((uint64_t)value);
    unsigned above_lui = low > 12 ? low - 12 : 0;
    int64_t raised = (int64_t)((uint64_t)value << high | low_mask(high));
    const struct {
        MachineOpcode opcode;
        int64_t start, count;
        bool is_possible;
    } ways[] = {
        {I_LI_SLLI, value >> low, low, is_immediate(value >> low)},
        {I_LI_SLLI, value >> above_lui, above_lui, is_upper_immediate(value >> above_lui)},
        {I_LI_SRLI, raised, high, is_immediate(raised)},
        {I_LI_WORD_SLLI, value >> low, low, fits_signed(value >> low, 32)},
        {I_LI_WORD_SRLI, raised, high, fits_signed(raised, 32)},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (ways[i].is_possible)
            return machine_emit_value(machine, ways[i].opcode, operand_immediate(ways[i].start),
                                      operand_immediate(ways[i].count));
    return pooled(selector, I_POOL, (uint64_t)value, sizeof value);
}

MachineOperand riscv64_shift_count(Selector *selector, NodeId count, unsigned width) {
    bool is_negated;
    MachineOperand reg = select_shift_count(selector, count, width, &is_negated);
    return is_negated
               ? machine_emit_value(selector->machine, I_SUB, operand_register(REG_ZERO), reg)
               : reg;
}

MachineOperand riscv64_raised(Selector *selector, NodeId word) {
    const Node *node = node_at(selector, word);
    return node->opcode == OP_CONST
               ? riscv64_constant(selector, (int64_t)((uint64_t)node->value << 32))
               : machine_emit_value(selector->machine, I_SLLI, select_register(selector, word),
                                    operand_immediate(32));
}

// ---- Rounding to whole numbers ----

// 2 to the power of the exponent, as a float or a double.
static MachineOperand power_of_two(Selector *selector, ValueType type, unsigned exponent) {
    FloatFormat format = float_format(type);
    uint64_t bits = (uint64_t)((unsigned)format.bias + exponent) << format.fraction_bits;
    return type == VT_F64 ? pooled(selector, I_FPOOL_D, bits, sizeof bits)
                          : machine_emit_value(selector->machine, I_FLOAT_BITS,
                                               operand_immediate((int64_t)bits));
}

// A number that is too large for a fraction stays as it is, and so does a NaN. Where exceptions
// count, only `rint` may be inexact, and a product by one then makes a signalling NaN quiet.
MachineOperand riscv64_round(Selector *selector, NodeId node, RoundingMode mode) {
    MachineFunction *machine = selector->machine;
    const Node *rounding = node_at(selector, node);
    ValueType type = rounding->type;
    bool is_double = type == VT_F64, is_strict = dag_is_strict(selector->dag);
    MachineOperand value = select_register(selector, rounding->operands[0]), none = operand_none();
    MachineOperand magnitude = machine_emit_value(machine, is_double ? I_FABS_D : I_FABS_S, value);
    MachineOperand limit = power_of_two(selector, type, float_format(type).fraction_bits);
    MachineOperand is_small = riscv64_is_less(selector, type, magnitude, limit);
    if (rounding->opcode == OP_NEARBYINT || (is_strict && rounding->opcode != OP_RINT))
        value = machine_emit_value(machine, is_double ? I_QUIET_ROUND_D : I_QUIET_ROUND_S, none,
                                   none, value, is_small, operand_immediate(mode));
    else
        value = machine_emit_value(machine, is_double ? I_ROUND_D : I_ROUND_S, none, value,
                                   is_small, operand_immediate(mode));
    return is_strict ? machine_emit_value(machine, is_double ? I_FMUL_D : I_FMUL_S, value,
                                          power_of_two(selector, type, 0))
                     : value;
}

// ---- Addresses ----

enum { NEAR_STEP = 2032 }; // one `addi`, and a multiple of the size of any access

static OperandGroup at_offset(MachineOperand base, int64_t offset) {
    return (OperandGroup){{base, operand_immediate(offset)}};
}

// Matches an address as a base and an offset of 12 bits. The base is chosen so that CSE can share
// it: all the fields of a global use its start, and a far offset is split into a round part and the
// rest.
OperandGroup riscv64_address(Selector *selector, NodeId address) {
    MachineFunction *machine = selector->machine;
    AddressParts parts = select_address_parts(selector, address);
    const Node *start = node_at(selector, parts.without_offset);
    if (!fits_signed(parts.offset, 31))
        return at_offset(select_register(selector, address), 0);
    if (start->opcode == OP_SLOT)
        return at_offset(select_slot(selector, parts.without_offset), parts.offset);
    if (start->opcode == OP_SYMBOL && is_immediate(start->offset + parts.offset))
        return at_offset(machine_emit_value(machine, I_ADDRESS, operand_symbol(start->symbol, 0)),
                         start->offset + parts.offset);
    MachineOperand base = select_register(selector, parts.without_offset);
    if (is_immediate(parts.offset))
        return at_offset(base, parts.offset);
    if (parts.offset > 0 && is_immediate(parts.offset - NEAR_STEP))
        return at_offset(machine_emit_value(machine, I_ADDI, base, operand_immediate(NEAR_STEP)),
                         parts.offset - NEAR_STEP);
    int64_t low = low_part(parts.offset);
    MachineOperand high = riscv64_constant(selector, parts.offset - low);
    return at_offset(machine_emit_value(machine, I_ADD, base, high), low);
}

MachineOperand riscv64_entry(Selector *selector, MachineOperand table, NodeId index) {
    MachineFunction *machine = selector->machine;
    // The index is in range, so either extension of a word gives it.
    const Node *node = node_at(selector, index);
    MachineOperand number = node->opcode == OP_ZEXT ? riscv64_extended(selector, node->operands[0])
                                                    : select_register(selector, index);
    if (selector->features & FEATURE_ZBA)
        return machine_emit_value(machine, I_SH2ADD, number, table);
    MachineOperand offset = machine_emit_value(machine, I_SLLI, number, operand_immediate(2));
    return machine_emit_value(machine, I_ADD, offset, table);
}

// ---- Atomic loads and stores, with the fences that the psABI gives them ----

MachineOperand riscv64_atomic_load(Selector *selector, NodeId node, NodeId address) {
    static const MachineOpcode loads[] = {I_ATOMIC_LBU, I_ATOMIC_LHU, I_ATOMIC_LW, I_ATOMIC_LD};
    MachineFunction *machine = selector->machine;
    MachineOperand pointer = select_register(selector, address);
    if (ordering_of(selector, node) == ORDERING_SEQUENTIAL)
        machine_emit_bare(machine, I_FENCE_ALL);
    MachineOperand value = machine_emit_value(
        machine, loads[floor_log2(node_access_bytes(node_at(selector, node)))], pointer);
    if (ordering_acquires(ordering_of(selector, node)))
        machine_emit_bare(machine, I_FENCE_ACQUIRE);
    return value;
}

// The trailing fence keeps a seq_cst store correct when it is linked with code whose seq_cst loads
// have no leading fence.
MachineOperand riscv64_atomic_store(Selector *selector, NodeId node, NodeId address,
                                    MachineOperand value) {
    static const MachineOpcode stores[] = {I_ATOMIC_SB, I_ATOMIC_SH, I_ATOMIC_SW, I_ATOMIC_SD};
    MachineFunction *machine = selector->machine;
    MachineOperand pointer = select_register(selector, address);
    if (ordering_releases(ordering_of(selector, node)))
        machine_emit_bare(machine, I_FENCE_RELEASE);
    machine_emit(machine, stores[floor_log2(node_access_bytes(node_at(selector, node)))], pointer,
                 value);
    if (ordering_of(selector, node) == ORDERING_SEQUENTIAL)
        machine_emit_bare(machine, I_FENCE_ALL);
    return operand_none();
}
