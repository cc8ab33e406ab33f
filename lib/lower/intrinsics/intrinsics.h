// Lowering intrinsics to nodes. ir/intrinsics.def names the function that serves each.
#ifndef ISELC_LOWER_INTRINSICS_INTRINSICS_H
#define ISELC_LOWER_INTRINSICS_INTRINSICS_H

#include "dag/float_bits.h"
#include "lower/helpers/intrinsic_call.h"
#include "lower/values/builder.h"

// No intrinsic that is lowered lane by lane has more arguments than this.
enum { MOST_ARGUMENTS_ON_STACK = 8 };

// An argument that the verifier has seen to be a literal, zero-extended.
static inline uint64_t intrinsic_literal(const IntrinsicCall *call, uint32_t index) {
    return node_unsigned(dag_at(call->dag, call->arguments[index]));
}

// An argument of a target's intrinsic. It is an error unless that is a constant in the range.
int64_t intrinsic_literal_in(const IntrinsicCall *call, uint32_t index, int least, int greatest);

// The string that a metadata argument is; empty if it is not one.
Text intrinsic_string(const IntrinsicCall *call, uint32_t index);
_Noreturn void intrinsic_reject_string(const IntrinsicCall *call, uint32_t index,
                                       const char *wanted);
Rounding intrinsic_rounding(const IntrinsicCall *call, uint32_t index);

// The memory that an argument points to, with the alignment that the call gives it.
static inline Access intrinsic_access(const IntrinsicCall *call, uint32_t index) {
    uint32_t alignment = call->instruction->call->argument_attributes[index].alignment;
    return access_aligned(call->arguments[index], MAX(alignment, 1));
}

// Memory in the frame, which the next request takes over.
Access intrinsic_scratch(const IntrinsicCall *call, uint64_t size);
// The same for a value of the type. A scalable one gets memory of its own.
Access intrinsic_scratch_for(const IntrinsicCall *call, ValueType type);
// The same scalar, computed before this point and unknown after it.
NodeId intrinsic_pin(const IntrinsicCall *call, NodeId value);
// Applies a lowering for scalars, of one or two results, to each lane.
NodeId intrinsic_by_lane(const IntrinsicCall *call, IntrinsicLowering *lowering);
// The same in a loop, for a scalable vector.
NodeId intrinsic_by_scalable_lane(const IntrinsicCall *call, IntrinsicLowering *lowering);
// What takes the place of a lowering if the call has scalable vectors; NULL if nothing does.
IntrinsicLowering *lowering_for_scalable(IntrinsicLowering *usual);

// The variant is an Opcode.
IntrinsicLowering intrinsic_operation;

// Integers.
enum { FIXED_SIGNED = 1, FIXED_SATURATES = 2 };
IntrinsicLowering intrinsic_count_zeros, intrinsic_funnel_shift, intrinsic_three_way_compare,
    intrinsic_with_overflow, intrinsic_subtract_with_borrow, intrinsic_saturating_shift,
    intrinsic_fixed_multiply, intrinsic_fixed_divide, intrinsic_carryless_multiply,
    intrinsic_extract_bits, intrinsic_deposit_bits;

// Memory and the frame.
IntrinsicLowering intrinsic_copy_memory, intrinsic_move_memory, intrinsic_fill_memory,
    intrinsic_copy_elements, intrinsic_fill_elements, intrinsic_speculative_load,
    intrinsic_prefetch, intrinsic_clear_cache, intrinsic_pointer_mask, intrinsic_load_relative,
    intrinsic_va_start, intrinsic_va_copy, intrinsic_stack_save, intrinsic_stack_restore,
    intrinsic_frame_address, intrinsic_return_address, intrinsic_entry_stack_pointer,
    intrinsic_canonical_frame_address, intrinsic_return_address_place,
    intrinsic_dynamic_area_offset, intrinsic_local_address, intrinsic_recover_frame,
    intrinsic_exception_code, intrinsic_escape_locals, intrinsic_recover_local,
    intrinsic_return_to_handler, intrinsic_keep_alive;

// The state of the machine.
enum { COUNTER_CYCLES, COUNTER_STEADY };
enum { STATE_ENVIRONMENT, STATE_MODE };
IntrinsicLowering intrinsic_thread_pointer, intrinsic_read_counter, intrinsic_read_register,
    intrinsic_write_register, intrinsic_get_rounding, intrinsic_set_rounding,
    intrinsic_get_float_state, intrinsic_set_float_state, intrinsic_reset_float_state,
    intrinsic_set_jump, intrinsic_long_jump, intrinsic_trap, intrinsic_save_all_registers,
    intrinsic_loop_if, intrinsic_write_trampoline, intrinsic_empty_relocation,
    intrinsic_trace_event;

// Stores in a buffer what a longjmp needs, other than the stack and frame pointers, and makes the
// prologue save every register that a longjmp may leave changed. Gives 1 if one arrives here.
NodeId dag_prepare_jump_buffer(Dag *dag, NodeId buffer);

// SjLj exceptions, and the jump that chooses its callee. These are in lower/instructions.
IntrinsicLowering intrinsic_exception_table, intrinsic_own_context, intrinsic_branch_funnel;

// Floating point.
IntrinsicLowering intrinsic_multiply_add, intrinsic_canonicalize, intrinsic_extreme_number,
    intrinsic_named_compare, intrinsic_is_float_class, intrinsic_round_to_integer,
    intrinsic_saturating_conversion, intrinsic_narrow_with_rounding, intrinsic_from_half_bits,
    intrinsic_to_half_bits, intrinsic_split_off_fraction, intrinsic_from_small_float,
    intrinsic_to_small_float;
// OP_MINIMUM or OP_MAXIMUM, except that a NaN is passed over.
NodeId dag_extreme_number(Dag *dag, Opcode opcode, NodeId a, NodeId b);

// The constrained intrinsics.
IntrinsicLowering intrinsic_strict_operation, intrinsic_strict_routine, intrinsic_strict_fused,
    intrinsic_strict_multiply_add, intrinsic_signalling_compare, intrinsic_strict_extremum,
    intrinsic_strict_extend, intrinsic_strict_narrow, intrinsic_strict_from_integer,
    intrinsic_strict_to_integer, intrinsic_strict_round_to_integer;

// The functions of libm.
enum { APPROXIMATE_POWER, APPROXIMATE_LOGARITHM };
IntrinsicLowering intrinsic_math_routine, intrinsic_approximable, intrinsic_integer_power,
    intrinsic_scale_by_exponent, intrinsic_split_off_exponent, intrinsic_sine_and_cosine,
    intrinsic_sine_and_cosine_of_turn;

// Reducing, counting and numbering lanes.
enum { WRITE_AFTER_READ, READ_AFTER_WRITE };
IntrinsicLowering intrinsic_reduce, intrinsic_reduce_in_order, intrinsic_reduce_numbers,
    intrinsic_masked_reduce, intrinsic_partial_reduce, intrinsic_lane_numbers,
    intrinsic_active_lanes, intrinsic_independent_lanes, intrinsic_count_inactive_lanes,
    intrinsic_lanes_before_first, intrinsic_vector_length, intrinsic_match, intrinsic_last_active;
// A mask with the lanes set whose numbers are less than `count`, an unsigned scalar.
NodeId dag_lanes_below(Dag *dag, ValueType type, NodeId count);

// Moving lanes.
enum { SPLICE_LEFT, SPLICE_RIGHT, SPLICE_BY_SIGN };
IntrinsicLowering intrinsic_insert_vector, intrinsic_extract_vector, intrinsic_reverse,
    intrinsic_repeat, intrinsic_splice, intrinsic_interleave, intrinsic_deinterleave,
    intrinsic_splice_at_length, intrinsic_reverse_at_length, intrinsic_compress;

// Under a mask.
typedef enum LanePlacement {
    LANES_IN_ORDER, // as in a vector
    LANES_PACKED,   // those that are on, as in an array
    LANES_STRIDED,
    LANES_ANYWHERE, // each has its own pointer
} LanePlacement;
IntrinsicLowering intrinsic_masked_load, intrinsic_masked_store, intrinsic_load_first_lane,
    intrinsic_histogram, intrinsic_masked_divide, intrinsic_merge;

// Stack maps and garbage collection.
IntrinsicLowering intrinsic_stack_map, intrinsic_statepoint, intrinsic_statepoint_result,
    intrinsic_relocate, intrinsic_deoptimize, intrinsic_gc_root, intrinsic_gc_read,
    intrinsic_gc_write;

#endif
