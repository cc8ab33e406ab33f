// The C functions that AArch64's rules name.
#ifndef ISELC_AARCH64_RULES_H
#define ISELC_AARCH64_RULES_H

#include "aarch64/hooks.h"
#include "aarch64/sve.h"
#include "arm_common/blend.h"
#include "select/lanes.h"
#include "select/upper_half.h"

// ---- Constants ----

static inline bool is_count8(int64_t count) {
    return fits_unsigned(count, 3);
}

static inline bool is_count16(int64_t count) {
    return fits_unsigned(count, 4);
}

static inline bool is_count32(int64_t count) {
    return fits_unsigned(count, 5);
}

static inline bool is_count64(int64_t count) {
    return fits_unsigned(count, 6);
}

static inline bool is_extension_count(int64_t count) {
    return count >= 0 && count <= 4;
}

static inline bool is_chain_immediate(int64_t value) {
    return magnitude(value) < 32;
}

static inline bool is_unsigned32(int64_t value) {
    return fits_unsigned(value, 32);
}

static inline bool is_signed32(int64_t value) {
    return fits_signed(value, 32);
}

static inline bool is_one_more_than_power(int64_t value) {
    return value > 2 && is_power_of_two((uint64_t)value - 1);
}

// Whether two additions are shorter than making the constant and adding that.
static inline bool is_two_additions32(int64_t value) {
    return magnitude(value) < 1 << 24 && !is_move_immediate32(value);
}

static inline bool is_two_additions64(int64_t value) {
    return magnitude(value) < 1 << 24 && !is_move_immediate64(value);
}

static inline bool is_only_arithmetic_immediate32(int64_t value) {
    return is_arithmetic_immediate(value) && !is_logical_immediate32(value);
}

static inline bool is_only_arithmetic_immediate64(int64_t value) {
    return is_arithmetic_immediate(value) && !is_logical_immediate64(value);
}

static inline bool is_field_at(uint64_t mask, int64_t start) {
    return is_run_of_ones(mask) && trailing_zeros(mask) == start;
}

MachineOperand aarch64_constant(Selector *selector, int64_t value);
MachineOperand aarch64_vector_constant(Selector *selector, int64_t lane, unsigned width);

// For operands where register 31 is the zero register and not the stack pointer.
static inline MachineOperand or_zero(Selector *selector, NodeId node) {
    return dag_is_value(selector->dag, node, 0) ? operand_register(REG_XZR)
                                                : select_register(selector, node);
}

static inline MachineOperand bits_or_zero(Selector *selector, uint64_t bits) {
    return bits ? aarch64_constant(selector, (int64_t)bits) : operand_register(REG_XZR);
}

// ---- Values ----

// Whether the node is a load that could do an extension itself.
static inline bool is_foldable_load(const Selector *selector, NodeId node) {
    return opcode_is(node_at(selector, node)->opcode, OPCODE_READS) &&
           selector->use_counts[node] == 1;
}

MachineOperand aarch64_shift_count(Selector *selector, NodeId count, unsigned width);
// A register whose low half is that of the i64; a vector with the low halves of both its lanes.
MachineOperand aarch64_low_word(Selector *selector, NodeId node);
MachineOperand aarch64_low_words(Selector *selector, NodeId node);
MachineOperand aarch64_shuffle(Selector *selector, NodeId node);

// ---- expand.c ----

MachineOperand aarch64_outlined_atomic(Printer *printer, const char *operation,
                                       MachineOperand flags);
void aarch64_expand_pieces(Printer *printer, MachineOperand result, MachineOperand constant);
void aarch64_expand_vector_immediate(Printer *printer, MachineOperand result, MachineOperand word);

// The operand of the `brk` for a failed authentication is this plus the key.
enum { AUTHENTICATION_TRAP = 0xc470 };

void aarch64_expand_signing(Printer *printer, MachineOperand pointer, MachineOperand address,
                            MachineOperand schema);
void aarch64_expand_stripping(Printer *printer, MachineOperand pointer, MachineOperand key);
void aarch64_expand_authentication(Printer *printer, MachineOperand pointer, MachineOperand address,
                                   MachineOperand schema);
void aarch64_expand_resigning(Printer *printer, MachineOperand pointer, MachineOperand address,
                              MachineOperand schema, MachineOperand new_address,
                              MachineOperand new_schema);
void aarch64_expand_signed_address(Printer *printer, MachineOperand result, MachineOperand symbol,
                                   MachineOperand is_in_got, MachineOperand offset,
                                   MachineOperand address, MachineOperand schema);
void aarch64_expand_signed_call(Printer *printer, int64_t first, MachineOperand callee,
                                MachineOperand address, MachineOperand packed);

// ---- Memory ----

OperandGroup aarch64_address(Selector *selector, NodeId address, unsigned size);
MachineOperand aarch64_dynamic_area(Selector *selector, NodeId node);
OperandPrinter aarch64_print_guard_base;

static inline bool has_tls_model(const Selector *selector, NodeId node, TlsModel model) {
    return node_at(selector, node)->symbol->tls == model;
}

static inline MachineOperand atomic_kind(const Selector *selector, NodeId node) {
    return operand_immediate(node_at(selector, node)->flags);
}

// ---- Conditions ----

// Whether the node is a condition, or several that conditional compares can join.
bool aarch64_is_chain(const Selector *selector, NodeId node);

static inline IntPredicate predicate_of(const Selector *selector, NodeId node) {
    return node_at(selector, node)->variant;
}

static inline bool is_equality(const Selector *selector, NodeId node) {
    return int_predicate_is_equality(predicate_of(selector, node));
}

static inline bool ignores_carry(const Selector *selector, NodeId node) {
    return is_equality(selector, node) || int_predicate_is_signed(predicate_of(selector, node));
}

static inline bool is_lone_condition(const Selector *selector, NodeId node) {
    return selector->use_counts[node] == 1 && aarch64_is_chain(selector, node);
}

// x < 4097 is x <= 4096: these give the second bound and its condition.
int64_t aarch64_other_bound(const Selector *selector, NodeId node, int64_t bound);
MachineOperand aarch64_other_bound_condition(const Selector *selector, NodeId node);

// Whether comparing with `bound` only asks for the sign bit, and which way.
static inline bool tests_sign(const Selector *selector, NodeId node, int64_t bound) {
    IntPredicate predicate = predicate_of(selector, node);
    return int_predicate_is_signed(predicate) && bound == (predicate <= INT_SGE ? 0 : -1);
}

static inline MachineOperand sign_condition(const Selector *selector, NodeId node) {
    IntPredicate predicate = predicate_of(selector, node);
    return operand_immediate(predicate == INT_SLT || predicate == INT_SLE ? CONDITION_NE
                                                                          : CONDITION_EQ);
}

// The condition under which the `and` or `or` at `junction` still depends on its last operand.
static inline MachineOperand undecided(const Selector *selector, NodeId junction,
                                       MachineOperand so_far) {
    return dag_is(selector->dag, junction, OP_AND) ? so_far : inverse(selector, so_far);
}

// Flags that make `last` false, for an `and`, or true, for an `or`.
MachineOperand aarch64_deciding_flags(const Selector *selector, NodeId junction, NodeId last);

// ---- peephole.c ----

typedef struct PlainAccess PlainAccess;
bool aarch64_describe_access(const MachineInstruction *instruction, PlainAccess *access);

#endif
