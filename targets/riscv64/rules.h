// The C functions that RISC-V's tables name.
#ifndef ISELC_RISCV64_RULES_H
#define ISELC_RISCV64_RULES_H

#include "riscv64/hooks.h"
#include "select/upper_half.h"

// ---- Constants ----

static inline bool is_count32(int64_t count) {
    return fits_unsigned(count, 5);
}

static inline bool is_count64(int64_t count) {
    return fits_unsigned(count, 6);
}

static inline bool is_two_immediates(int64_t value) {
    return !is_immediate(value) && value >= -4096 && value <= 4094;
}

static inline bool is_one_more_than_power(int64_t value) {
    return value > 2 && is_power_of_two((uint64_t)value - 1);
}

static inline bool is_one_less_than_power(int64_t value) {
    return value > 3 && is_low_mask((uint64_t)value);
}

// These three recognise masks that do not fit an immediate.
static inline bool is_long_low_mask(int64_t value) {
    return !is_immediate(value) && is_low_mask((uint64_t)value);
}

static inline bool is_long_high_mask(int64_t value) {
    return !fits_signed(value, 32) && is_low_mask(~(uint64_t)value);
}

static inline bool is_high_bit(int64_t value) {
    return !is_immediate(value) && is_power_of_two((uint64_t)value);
}

// Whether two shifts should stand for an `and` with the mask. In a loop the mask is hoisted and
// costs nothing, and the masks of zero extensions have rules of their own.
static inline bool prefers_shifts_to_mask(const Selector *selector, int64_t mask) {
    return !selector->in_loop && mask != UINT32_MAX &&
           !(mask == UINT16_MAX && (selector->features & FEATURE_ZBB));
}

// ---- select.c ----

MachineOperand riscv64_constant(Selector *selector, int64_t value);

// The node in a register, which is the zero register if the node is 0.
static inline MachineOperand or_zero(Selector *selector, NodeId node) {
    return dag_is_value(selector->dag, node, 0) ? operand_register(REG_ZERO)
                                                : select_register(selector, node);
}

// A register for the count of a shift, whose instruction takes it modulo `width`.
MachineOperand riscv64_shift_count(Selector *selector, NodeId count, unsigned width);
// An i32 in the upper half of a register, above zeros.
MachineOperand riscv64_raised(Selector *selector, NodeId word);

// Numbered as an instruction encodes them.
typedef enum RoundingMode {
    ROUNDING_TO_EVEN,
    ROUNDING_TO_ZERO,
    ROUNDING_DOWN,
    ROUNDING_UP,
    ROUNDING_AWAY,
    ROUNDING_DYNAMIC = 7,
} RoundingMode;

MachineOperand riscv64_round(Selector *selector, NodeId node, RoundingMode mode);

static inline bool is_lone_symbol(const Selector *selector, NodeId address) {
    return dag_is(selector->dag, address, OP_SYMBOL) && !selector->in_loop;
}

OperandGroup riscv64_address(Selector *selector, NodeId address);
// The address of an entry in a jump table.
MachineOperand riscv64_entry(Selector *selector, MachineOperand table, NodeId index);

static inline MachineOperand outgoing_end(const Selector *selector) {
    (void)selector;
    return operand_slot(SLOT_ABOVE_OUTGOING, 0);
}

static inline AtomicOrdering ordering_of(const Selector *selector, NodeId node) {
    return node_ordering(node_at(selector, node));
}

MachineOperand riscv64_atomic_load(Selector *selector, NodeId node, NodeId address);
MachineOperand riscv64_atomic_store(Selector *selector, NodeId node, NodeId address,
                                    MachineOperand value);

// ---- extensions.c ----

// The node in a register, and sign-extended if it is an i32.
MachineOperand riscv64_extended(Selector *selector, NodeId node);
// The same, but it may be the zero register. Such values compare as the nodes do, signed or not.
MachineOperand riscv64_compared(Selector *selector, NodeId node);
MachineOperand riscv64_zero_extended(Selector *selector, NodeId word);
MachineOperand riscv64_clear_upper(Selector *selector, NodeId node);
// Whether zero-extending the i32 is likely to need no instruction.
bool riscv64_is_free_to_extend(const Selector *selector, NodeId word);

// ---- conditions.c ----

MachineOperand riscv64_boolean(Selector *selector, NodeId condition);
OperandGroup riscv64_comparison(Selector *selector, NodeId condition);
MachineOperand riscv64_choose(Selector *selector, NodeId condition, NodeId if_true,
                              NodeId if_false);
// 1 if a < b, and otherwise 0.
MachineOperand riscv64_is_less(Selector *selector, ValueType type, MachineOperand a,
                               MachineOperand b);

// ---- code.c ----

typedef struct PlainAccess PlainAccess;
bool riscv64_describe_access(const MachineInstruction *instruction, PlainAccess *access);

// ---- print.c and patch.c ----

OperandPrinter riscv64_print_predicate, riscv64_print_rounding, riscv64_print_ordering,
    riscv64_print_load_ordering, riscv64_print_store_ordering;

void riscv64_expand_type_check(Printer *printer, MachineOperand callee, MachineOperand type);
void riscv64_expand_sled(Printer *printer, MachineOperand label);

#endif
