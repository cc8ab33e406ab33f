// What the tables of x86-64 call.
#ifndef ISELC_X86_64_RULES_H
#define ISELC_X86_64_RULES_H

#include "emit/printer.h"
#include "select/lanes.h"
#include "select/shuffle.h"
#include "select/upper_half.h"
#include "x86_64/avx512.h"
#include "x86_64/operands.h"

// ---- Constants ----

#define ENDBR64_BYTES 0xfa1e0ff3U

static inline bool is_int8(int64_t value) {
    return fits_signed(value, 8);
}

// The bytes of endbr64 are kept out of other instructions: see hide_branch_marker.
static inline bool is_int32(int64_t value) {
    return fits_signed(value, 32) && (uint32_t)value != ENDBR64_BYTES;
}

static inline bool is_uint7(int64_t value) {
    return fits_unsigned(value, 7);
}

static inline bool is_uint8(int64_t value) {
    return fits_unsigned(value, 8);
}

static inline bool is_uint32(int64_t value) {
    return fits_unsigned(value, 32) && value != ENDBR64_BYTES;
}

static inline bool is_odd(int64_t value) {
    return value & 1;
}

// One bit, out of the reach of an immediate.
static inline bool is_high_bit(int64_t value) {
    return is_power_of_two((uint64_t)value) && !is_int32(value);
}

static inline bool lacks_one_high_bit(int64_t value) {
    return is_high_bit(~value);
}

// ---- Questions about a node ----

static inline bool has_absolute_addresses(const Selector *selector) {
    return !selector->machine->compilation->is_position_independent;
}

static inline bool is_for_windows(const Selector *selector) {
    return writes_coff(selector->machine->compilation);
}

static inline bool observes_exceptions(const Selector *selector) {
    return selector->machine->global->attributes->flags & FUNCTION_STRICT_FP;
}

static inline bool has_tls_model(const Selector *selector, NodeId node, TlsModel model) {
    return node_at(selector, node)->symbol->tls == model;
}

static inline bool excludes_zero(const Selector *selector, NodeId count) {
    return node_at(selector, count)->flags & NODE_NOT_ZERO;
}

static inline bool is_sequential(const Selector *selector, NodeId atomic) {
    return node_ordering(node_at(selector, atomic)) == ORDERING_SEQUENTIAL;
}

// Whether a load may be the memory operand of an SSE instruction.
static inline bool is_foldable(const Selector *selector, NodeId load) {
    const Node *node = node_at(selector, load);
    return !vt_is_vector(node->type) || node->variant >= 4 || (selector->features & FEATURE_AVX);
}

// Whether the node is a constant that will stay in a register for a whole loop, if it is not tied.
static inline bool is_kept_constant(const Selector *selector, NodeId node) {
    return selector->in_loop && node_at(selector, node)->opcode == OP_CONST;
}

static inline bool is_signed_load(const Node *node) {
    return node->opcode == OP_LOAD && (node->flags & NODE_SIGNED_LOAD);
}

static inline bool tests_equality(const Selector *selector, NodeId compare) {
    return int_predicate_is_equality(node_at(selector, compare)->variant);
}

// An unordered comparison sets the flags as "less" does, so "ordered and less" has no condition.
static inline bool compares_in_reverse(const Selector *selector, NodeId compare) {
    FloatPredicate predicate = node_at(selector, compare)->variant;
    return predicate == FLOAT_OLT || predicate == FLOAT_OLE || predicate == FLOAT_UGT ||
           predicate == FLOAT_UGE;
}

// ---- hardening.c ----

// The address of the stack protector's guard.
OperandGroup x86_64_guard_address(Printer *printer);
MachineOperand x86_64_probe_routine(Printer *printer);
void x86_64_expand_hardened_call(Printer *printer, MachineOperand how);
void x86_64_expand_thunk_jump(Printer *printer);
void x86_64_expand_thunk_return(Printer *printer);

// ---- windows.c ----

MachineOperand x86_64_coff_address(Selector *selector, NodeId node);
MachineOperand x86_64_tls_index(Printer *printer);
OperandGroup x86_64_tls_blocks(Printer *printer);
MachineOperand x86_64_tls_directory(Printer *printer);
MachineOperand x86_64_offset_in_section(Printer *printer, MachineOperand symbol);

// ---- address.c ----

OperandGroup x86_64_address_plus(Selector *selector, NodeId node, unsigned bytes);

static inline OperandGroup x86_64_address(Selector *selector, NodeId node) {
    return x86_64_address_plus(selector, node, 0);
}

// Whether `lea` does more for a sum than one `add` can.
bool x86_64_is_worth_lea(const Selector *selector, NodeId node);
MachineOperand x86_64_far_slot(Selector *selector, NodeId node);
OperandGroup x86_64_dynamic_area(Selector *selector);
OperandGroup x86_64_absolute_entry(Selector *selector, NodeId jump, NodeId index);
OperandGroup x86_64_table_entry(Selector *selector, MachineOperand table, NodeId index);
// Whether the node is a constant that is better read from the pool than kept in a register.
bool x86_64_stays_in_pool(const Selector *selector, NodeId node);
OperandGroup x86_64_pool(Selector *selector, NodeId node);

// ---- select.c ----

// A register that agrees with the node in the bits of the mask, which are low ones.
MachineOperand x86_64_low_bits(Selector *selector, NodeId node, int64_t mask);
bool x86_64_is_easy_factor(int64_t factor);
MachineOperand x86_64_multiply(Selector *selector, NodeId node, int64_t factor);

static inline MachineOperand condition(Selector *selector, int64_t code) {
    (void)selector;
    return operand_condition((Condition)code);
}

static inline MachineOperand inverse(Selector *selector, MachineOperand code) {
    return condition(selector, code.value ^ 1);
}

// After `bt`, for a comparison of the bit with zero.
static inline MachineOperand bit_condition(Selector *selector, NodeId compare) {
    bool wants_clear = node_at(selector, compare)->variant == INT_EQ;
    return operand_condition(wants_clear ? CONDITION_AE : CONDITION_B);
}

MachineOperand x86_64_condition(Selector *selector, NodeId compare);
MachineOperand x86_64_unsigned_condition(Selector *selector, NodeId compare);
// After a value is tested against zero. It uses the sign flag alone where that will do.
MachineOperand x86_64_zero_condition(Selector *selector, NodeId compare);
MachineOperand x86_64_float_condition(Selector *selector, NodeId compare);
// For a comparison of (and a mask) with zero.
bool x86_64_tests_one_byte(const Selector *selector, NodeId compare);
MachineOperand x86_64_test_byte(Selector *selector, NodeId compare);
// For a branch on whether a count in memory, which has just been changed, is now zero.
bool x86_64_tests_update(const Selector *selector, NodeId compare);
MachineOperand x86_64_update_and_test(Selector *selector, NodeId compare);

// Each of these selects the atomic access at `selector->root`.
MachineOperand x86_64_atomic_load(Selector *selector, NodeId address);
MachineOperand x86_64_atomic_store(Selector *selector, NodeId address, NodeId value);
MachineOperand x86_64_atomic_update(Selector *selector, NodeId address, NodeId value);
MachineOperand x86_64_compare_exchange(Selector *selector, NodeId address, NodeId expected,
                                       NodeId replacement);

// ---- vectors.c ----

// The immediates of cmpps and its siblings.
enum {
    COMPARE_EQUAL,
    COMPARE_LESS,
    COMPARE_LESS_OR_EQUAL,
    COMPARE_UNORDERED,
    COMPARE_NOT_EQUAL,
    COMPARE_NOT_LESS,
    COMPARE_NOT_LESS_OR_EQUAL,
    COMPARE_ORDERED,
};

// The immediate of pshufd and its siblings.
#define LANES(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

// The values of MachineFunction.form. While it is FORM_WIDE, code that was written for 128 bits
// does the same in each half of 256.
enum { FORM_SSE, FORM_VEX, FORM_WIDE };

// Sets the form that suits the node's type, and gives the one to go back to.
static inline uint8_t enter_form_of(Selector *selector, NodeId node) {
    uint8_t before = selector->machine->form;
    if (vt_bits(node_at(selector, node)->type) > 128)
        selector->machine->form = FORM_WIDE;
    return before;
}

static inline MachineOperand leave_form(Selector *selector, uint8_t before, MachineOperand result) {
    selector->machine->form = before;
    return result;
}

// A register that holds the 16 bytes, in each half if the form is wide.
MachineOperand x86_64_vector_constant(Selector *selector, const void *bytes);
MachineOperand x86_64_in_each_lane(Selector *selector, unsigned width, uint64_t bits);
// Masks for the lanes of the node's type.
MachineOperand x86_64_sign_bits(Selector *selector, NodeId node);
MachineOperand x86_64_magnitude_bits(Selector *selector, NodeId node);
MachineOperand x86_64_blend(Selector *selector, MachineOperand mask, MachineOperand where_set,
                            MachineOperand where_clear);
// The same for a node of floats. Only their own lanes of the mask need be set.
MachineOperand x86_64_blend_floats(Selector *selector, NodeId node, MachineOperand mask,
                                   MachineOperand where_set, MachineOperand where_clear);
// `first` is the vfmadd231 of the node's type.
MachineOperand x86_64_multiply_add(Selector *selector, NodeId node, MachineOpcode first);
// Selects an extension of a vector's low lanes, along with any that leads to it.
MachineOperand x86_64_extend(Selector *selector, NodeId node);
MachineOperand x86_64_multiply_bytes(Selector *selector, NodeId node);
MachineOperand x86_64_multiply_dwords(Selector *selector, NodeId a, NodeId b);
MachineOperand x86_64_multiply_qwords(Selector *selector, NodeId node);
MachineOperand x86_64_pack(Selector *selector, MachineOpcode pack, MachineOperand low,
                           MachineOperand high);
MachineOperand x86_64_narrow(Selector *selector, NodeId low, NodeId high);
MachineOperand x86_64_insert_byte(Selector *selector, NodeId vector, NodeId byte, int64_t lane);
MachineOperand x86_64_insert_dword(Selector *selector, NodeId vector, NodeId scalar, int64_t lane);

// ---- shuffle.c ----

MachineOperand x86_64_shuffle(Selector *selector, NodeId node);
// The sources of the shuffle are virtual registers here, and not nodes.
MachineOperand x86_64_emit_shuffle(Selector *selector, Shuffle shuffle);

// ---- wide.c ----

MachineOperand x86_64_as_wide(Selector *selector, NodeId half);
MachineOperand x86_64_low_half(Selector *selector, NodeId wide);
// Applies a 128-bit instruction to each half of the node's two operands.
MachineOperand x86_64_in_halves(Selector *selector, NodeId node, MachineOpcode opcode);
MachineOperand x86_64_wide_shuffle(Selector *selector, NodeId node);
// The two sources are virtual registers.
MachineOperand x86_64_emit_wide_shuffle(Selector *selector, const MachineOperand *sources,
                                        const int8_t *mask, int lane_count);

// ---- Steps of pseudo-instructions ----

// The address of an x87 value's slot, once that has been resolved.
static inline OperandGroup slot_address(Printer *printer, MachineOperand slot) {
    (void)printer;
    return (OperandGroup){{BASE_PLUS(operand_register((Register)slot.index), slot.value)}};
}

// ---- print.c ----

OperandPrinter x86_64_print_segment;
OperandPrinter x86_64_print_address, x86_64_print_slot, x86_64_print_condition, x86_64_print_callee;

// ---- intel_syntax.c ----

// False if the assembler would misread a symbol of the instruction in Intel's syntax.
bool x86_64_suits_intel_syntax(const MachineFunction *machine,
                               const MachineInstruction *instruction);
OperandPrinter x86_64_print_intel_immediate, x86_64_print_intel_segment, x86_64_print_intel_address,
    x86_64_print_intel_slot, x86_64_print_intel_callee;

// For the functions above, which all have a `selector`.
#define EMIT(opcode, ...) machine_emit_value(selector->machine, opcode, __VA_ARGS__)

// ---- The variants of old_intrinsics.table ----

typedef enum FusedForm {
    FUSED_NEGATES = 1 << 0,    // the product
    FUSED_SUBTRACTS = 1 << 1,  // the addend
    FUSED_ALTERNATES = 1 << 2, // it subtracts in the odd lanes
    FUSED_FIRST_LANE = 1 << 3, // the others are the first argument's
    FUSED_CLEARS = 1 << 4,     // they are zeros instead
} FusedForm;

typedef enum OldShuffle {
    OLD_BLEND,
    OLD_PERMUTE, // within each four lanes
    OLD_PERMUTE_LOW,
    OLD_PERMUTE_HIGH,
    OLD_PERMUTE_PAIRS,
    OLD_EXTRACT_HALF,
    OLD_INSERT_HALF,
    OLD_PERMUTE_HALVES,
} OldShuffle;

#endif
