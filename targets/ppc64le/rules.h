// What the tables of PowerPC call.
#ifndef ISELC_PPC64LE_RULES_H
#define ISELC_PPC64LE_RULES_H

#include "emit/printer.h"
#include "ppc64le/tables.h"
#include "select/upper_half.h"

// ---- Immediates ----

static inline bool ppc64le_is_signed16(int64_t value) {
    return fits_signed(value, 16);
}

static inline bool ppc64le_is_unsigned16(int64_t value) {
    return fits_unsigned(value, 16);
}

// Whether an `addis` and an `addi` can add it.
static inline bool ppc64le_is_two_halves(int64_t value) {
    return value >= INT32_MIN && value <= INT32_MAX - 0x8000;
}

// Whether an operand of the node has set bits only in the upper half of its low word.
static inline bool ppc64le_is_upper16(const Selector *selector, NodeId node, int64_t value) {
    return !((uint64_t)value & low_mask(vt_width(node_at(selector, node)->type)) & ~0xffff0000ULL);
}

MachineOperand ppc64le_constant(Selector *selector, int64_t value);
MachineOperand ppc64le_float_constant(Selector *selector, NodeId node);
// Stores the value in a new slot, and gives what the load then reads there.
MachineOperand ppc64le_through_slot(Selector *selector, MachineOpcode store, MachineOperand value,
                                    MachineOpcode load);
// The same, between two general registers and a vector register. The offset is in bytes.
MachineOperand ppc64le_join_in_slot(Selector *selector, MachineOperand low, MachineOperand high);
MachineOperand ppc64le_half_in_slot(Selector *selector, MachineOperand whole, int64_t offset);
MachineOperand ppc64le_add_constant(Selector *selector, NodeId node, int64_t value);
MachineOperand ppc64le_thread_local(Selector *selector, NodeId node);

// ---- Addresses ----

// The offsets that an access can encode. Any of them can take an index instead.
typedef enum AddressForm {
    FORM_D,  // 16 signed bits
    FORM_DS, // those that are multiples of four
    FORM_DQ, // those that are multiples of sixteen
    FORM_X,  // none
} AddressForm;

// The operands of the `address` group.
enum { ADDRESS_BASE, ADDRESS_INDEX, ADDRESS_OFFSET };

static inline bool ppc64le_offset_fits(AddressForm form, int64_t offset) {
    return form != FORM_X && fits_signed(offset, 16) &&
           (form == FORM_D || offset % (form == FORM_DS ? 4 : 16) == 0);
}

OperandGroup ppc64le_address(Selector *selector, NodeId node, AddressForm form);
OperandGroup ppc64le_indexed(Selector *selector, MachineOperand base, MachineOperand index);
OperandGroup ppc64le_slot(Selector *selector, NodeId node);
OperandGroup ppc64le_place(Selector *selector, SlotId slot);

// The instruction that loads the address of a symbol which may be anywhere. `symbol` becomes its
// operand.
MachineOpcode ppc64le_address_load(MachineFunction *machine, MachineOperand *symbol);
MachineOperand ppc64le_loaded_address(Selector *selector, NodeId node);

// ---- Conditions ----

// Which bit of a condition field to test. With CONDITION_NOT, the condition holds if it is clear.
typedef enum Condition {
    CONDITION_LESS,
    CONDITION_GREATER,
    CONDITION_EQUAL,
    CONDITION_UNORDERED,
    CONDITION_NOT = 4,
} Condition;

static inline bool ppc64le_is_signed(const Selector *selector, NodeId compare) {
    return int_predicate_is_signed(node_at(selector, compare)->variant);
}

static inline bool ppc64le_may_be_signed(const Selector *selector, NodeId compare) {
    return ppc64le_is_signed(selector, compare) ||
           int_predicate_is_equality(node_at(selector, compare)->variant);
}

MachineOperand ppc64le_compare_floats(Selector *selector, NodeId node, NodeId a, NodeId b);
MachineOperand ppc64le_condition(Selector *selector, NodeId node);
MachineOperand ppc64le_choose(Selector *selector, NodeId condition, MachineOperand field,
                              NodeId if_true, NodeId if_false);
MachineOperand ppc64le_boolean(Selector *selector, NodeId condition, MachineOperand field);

// How far to rotate the condition register to bring to the bottom the bit of cr6 that a vector
// comparison's predicate asks about.
static inline int64_t predicate_rotation(int64_t predicate) {
    static const Condition bits[] = {CONDITION_EQUAL, CONDITION_LESS, CONDITION_GREATER,
                                     CONDITION_UNORDERED};
    return 4 * 6 + bits[predicate / 2] + 1;
}

// ---- Atomics ----

// Emits the barrier that goes before the access, and gives its size.
MachineOperand ppc64le_begin_atomic(Selector *selector, NodeId node);
// Emits the one that goes after it, and gives `result`.
MachineOperand ppc64le_end_atomic(Selector *selector, NodeId node, MachineOperand result);

// ---- Bit fields ----

// Selects a zero extension, or a shift, rotation or `and` by a constant.
MachineOperand ppc64le_field(Selector *selector, NodeId node);
// If one instruction can do the `or` by inserting a field into another value, that value.
NodeId ppc64le_insertion_base(const Selector *selector, NodeId node);
MachineOperand ppc64le_insert(Selector *selector, NodeId node);

unsigned ppc64le_upper_half(UpperSearch *search, const MachineInstruction *instruction);

// ---- Vectors ----

MachineOperand ppc64le_vector_constant(Selector *selector, NodeId node);
MachineOperand ppc64le_vector_bytes(Selector *selector, const void *bytes);
MachineOperand ppc64le_vector_count(Selector *selector, NodeId shift, int64_t count);
MachineOperand ppc64le_sign_positions(Selector *selector, NodeId vector);
MachineOperand ppc64le_multiply_doublewords(Selector *selector, NodeId a, NodeId b);
MachineOperand ppc64le_extract_integer(Selector *selector, NodeId vector, int64_t lane);
MachineOperand ppc64le_insert_lanes(Selector *selector, NodeId node);
MachineOperand ppc64le_shuffle(Selector *selector, NodeId node);
// Byte n of the result is byte table[n] of the 32 in `low` and `high`.
MachineOperand ppc64le_permute(Selector *selector, MachineOperand low, MachineOperand high,
                               const int8_t *table);

// ---- Printers ----

OperandPrinter ppc64le_print_form, ppc64le_print_address, ppc64le_print_sum;
OperandPrinter ppc64le_print_condition, ppc64le_print_size, ppc64le_print_load_size;

#endif
