// What the rules of the ARM target call.
#ifndef ISELC_ARM_RULES_H
#define ISELC_ARM_RULES_H

#include "arm/hooks.h"
#include "arm_common/blend.h"
#include "select/lanes.h"

// ---- Constants. Each of these is false if a cheaper form will do. ----

// Whether the inverse, or the negation, is an immediate.
static inline bool arm_inverts(int64_t value) {
    return arm_is_immediate(~value);
}

static inline bool arm_negates(int64_t value) {
    return arm_is_immediate(-value) && !arm_is_immediate(value);
}

static inline bool arm_needs_movw(int64_t value) {
    return fits_unsigned(value, 16) && !arm_is_immediate(value);
}

// Whether it is the sum of two immediates: its first piece, and the rest.
static inline bool arm_splits(int64_t value) {
    return !arm_is_immediate(value) && !arm_is_immediate(-value) &&
           arm_is_immediate(value ^ arm_first_piece(value));
}

// Masks for which `and` is better done by ubfx, or by bfc.
static inline bool arm_is_wide_mask(int64_t value) {
    return is_low_mask((uint32_t)value) && !arm_is_immediate(value) && !arm_inverts(value);
}

static inline bool arm_clears_field(int64_t value) {
    return is_run_of_ones(~value & UINT32_MAX) && !arm_is_immediate(value) && !arm_inverts(value);
}

static inline bool arm_is_count(int64_t value) {
    return value > 0 && value < 32;
}

// Whether multiplying by it is a shift.
static inline bool arm_is_shift_factor(int64_t value) {
    return value > 1 && is_power_of_two((uint64_t)value);
}

static inline bool arm_is_float_immediate(int64_t bits) {
    return float_immediate_code(bits, 32) >= 0;
}

static inline bool arm_is_double_immediate(int64_t bits) {
    return float_immediate_code(bits, 64) >= 0;
}

MachineOperand arm_constant(Selector *selector, int64_t value);

// ---- Choosing between rules ----

static inline bool arm_is_constant(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_CONST;
}

// Whether it is a constant that is not an immediate.
static inline bool arm_is_awkward(const Selector *selector, NodeId node) {
    return arm_is_constant(selector, node) && !arm_is_immediate(node_at(selector, node)->value);
}

// Whether more is saved with `a` as the flexible operand than with `b`.
bool arm_swaps(const Selector *selector, NodeId a, NodeId b);
// Whether an instruction that extends `narrow` and takes `other` in a register would save nothing:
// because a load can do the extending, or `other` could be a flexible operand.
bool arm_folds_away(const Selector *selector, NodeId other, NodeId narrow);
bool arm_multiplies_by_shift(const Selector *selector, NodeId factor);
// Whether one side of a select can be a predicated instruction, with its second operand as the
// flexible one.
bool arm_predicates(const Selector *selector, NodeId node);
// Whether an add_pair's operands from `first` on are a product's halves, and their only use.
bool arm_adds_product(const Selector *selector, NodeId sum, unsigned first);

// ---- Flexible operands ----

OperandGroup arm_flexible(Selector *selector, NodeId node);
OperandGroup arm_shifted(Selector *selector, NodeId shift);
OperandGroup arm_number(Selector *selector, int64_t value);
OperandGroup arm_plain(Selector *selector, MachineOperand value);
OperandGroup arm_scaled(Selector *selector, NodeId node, int64_t factor);
OperandGroup arm_right(Selector *selector, MachineOperand value, int64_t count);
// The sign bit, in every bit.
OperandGroup arm_sign_of(Selector *selector, MachineOperand value);

// ---- Addresses ----

// Matches the address of a load or store.
OperandGroup arm_address(Selector *selector, NodeId access, AddressMode mode);
MachineOperand arm_address_of(MachineFunction *machine, MachineOperand symbol);
MachineOperand arm_symbol_address(Selector *selector, NodeId node);
MachineOperand arm_relocated(Selector *selector, NodeId node, Relocation relocation);
MachineOperand arm_table(Selector *selector, NodeId node);
MachineOperand arm_dynamic_area(Selector *selector);

static inline TlsModel arm_tls_model(const Selector *selector, NodeId node) {
    return node_at(selector, node)->symbol->tls;
}

// ---- Conditions ----

// Emits an icmp with a constant that is not an immediate, and gives its condition.
MachineOperand arm_compare_constant(Selector *selector, NodeId compare);

// ---- Vectors ----

static inline bool is_word_aligned(const Selector *selector, NodeId access) {
    return node_at(selector, access)->variant >= 2;
}

MachineOperand arm_vector_constant(Selector *selector, NodeId node);
MachineOperand arm_in_each_lane(Selector *selector, int64_t value, unsigned width);
MachineOperand arm_shuffle(Selector *selector, NodeId node);

// ---- Atomics ----

static inline bool arm_accesses(const Selector *selector, NodeId atomic, unsigned bytes) {
    return node_access_bytes(node_at(selector, atomic)) == bytes;
}

// These emit the barrier before the access, and the one after it, if it needs them.
MachineOperand arm_release(Selector *selector, NodeId atomic);
MachineOperand arm_acquire(Selector *selector, NodeId atomic, MachineOperand result);

// If no feature names the register that holds the thread pointer, the run-time library is asked.
static inline MachineOpcode arm_thread_pointer_opcode(FeatureSet features) {
    return features & FEATURE_READ_TP_TPIDRURW   ? I_READ_TPIDRURW
           : features & FEATURE_READ_TP_TPIDRPRW ? I_READ_TPIDRPRW
           : features & FEATURE_READ_TP_TPIDRURO ? I_READ_TPIDRURO
                                                 : I_CALL_READ_TP;
}

static inline MachineOperand arm_thread_pointer(Selector *selector) {
    MachineOperand result = machine_new_register(selector->machine, CLASS_GPR);
    return machine_emit(selector->machine, arm_thread_pointer_opcode(selector->features), result)
        ->operands[0];
}

// ---- Steps of pseudo-instructions ----

void arm_expand_pc_label(Printer *printer, MachineOperand literal_label);
void arm_expand_operation(Printer *printer, AtomicOperation operation, MachineOperand result,
                          MachineOperand a, MachineOperand b);

// ---- code.c ----

typedef struct PlainAccess PlainAccess;
bool arm_describe_access(const MachineInstruction *instruction, PlainAccess *access);

#endif
