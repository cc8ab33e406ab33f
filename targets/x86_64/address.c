// Address modes: base + index * scale + offset, for memory operands and for `lea`.
#include "x86_64/rules.h"

enum { MAX_ADDRESS_DEPTH = 4, MAX_SCALE_SHIFT = 3 };

typedef struct Address {
    NodeId base, index;
    unsigned shift;
    int64_t offset;
} Address;

static bool is_constant(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_CONST;
}

// Whether an address should fold in the addition `node`, using its operands in place of its result.
// That saves an instruction only if no other user needs the result, and it keeps the operands live
// for longer.
static bool should_open(const Selector *selector, NodeId node) {
    if (node == selector->root)
        return true;
    const Node *inner = node_at(selector, node);
    if (!node_is_open_sum(inner))
        return false;
    bool is_nearby = node >= selector->block_start;
    bool is_in_register = selector->values[node] != NO_VREG;
    if (node_adds(inner) && is_constant(selector, inner->operands[1]))
        return !(is_nearby && is_in_register);
    // If it is outside the loop that holds its only user, it was probably hoisted on purpose.
    bool is_hoisted = !is_nearby && selector->in_loop && selector->use_counts[node] == 1;
    return !is_in_register && !is_hoisted;
}

static bool add_offset(Address *address, int64_t value, unsigned shift) {
    if (!is_int32(value) || !is_int32(address->offset + value * (1 << shift)))
        return false;
    address->offset += value * (1 << shift);
    return true;
}

static void set_index(const Selector *selector, Address *address, NodeId index, unsigned shift) {
    const Node *sum = node_at(selector, index);
    if (node_is_open_sum(sum) && is_constant(selector, sum->operands[1]) &&
        selector->values[index] == NO_VREG &&
        add_offset(address, node_at(selector, sum->operands[1])->value, shift))
        index = sum->operands[0];
    address->index = index;
    address->shift = shift;
}

// Folds a shift, or a product by 3, 5 or 9, into the address as its scaled index.
static bool add_scaled(const Selector *selector, Address *address, const Node *node) {
    if (address->index != NO_NODE || !is_constant(selector, node->operands[1]))
        return false;
    int64_t amount = node_at(selector, node->operands[1])->value;
    if (node->opcode == OP_SHL && amount >= 0 && amount <= MAX_SCALE_SHIFT) {
        set_index(selector, address, node->operands[0], (unsigned)amount);
        return true;
    }
    if (node->opcode == OP_MUL && address->base == NO_NODE &&
        (amount == 3 || amount == 5 || amount == 9)) {
        address->base = address->index = node->operands[0];
        address->shift = floor_log2((uint64_t)amount);
        return true;
    }
    return false;
}

static bool add_register(Address *address, NodeId node) {
    if (address->base != NO_NODE && address->index != NO_NODE)
        return false;
    *(address->base == NO_NODE ? &address->base : &address->index) = node;
    return true;
}

// Adds the node to the address. False if there is no room for it.
static bool add_term(const Selector *selector, Address *address, NodeId node, unsigned depth) {
    const Node *term = node_at(selector, node);
    if (term->opcode == OP_CONST && add_offset(address, term->value, 0))
        return true;
    if (term->opcode == OP_SHL || term->opcode == OP_MUL) {
        if (add_scaled(selector, address, term))
            return true;
    } else if (node_adds(term) && depth < MAX_ADDRESS_DEPTH && should_open(selector, node)) {
        // Opening the first operand may leave no room for the second.
        for (int attempt = 0; attempt < 2; attempt++) {
            Address opened = *address;
            bool fits = attempt == 0 ? add_term(selector, &opened, term->operands[0], depth + 1)
                                     : add_register(&opened, term->operands[0]);
            if (fits && add_term(selector, &opened, term->operands[1], depth + 1)) {
                *address = opened;
                return true;
            }
        }
    }
    return add_register(address, node);
}

// Whether the node, with the offset, can be named in an address without a register of its own.
static bool is_named(const Selector *selector, NodeId node, Opcode opcode, int64_t offset) {
    const Node *named = node_at(selector, node);
    return node != NO_NODE && named->opcode == opcode && is_near(named->offset) && is_near(offset);
}

// A kernel may start at the very bottom of the 2 GiB that a negative displacement reaches.
static bool can_be_absolute(const Selector *selector, int64_t offset) {
    return has_absolute_addresses(selector) &&
           (offset >= 0 || !select_has_model(selector, CODE_MODEL_KERNEL));
}

static Address find_address(const Selector *selector, NodeId node, int32_t offset) {
    Address address = {NO_NODE, NO_NODE, 0, offset};
    add_term(selector, &address, node, 0);
    if (address.shift == 0 && (is_named(selector, address.index, OP_SLOT, 0) ||
                               is_named(selector, address.index, OP_SYMBOL, 0)))
        SWAP(address.base, address.index);
    // An index without a base needs a 32-bit offset, so x * 2 is shorter as x + x.
    if (address.base == NO_NODE && address.shift == 1) {
        address.base = address.index;
        address.shift = 0;
    }
    return address;
}

// Matches the address `node` plus `bytes`, and returns its four operands. A slot or a symbol is
// named directly where the encoding allows; anything else goes in a register.
static NEVER_INLINE OperandGroup select_address(Selector *selector, NodeId node, unsigned bytes) {
    const Node *whole = node_at(selector, node);
    if (UNLIKELY(whole->opcode == OP_IN_SEGMENT)) {
        OperandGroup group = select_address(selector, whole->operands[0], bytes);
        group.operands[ADDRESS_SCALE].modifier = MODIFIER_SEGMENT + whole->variant;
        return group;
    }
    Address address = find_address(selector, node, (int32_t)bytes);
    MachineOperand base = operand_none(), index = operand_none();
    MachineOperand offset = operand_immediate(address.offset);
    bool has_index = address.index != NO_NODE;
    if (is_named(selector, address.base, OP_SLOT, address.offset)) {
        base = select_slot(selector, address.base);
    } else if (is_named(selector, address.base, OP_SYMBOL, address.offset) &&
               (!has_index || can_be_absolute(selector, address.offset))) {
        offset = select_symbol(selector, address.base);
        offset.offset += (int32_t)address.offset;
    } else if (address.base != NO_NODE) {
        base = select_register(selector, address.base);
    }
    if (has_index)
        index = select_register(selector, address.index);
    if (base.kind == OPERAND_NONE && address.shift == 0)
        SWAP(base, index);
    return (OperandGroup){{base, index, operand_immediate(1 << address.shift), offset}};
}

// A fast path for the address of a slot, which is most of the addresses in unoptimised code.
OperandGroup x86_64_address_plus(Selector *selector, NodeId node, unsigned bytes) {
    const Node *slot = node_at(selector, node);
    if (!is_named(selector, node, OP_SLOT, bytes))
        return select_address(selector, node, bytes);
    return (OperandGroup){{BASE_PLUS(operand_slot((SlotId)slot->value, slot->offset), bytes)}};
}

bool x86_64_is_worth_lea(const Selector *selector, NodeId node) {
    if (!node_adds(node_at(selector, node)))
        return false;
    Address address = find_address(selector, node, 0);
    if (address.index == NO_NODE)
        return false;
    return address.shift > 0 || address.offset != 0 || address.base == address.index ||
           is_named(selector, address.base, OP_SLOT, 0);
}

MachineOperand x86_64_far_slot(Selector *selector, NodeId node) {
    MachineOperand slot = select_slot(selector, node);
    MachineOperand start = EMIT(I_LEA_SLOT, BASE_PLUS(operand_slot(slot.index, 0), 0));
    return EMIT(I_FAR_ADDRESS, start, operand_immediate(slot.value));
}

OperandGroup x86_64_dynamic_area(Selector *selector) {
    (void)selector;
    return (OperandGroup){{BASE_PLUS(operand_slot(SLOT_ABOVE_OUTGOING, 0), 0)}};
}

OperandGroup x86_64_absolute_entry(Selector *selector, NodeId jump, NodeId index) {
    node_at(selector, jump)->table->is_absolute = true;
    return (OperandGroup){{operand_none(), select_register(selector, index), operand_immediate(8),
                           select_table(selector, jump)}};
}

OperandGroup x86_64_table_entry(Selector *selector, MachineOperand table, NodeId index) {
    return (OperandGroup){
        {table, select_register(selector, index), operand_immediate(4), operand_immediate(0)}};
}

bool x86_64_stays_in_pool(const Selector *selector, NodeId node) {
    const Node *constant = node_at(selector, node);
    if (selector->in_loop)
        return false;
    if (constant->opcode == OP_CONST)
        return constant->value != 0 && constant->value != -1;
    return constant->opcode == OP_WIDE_CONST;
}

OperandGroup x86_64_pool(Selector *selector, NodeId node) {
    return (OperandGroup){{AT_SYMBOL(select_pool(selector, node))}};
}
