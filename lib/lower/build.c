// The walk over a function: it visits each block that control can reach, and hands each instruction
// to the file for its kind.
#include "lower/build.h"
#include "dag/debug_values.h"
#include "dag/scalable.h"
#include "lower/function/instrumentation.h"
#include "lower/function/lifetimes.h"
#include "lower/function/stack_protector.h"
#include "lower/gc/shadow_stack.h"
#include "lower/helpers/call.h"
#include "lower/helpers/stack_pointer.h"
#include "lower/instructions/aggregates.h"
#include "lower/instructions/bit_fields.h"
#include "lower/instructions/calls.h"
#include "lower/instructions/funclets.h"
#include "lower/instructions/landing_pads.h"
#include "lower/instructions/large_aggregates.h"
#include "lower/instructions/memory.h"
#include "lower/instructions/sjlj.h"
#include "lower/instructions/tail_calls.h"
#include "lower/instructions/terminators.h"
#include "lower/values/constants.h"
#include "lower/values/large_values.h"
#include "lower/values/operators.h"
#include "lower/values/values.h"
#include "machine/hardening.h"

static NodeId build_lane_number(Builder *builder, const Instruction *instruction, uint32_t index) {
    Dag *dag = builder->dag;
    NodeId lane =
        dag_resize(dag, OP_ZEXT, dag->pointer_type, build_operand(builder, instruction, index));
    const Type *vector = value_type(builder->function, operand_id(builder, instruction, 0));
    if (!dag_is(dag, lane, OP_CONST) || dag_scales_size_of(dag, vector))
        return lane;
    // A lane past the end gives poison, so any lane will do.
    return dag_constant(dag, VT_I32, (int64_t)(node_unsigned(dag_at(dag, lane)) % vector->count));
}

// The vector whose first lane a scalable shuffle copies. A constant becomes a splat of that lane,
// since no node can hold a scalable constant whose lanes differ.
static NodeId build_splat_source(Builder *builder, const Instruction *shuffle) {
    const Constant *vector = value_constant(builder->function, operand_id(builder, shuffle, 0));
    if (!vector || vector->kind != CONSTANT_AGGREGATE)
        return build_operand(builder, shuffle, 0);
    return dag_unary(builder->dag, OP_SPLAT, dag_type_for(builder->dag, vector->type),
                     build_constant(builder, vector->elements[0]));
}

// The only shuffle of scalable vectors copies the first lane into all.
static NodeId build_shuffle(Dag *dag, ValueType type, NodeId a, NodeId b, const int32_t *mask) {
    if (LIKELY(!vt_is_scalable(type | dag_type(dag, a))))
        return dag_shuffle(dag, type, a, b, mask);
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        if (mask[lane] > 0)
            dag_unsupported(dag, "a shuffle of scalable vectors other than a splat");
    return dag_unary(dag, OP_SPLAT, type, dag_extract_lane(dag, a, 0));
}

// A phi or a landingpad. Large phis are copied only after the last of these, since a copy may end
// the block.
static void build_arrival(Builder *builder, const Instruction *instruction) {
    if (instruction->opcode == IR_PHI)
        build_phi(builder, instruction);
    else
        build_landing_pad(builder, instruction);
    builder->has_large_phis |= type_is_large(instruction->type);
    if (builder->has_large_phis && instruction[1].opcode != IR_PHI &&
        instruction[1].opcode != IR_LANDINGPAD)
        copy_large_phis(builder);
}

// Returns the node of an instruction whose result is one scalar or vector.
static NodeId build_single_value(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    switch (instruction->opcode) {
    case IR_ALLOCA: return build_alloca(builder, instruction);
    case IR_GETELEMENTPTR: return build_element_pointer(builder, instruction);
    case IR_BITEXTRACT:
    case IR_BITINSERT: return build_bit_field(builder, instruction);
    default: break;
    }
    ValueType type = dag_type_for(dag, instruction->type);
    NodeId a = UNLIKELY(vt_is_scalable(type)) && instruction->opcode == IR_SHUFFLEVECTOR
                   ? build_splat_source(builder, instruction)
                   : build_operand(builder, instruction, 0);
    NodeId b = instruction->operand_count > 1 ? build_operand(builder, instruction, 1) : NO_NODE;
    switch (instruction->opcode) {
    case IR_ICMP: return dag_compare(dag, instruction->variant, a, b);
    case IR_FCMP: return dag_float_compare(dag, instruction->variant, a, b);
    case IR_SHUFFLEVECTOR: return build_shuffle(dag, type, a, b, instruction->mask);
    case IR_EXTRACTELEMENT:
        return dag_add(dag, (Node){.opcode = OP_EXTRACT_LANE,
                                   .type = type,
                                   .operands = {a, build_lane_number(builder, instruction, 1)}});
    case IR_INSERTELEMENT:
        return dag_add(dag, (Node){.opcode = OP_INSERT_LANE,
                                   .type = type,
                                   .operands = {a, b, build_lane_number(builder, instruction, 2)}});
    case IR_VA_ARG:
        if (type == VT_VOID)
            dag_unsupported(dag, "va_arg of an aggregate");
        if (vt_is_scalable(type))
            dag_unsupported(dag, "va_arg of a scalable vector");
        return dag->abi->build_va_arg(dag, build_address(builder, instruction, 0), type);
    default: return build_operator(dag, instruction->opcode, instruction->flags, type, a, b);
    }
}

static void build_instruction(Builder *builder, const Instruction *instruction) {
    switch (instruction->opcode) {
    case IR_LOAD: build_load(builder, instruction); break;
    case IR_STORE: build_store(builder, instruction); break;
    case IR_CALL: build_call(builder, instruction); break;
    case IR_PHI:
    case IR_LANDINGPAD: build_arrival(builder, instruction); break;
    case IR_SELECT:
    case IR_FREEZE: build_leaf_by_leaf(builder, instruction); break;
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: build_member_access(builder, instruction); break;
    case IR_FENCE:
    case IR_CMPXCHG:
    case IR_ATOMICRMW: build_atomic(builder, instruction); break;
    default:
        if (instruction->opcode >= IR_RET)
            build_terminator(builder, instruction);
        else
            *builder_value_of(builder, instruction) = build_single_value(builder, instruction);
    }
}

// A thunk that passes its variadic arguments on by musttail, and never reads them, must not save
// their registers. It may be called as the function that it leads to, and then its caller may have
// left no room for them.
static void receive_variadic_arguments(Builder *builder) {
    bool forwards = has_required_tail_call(builder->function);
    if (forwards)
        receive_variadic_registers(builder);
    if (!forwards || function_calls_intrinsic(builder->function, INTRINSIC_VA_START))
        builder->dag->abi->save_variadic_registers(builder->dag);
}

// The start of the entry block: defines the function's parameters, and then adds what must run
// before its own code, such as saving variadic registers and setting the stack guard.
static void build_arguments(Builder *builder) {
    Dag *dag = builder->dag;
    const CallDescription *signature = &dag->machine->signature;
    NodeId *nodes = arena_new(dag->arena, NodeId, signature->arguments.values.count);
    if (UNLIKELY(machine_hardening(dag->machine)->realigns))
        dag_align_stack(dag, machine_hardening(dag->machine)->call_alignment);
    dag_receive_arguments(dag, nodes);
    for (uint32_t i = 0; i < signature->arguments.values.count; i++) {
        unsigned flags = signature->arguments.values.items[i].attributes.flags;
        if (flags & PARAMETER_STRUCT_RETURN)
            builder->struct_return = nodes[i];
        if ((flags & PARAMETER_SWIFT_ERROR) && signature->arguments.error_register) {
            unsigned size = vt_bytes(dag->pointer_type);
            builder->swift_error = dag_temporary(dag, size, size);
            dag_store(dag, access_aligned(builder->swift_error, size), nodes[i]);
            nodes[i] = builder->swift_error;
        }
    }
    nodes += signature->returns_in_memory;
    for (uint64_t i = 0; i < builder->function->global->value_type->count; i++) {
        const Instruction *parameter = &builder->function->instructions.items[i];
        builder_define(builder, parameter, nodes);
        nodes += parameter->type->leaf_count;
    }
    if (signature->arguments.is_variadic &&
        !(builder->function->global->attributes->flags & FUNCTION_NAKED))
        receive_variadic_arguments(builder);
    protect_stack(builder);
    instrument_entry(dag);
    if (builder->function->global->collector.length)
        enter_shadow_frame(builder);
    if (UNLIKELY(uses_sjlj(dag->machine)))
        register_function_context(builder);
}

static void build_block(Builder *builder, BlockId id) {
    Dag *dag = builder->dag;
    const Block *block = builder->block = &builder->function->blocks.items[id];
    builder->block_has_ended = false;
    builder->edge_arguments.count = 0;
    dag_begin_block(dag, id);
    if (id == 0)
        build_arguments(builder);
    ValueId first =
        UNLIKELY(builder->funclets) ? enter_funclet_block(builder) : block->first_instruction;
    for (uint32_t i = first; i < block->end_instruction && !builder->block_has_ended; i++) {
        const Instruction *instruction = &builder->function->instructions.items[i];
        dag->machine->origin = dag->origin = (Origin){i};
        build_instruction(builder, instruction);
    }
    build_computed_entries(builder);
    if (UNLIKELY(builder->funclets))
        leave_funclet_block(builder);
}

// Builds the blocks that an edge leads to. Some have none: a return whose predecessors all end in
// tail calls, or the default of a complete switch. True if one that was passed over may have since
// gained an edge.
static bool build_entered_blocks(Builder *builder) {
    const FlowGraph *flow = &builder->function->flow;
    bool passed_over = false;
    bool is_worth_repeating = false;
    for (uint32_t i = 1; i < flow->order_count; i++) {
        const DagBlock *block = &builder->dag->graph.blocks.items[flow->order[i]];
        if (block->first_incoming == UINT32_MAX) {
            passed_over = true;
        } else if (block->first_node == NO_NODE) {
            build_block(builder, flow->order[i]);
            is_worth_repeating = passed_over;
        }
    }
    return is_worth_repeating;
}

void build_function(Dag *dag, const Function *function) {
    Builder builder = {.dag = dag,
                       .function = function,
                       .values = arena_zeroed(dag->arena, uint32_t, function->instructions.count)};
    array_reserve(dag->arena, &dag->graph.blocks, function->blocks.count + 8);
    array_reserve(dag->arena, &dag->graph.edges, function->successors.count + 8);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        dag_new_block(dag);
    if (UNLIKELY(function->has_funclets))
        prepare_funclets(&builder);
    // A collector may look into an alloca at any time. An exception is copied into one before the
    // cleanups on the way to its funclet have run.
    if (machine_applies(dag->machine, OPTIMIZE_SLOT_SHARING) &&
        !function->global->collector.length && !function->has_funclets)
        builder.alloca_leaders = share_allocas(&builder);
    if (builder.alloca_leaders)
        builder.shared_allocas =
            arena_zeroed(dag->arena, NodeId, function->blocks.items[0].end_instruction);
    build_block(&builder, 0);
    while (build_entered_blocks(&builder))
        continue;
    if (builder.funclets)
        finish_funclets(&builder);
    if (builder.shadow_frame)
        build_shadow_frame_cleanup(&builder);
    if (dag->machine->debug_tracker)
        track_built_values(dag, builder.values);
}

Dag *build_dag(MachineFunction *machine, const Function *function) {
    Dag *dag = dag_create(machine, function->instructions.count * 3 / 2 + 8,
                          &(AddStrategy){.kind = STRATEGY_NOTE_ILLEGAL});
    build_function(dag, function);
    return dag;
}
