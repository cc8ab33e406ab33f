// The parts of selection that rules cannot say: immediates, flexible operands, address modes and
// conditions.
#include "arm/rules.h"

// ---- Constants ----

// The byte at the lowest even position that holds a set bit.
static uint32_t lowest_byte_mask(uint32_t value) {
    return (uint32_t)(UINT64_C(0xff) << (trailing_zeros(value | UINT64_C(1) << 32) & ~1U));
}

bool arm_is_immediate(int64_t value) {
    uint32_t word = (uint32_t)value, turned = word << 8 | word >> 24; // for a byte that wraps
    return !(word & ~lowest_byte_mask(word)) || !(turned & ~lowest_byte_mask(turned));
}

int64_t arm_first_piece(int64_t value) {
    return (uint32_t)value & lowest_byte_mask((uint32_t)value);
}

MachineOperand arm_constant(Selector *selector, int64_t value) {
    MachineFunction *machine = selector->machine;
    if (arm_is_immediate(value))
        return machine_emit_value(machine, I_MOVi, operand_immediate(value));
    if (arm_inverts(value))
        return machine_emit_value(machine, I_MVNi, operand_immediate(~value));
    if (!arm_needs_movw(value) && (machine->features & FEATURE_NO_MOVT))
        return machine_emit_value(machine, I_LITERAL, operand_immediate((uint32_t)value),
                                  operand_none());
    return machine_emit_value(machine, arm_needs_movw(value) ? I_MOVW : I_MOVW_MOVT,
                              operand_immediate((uint32_t)value));
}

// ---- Flexible operands ----

static bool is_shift(const Node *node) {
    return node->opcode == OP_SHL || node->opcode == OP_LSHR || node->opcode == OP_ASHR ||
           node->opcode == OP_ROTR;
}

static Shift shift_kind(const Node *node) {
    switch (node->opcode) {
    case OP_SHL: return SHIFT_LSL;
    case OP_LSHR: return SHIFT_LSR;
    case OP_ASHR: return SHIFT_ASR;
    default: return SHIFT_ROR;
    }
}

static bool is_shift_by_constant(const Selector *selector, NodeId node) {
    const Node *shift = node_at(selector, node);
    return is_shift(shift) && arm_is_constant(selector, shift->operands[1]);
}

// What a node saves by being the flexible operand.
typedef enum Saving { SAVES_NOTHING, SAVES_IF_ALL_FOLD, SAVES_SHIFT, SAVES_CONSTANT } Saving;

static Saving saving(const Selector *selector, NodeId node) {
    const Node *operand = node_at(selector, node);
    if (operand->opcode == OP_CONST)
        return arm_is_immediate(operand->value) ? SAVES_CONSTANT : SAVES_NOTHING;
    if (!is_shift(operand))
        return SAVES_NOTHING;
    if (selector->use_counts[node] == 1)
        return SAVES_SHIFT;
    return is_shift_by_constant(selector, node) ? SAVES_IF_ALL_FOLD : SAVES_NOTHING;
}

bool arm_swaps(const Selector *selector, NodeId a, NodeId b) {
    return saving(selector, a) > saving(selector, b);
}

bool arm_folds_away(const Selector *selector, NodeId other, NodeId narrow) {
    Opcode opcode = node_at(selector, narrow)->opcode;
    return saving(selector, other) >= SAVES_SHIFT ||
           ((opcode == OP_LOAD_U8 || opcode == OP_LOAD_U16) && selector->use_counts[narrow] == 1);
}

bool arm_multiplies_by_shift(const Selector *selector, NodeId factor) {
    const Node *node = node_at(selector, factor);
    return node->opcode == OP_CONST &&
           (arm_is_shift_factor(node->value - 1) || arm_is_shift_factor(node->value + 1) ||
            arm_is_shift_factor(1 - node->value));
}

bool arm_predicates(const Selector *selector, NodeId node) {
    const NodeId *operands = node_at(selector, node)->operands;
    return !arm_is_awkward(selector, operands[1]) && !arm_swaps(selector, operands[0], operands[1]);
}

bool arm_adds_product(const Selector *selector, NodeId sum, unsigned first) {
    const NodeId *halves = node_at(selector, sum)->operands + first;
    const Node *low = node_at(selector, halves[0]), *high = node_at(selector, halves[1]);
    return low->operands[1] == 0 && high->operands[1] == 1 &&
           selector->use_counts[low->operands[0]] == 2;
}

static MachineOperand shift_amount(Shift shift, int64_t amount) {
    MachineOperand operand = operand_immediate(amount & 31);
    operand.modifier = operand.value ? shift : SHIFT_LSL;
    return operand;
}

static OperandGroup shifted_by(MachineOperand value, Shift shift, int64_t amount) {
    return (OperandGroup){{value, operand_none(), shift_amount(shift, amount)}};
}

OperandGroup arm_shifted(Selector *selector, NodeId shift) {
    const Node *node = node_at(selector, shift);
    MachineOperand value = select_register(selector, node->operands[0]);
    if (arm_is_constant(selector, node->operands[1]))
        return shifted_by(value, shift_kind(node), node_at(selector, node->operands[1])->value);
    MachineOperand kind = operand_immediate(0);
    kind.modifier = shift_kind(node);
    return (OperandGroup){{value, select_register(selector, node->operands[1]), kind}};
}

OperandGroup arm_flexible(Selector *selector, NodeId node) {
    switch (saving(selector, node)) {
    case SAVES_NOTHING: return arm_plain(selector, select_register(selector, node));
    case SAVES_CONSTANT: return arm_number(selector, node_at(selector, node)->value);
    default: return arm_shifted(selector, node);
    }
}

OperandGroup arm_number(Selector *selector, int64_t value) {
    (void)selector;
    return (OperandGroup){{FLEXIBLE_NUMBER((uint32_t)value)}};
}

OperandGroup arm_plain(Selector *selector, MachineOperand value) {
    (void)selector;
    return (OperandGroup){{FLEXIBLE_REGISTER(value)}};
}

OperandGroup arm_scaled(Selector *selector, NodeId node, int64_t factor) {
    return shifted_by(select_register(selector, node), SHIFT_LSL, floor_log2((uint64_t)factor));
}

OperandGroup arm_right(Selector *selector, MachineOperand value, int64_t count) {
    (void)selector;
    return shifted_by(value, SHIFT_LSR, count);
}

OperandGroup arm_sign_of(Selector *selector, MachineOperand value) {
    (void)selector;
    return shifted_by(value, SHIFT_ASR, 31);
}

// ---- Addresses ----

// The address of a symbol, by movw and movt if possible. Their addend has only 16 bits, so a larger
// offset needs a literal. A function that may be replaced is reached through the GOT, since the
// assembler would resolve a distance within one section for good.
MachineOperand arm_address_of(MachineFunction *machine, MachineOperand symbol) {
    bool is_relative = machine->compilation->is_position_independent;
    if (is_relative && symbol.symbol->is_replaceable && symbol.symbol->is_function) {
        assert(!symbol.offset); // a function has no size, within which one could be folded
        symbol.modifier = RELOCATE_GOT;
        return machine_emit_value(machine, I_LITERAL_LOAD, symbol, operand_none());
    }
    if (!fits_signed(symbol.offset, 15) || (machine->features & FEATURE_NO_MOVT))
        return machine_emit_value(machine, is_relative ? I_LITERAL_ADD : I_LITERAL, symbol,
                                  operand_none());
    return is_relative ? machine_emit_value(machine, I_PC_RELATIVE, symbol)
                       : machine_emit_value(machine, I_MOVW_MOVT, symbol);
}

static OperandGroup offset_address(MachineOperand base, int64_t offset) {
    return (OperandGroup){{base, operand_none(), operand_immediate(offset)}};
}

static OperandGroup indexed_address(Selector *selector, NodeId base, NodeId index,
                                    AddressMode mode) {
    MachineOperand amount = operand_immediate(0);
    if (mode == MODE_WORD && is_shift_by_constant(selector, index)) {
        const Node *shift = node_at(selector, index);
        amount = shift_amount(shift_kind(shift), node_at(selector, shift->operands[1])->value);
        index = shift->operands[0];
    }
    MachineOperand base_register = select_register(selector, base);
    return (OperandGroup){{base_register, select_register(selector, index), amount}};
}

// An offset that is out of reach is split, so that neighbouring accesses share the larger part.
static OperandGroup far_address(Selector *selector, NodeId address, AddressParts parts,
                                AddressMode mode) {
    int64_t near = parts.offset & mode_offset_mask(mode), far = parts.offset - near;
    if (!arm_is_immediate(far) && !arm_is_immediate(-far)) {
        if (mode == MODE_FLOAT)
            return offset_address(select_register(selector, address), 0);
        MachineOperand base = select_register(selector, parts.without_offset);
        return (OperandGroup){{base, arm_constant(selector, parts.offset), operand_immediate(0)}};
    }
    MachineOperand base = select_register(selector, parts.without_offset);
    bool adds = arm_is_immediate(far);
    base = machine_emit_value(selector->machine, adds ? I_ADD : I_SUB, base,
                              FLEXIBLE_NUMBER(adds ? far : -far));
    return offset_address(base, near);
}

// Matches an address against the mode's forms, in turn: a slot, a global plus an offset, a base
// plus a far offset, a base plus or minus an index, and a base plus a near offset.
static OperandGroup choose_address(Selector *selector, NodeId address, AddressMode mode) {
    AddressParts parts = select_address_parts(selector, address);
    const Node *base = node_at(selector, parts.without_offset);
    if (base->opcode == OP_SLOT)
        return offset_address(select_slot(selector, parts.without_offset), parts.offset);
    if (base->opcode == OP_SYMBOL && mode_reaches(mode, base->offset + parts.offset)) {
        // The fields of a global share its address.
        MachineOperand start = arm_address_of(selector->machine, operand_symbol(base->symbol, 0));
        return offset_address(start, base->offset + parts.offset);
    }
    if (!mode_reaches(mode, parts.offset))
        return far_address(selector, address, parts, mode);
    if (parts.offset == 0 && mode != MODE_FLOAT && node_is_open_sum(base)) {
        NodeId left = base->operands[0], right = base->operands[1];
        if (is_shift_by_constant(selector, left) && !is_shift_by_constant(selector, right))
            SWAP(left, right);
        if (mode == MODE_WORD || !is_shift_by_constant(selector, right))
            return indexed_address(selector, left, right, mode);
    }
    if (parts.offset == 0 && mode != MODE_FLOAT && base->opcode == OP_SUB) {
        OperandGroup group = indexed_address(selector, base->operands[0], base->operands[1], mode);
        group.operands[ADDRESS_OFFSET].modifier |= ADDRESS_SUBTRACTS;
        return group;
    }
    return offset_address(select_register(selector, parts.without_offset), parts.offset);
}

OperandGroup arm_address(Selector *selector, NodeId access, AddressMode mode) {
    const Node *node = node_at(selector, access);
    OperandGroup address = choose_address(selector, node->operands[0], mode);
    if (node->variant >= 2 && !(node->flags & NODE_VOLATILE))
        address.operands[ADDRESS_OFFSET].modifier |= ADDRESS_ALIGNED;
    return address;
}

MachineOperand arm_symbol_address(Selector *selector, NodeId node) {
    return arm_address_of(selector->machine, select_symbol(selector, node));
}

MachineOperand arm_relocated(Selector *selector, NodeId node, Relocation relocation) {
    MachineOperand symbol = select_symbol(selector, node);
    symbol.modifier = relocation;
    return symbol;
}

MachineOperand arm_table(Selector *selector, NodeId node) {
    return operand_detail(node_at(selector, node)->table);
}

MachineOperand arm_dynamic_area(Selector *selector) {
    (void)selector;
    return operand_slot(SLOT_ABOVE_OUTGOING, 0);
}

// ---- Conditions ----

static bool compares_at_once(int64_t value) {
    return arm_is_immediate(value) || arm_is_immediate(-value);
}

MachineOperand arm_compare_constant(Selector *selector, NodeId compare) {
    const Node *node = node_at(selector, compare);
    IntPredicate predicate = node->variant;
    int64_t value = node_at(selector, node->operands[1])->value;
    // x < n is x <= n - 1, and so on. That cannot wrap: 0, -1 and INT32_MIN compare at once, and
    // INT32_MAX is left out.
    if (!compares_at_once(value) && !int_predicate_is_equality(predicate) && value != INT32_MAX) {
        IntPredicate ordering = int_predicate_unsigned(predicate);
        int64_t neighbour = ordering == INT_ULT || ordering == INT_UGE ? value - 1 : value + 1;
        if (compares_at_once(neighbour)) {
            value = neighbour;
            predicate = int_predicate_inverse(int_predicate_swapped(predicate));
        }
    }
    MachineOperand left = select_register(selector, node->operands[0]);
    if (arm_is_immediate(value)) {
        machine_emit(selector->machine, I_CMP, left, FLEXIBLE_NUMBER(value));
    } else if (arm_is_immediate(-value)) {
        machine_emit(selector->machine, I_CMN, left, FLEXIBLE_NUMBER(-value));
    } else {
        MachineOperand right = select_register(selector, node->operands[1]);
        machine_emit(selector->machine, I_CMP, left, FLEXIBLE_REGISTER(right));
    }
    return operand_immediate(condition_for(OP_ICMP, predicate));
}

// ---- Atomics ----

MachineOperand arm_release(Selector *selector, NodeId atomic) {
    if (ordering_releases(node_ordering(node_at(selector, atomic))))
        machine_emit_bare(selector->machine, I_DMB);
    return operand_none();
}

MachineOperand arm_acquire(Selector *selector, NodeId atomic, MachineOperand result) {
    if (ordering_acquires(node_ordering(node_at(selector, atomic))))
        machine_emit_bare(selector->machine, I_DMB);
    return result;
}
