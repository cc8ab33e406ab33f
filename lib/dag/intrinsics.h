// Lowering intrinsics to nodes. ir/intrinsics.def names the function that serves each.
#ifndef ISELC_DAG_INTRINSICS_H
#define ISELC_DAG_INTRINSICS_H

#include "dag/builder.h"

typedef struct IntrinsicCall {
    Builder *builder;
    Dag *dag;
    const Instruction *instruction;
    Intrinsic intrinsic;
    int variant;             // from the table
    ValueType type;          // of the result, or of its first member
    const NodeId *arguments; // NO_NODE for one that is not a scalar or vector
    uint32_t argument_count;
    NodeId *results; // for the members after the first
} IntrinsicCall;

// Returns the result, or its first member.
typedef NodeId IntrinsicLowering(const IntrinsicCall *call);

void build_intrinsic(Builder *builder, const Instruction *instruction, const Global *callee,
                     NodeId *results);

// An argument that the verifier has seen to be a literal, zero-extended.
static inline uint64_t intrinsic_literal(const IntrinsicCall *call, uint32_t index) {
    return node_unsigned(dag_at(call->dag, call->arguments[index]));
}

// Integers.
enum { FIXED_SIGNED = 1, FIXED_SATURATES = 2 };
IntrinsicLowering intrinsic_count_zeros, intrinsic_funnel_shift, intrinsic_three_way_compare,
    intrinsic_with_overflow, intrinsic_subtract_with_borrow, intrinsic_saturating_shift,
    intrinsic_fixed_multiply, intrinsic_fixed_divide, intrinsic_carryless_multiply,
    intrinsic_extract_bits, intrinsic_deposit_bits;

// Memory and the frame.
IntrinsicLowering intrinsic_copy_memory, intrinsic_move_memory, intrinsic_fill_memory,
    intrinsic_prefetch, intrinsic_clear_cache, intrinsic_pointer_mask, intrinsic_load_relative,
    intrinsic_va_start, intrinsic_va_copy, intrinsic_stack_save, intrinsic_stack_restore,
    intrinsic_frame_address, intrinsic_return_address, intrinsic_entry_stack_pointer,
    intrinsic_canonical_frame_address;

// Floating point.
IntrinsicLowering intrinsic_multiply_add, intrinsic_math_routine, intrinsic_integer_power,
    intrinsic_is_float_class, intrinsic_saturating_conversion;

// Vectors.
IntrinsicLowering intrinsic_reduce, intrinsic_reduce_in_order;

#endif
