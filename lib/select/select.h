// Instruction selection, and what a target's rules and their C functions may call.
//
// Nodes are visited users first. A node is selected if it has an effect or if a user has asked for
// it in a register; one that every user folded is never visited.
#ifndef ISELC_SELECT_SELECT_H
#define ISELC_SELECT_SELECT_H

#include "dag/known_bits.h"
#include "dag/legality.h"

// A register and what lies in its upper half: see upper_half.h.
typedef struct Extension {
    VReg result;
    unsigned half; // UpperHalf
} Extension;

struct Selector {
    MachineFunction *machine;
    const Dag *dag;
    const Node *nodes;
    const uint32_t *use_counts;
    FeatureSet features;

    NodeId root;        // being selected
    NodeId block_start; // the first node of its block
    NodeId barrier;     // the last effect before the root, or the node before its block
    NodeId absorbed;    // an effect whose work a later root has done
    bool in_loop;
    VReg *values; // of each node that a user has asked for, or NO_VREG
    // Linked lists of the `result` nodes that are used. The entry of a node with several results is
    // the head of its list, and the entry of a `result` node is the next in that list.
    NodeId *results;
    IndexArray definitions;      // of each temporary, the register that replaces it, or NO_VREG
    ARRAY(Extension) extensions; // the results of instructions that may prove needless
    ARRAY(Extension) promises;   // arguments and results of calls that arrive extended
};

// The pass.
void select_instructions(Dag *dag);

static inline const Node *node_at(const Selector *selector, NodeId node) {
    return &selector->nodes[node];
}

static inline bool select_has_model(const Selector *selector, CodeModel model) {
    return selector->machine->compilation->code_model == model;
}

// Whether a rule may compute the node afresh as part of the root, whoever else uses it.
static inline bool select_can_repeat(const Selector *selector, NodeId node) {
    const Node *inner = node_at(selector, node);
    if (opcode_is(inner->opcode, OPCODE_READS))
        return node > selector->barrier && !(inner->flags & NODE_VOLATILE) &&
               selector->values[node] == NO_VREG;
    return !opcode_is(inner->opcode, OPCODE_EFFECT);
}

// Whether that also saves computing it elsewhere.
static inline bool select_can_fold(const Selector *selector, NodeId node) {
    return selector->use_counts[node] == 1 && select_can_repeat(selector, node);
}

// The node's value in a virtual register. Asking is what gets the node selected, so ask only once
// a rule is certain. A floating node's instructions are emitted here and now. The register is a
// temporary until selection ends: its class is not yet known.
MachineOperand select_register(Selector *selector, NodeId node);

// Once every node is selected: the register that replaces a temporary. Any other is unchanged.
// This is the `find` of union-find, with path halving, since a chain of free casts can be long.
static inline VReg select_resolve(const Selector *selector, VReg reg) {
    VReg *definitions = selector->definitions.items;
    while (definitions[reg] != NO_VREG) {
        VReg next = definitions[reg];
        if (definitions[next] == NO_VREG)
            return next;
        reg = definitions[reg] = definitions[next];
    }
    return reg;
}

// Says where the rule left the node's value; for a PAIR, its two results.
void select_define(Selector *selector, NodeId node, MachineOperand value);
void select_define_pair(Selector *selector, NodeId node, MachineOperand low, MachineOperand high);
void select_define_result(Selector *selector, NodeId node, uint32_t index, MachineOperand value);

// The operand that a floating node or jump table stands for.
MachineOperand select_symbol(Selector *selector, NodeId node); // symbol, got_symbol, tls_symbol
MachineOperand select_slot(Selector *selector, NodeId node);
MachineOperand select_table(Selector *selector, NodeId node);
MachineOperand select_pool(Selector *selector, NodeId node); // a constant's place in the pool

// The node without any operation on top that leaves its low `bits` as they are.
NodeId select_low_bits_source(const Selector *selector, NodeId node, unsigned bits);
// For a shift that takes its count modulo `width`: a register that holds the count, or its negation
// where that is simpler, as it is for `width - n`.
MachineOperand select_shift_count(Selector *selector, NodeId count, unsigned width,
                                  bool *is_negated);

// Whether an address may be made of the terms of such a sum.
static inline bool node_is_open_sum(const Node *node) {
    return node_adds(node) && !(node->flags & NODE_ADVANCES);
}

// An address taken apart, for a target to fold as much of as it can.
typedef struct AddressParts {
    NodeId without_offset; // the address is this plus `offset`
    int64_t offset;
    // If `without_offset` is a sum, it is base + scaled_index, and that is index << shift.
    // Otherwise it is `base`, and both indices are NO_NODE. A slot or symbol is always the base.
    NodeId base, scaled_index, index;
    unsigned shift;
} AddressParts;

AddressParts select_address_parts(const Selector *selector, NodeId address);

#endif
