// The builder's walk over a function, and the instructions that need no more than a node.
#include "lower/build.h"

#include "dag/debug_values.h"
#include "lower/gc/shadow_stack.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "lower/lifetimes.h"
#include "machine/hardening.h"

// ---- Values ----

Leaf *builder_find_leaves(Builder *builder, const Type *type) {
    if (type->leaf_count > MAX_LEAVES)
        dag_unsupported(builder->dag, "a value with so many members");
    Leaf *leaves = arena_new(builder->dag->arena, Leaf, type->leaf_count);
    type_find_leaves(type, leaves);
    return leaves;
}

void builder_define(Builder *builder, const Instruction *instruction, const NodeId *nodes) {
    uint32_t count = instruction->type->leaf_count;
    if (!type_is_aggregate(instruction->type)) {
        *builder_value_of(builder, instruction) = count ? nodes[0] : NO_NODE;
        return;
    }
    if (type_is_large(instruction->type)) {
        store_leaves(builder, instruction->type, builder_define_large(builder, instruction), nodes);
        return;
    }
    *builder_value_of(builder, instruction) = builder->leaves.count;
    for (uint32_t i = 0; i < count; i++)
        array_push(builder->dag->arena, &builder->leaves, nodes[i]);
}

// ---- Operators ----

static uint16_t node_flags(unsigned flags) {
    static_assert((int)NODE_NO_UNSIGNED_WRAP == INSTRUCTION_NO_UNSIGNED_WRAP &&
                      (int)NODE_NO_SIGNED_WRAP == INSTRUCTION_NO_SIGNED_WRAP &&
                      (int)NODE_EXACT == INSTRUCTION_EXACT &&
                      (int)NODE_DISJOINT == INSTRUCTION_DISJOINT,
                  "these flags carry over");
    return flags & (NODE_NO_UNSIGNED_WRAP | NODE_NO_SIGNED_WRAP | NODE_EXACT | NODE_DISJOINT);
}

NodeId build_operator(Dag *dag, IrOpcode opcode, unsigned flags, ValueType type, NodeId a,
                      NodeId b) {
    static const uint8_t opcodes[] = {
        [IR_ADD] = OP_ADD,       [IR_SUB] = OP_SUB,         [IR_MUL] = OP_MUL,
        [IR_UDIV] = OP_UDIV,     [IR_SDIV] = OP_SDIV,       [IR_UREM] = OP_UREM,
        [IR_SREM] = OP_SREM,     [IR_SHL] = OP_SHL,         [IR_LSHR] = OP_LSHR,
        [IR_ASHR] = OP_ASHR,     [IR_AND] = OP_AND,         [IR_OR] = OP_OR,
        [IR_XOR] = OP_XOR,       [IR_FADD] = OP_FADD,       [IR_FSUB] = OP_FSUB,
        [IR_FMUL] = OP_FMUL,     [IR_FDIV] = OP_FDIV,       [IR_FREM] = OP_FREM,
        [IR_FNEG] = OP_FNEG,     [IR_TRUNC] = OP_TRUNC,     [IR_ZEXT] = OP_ZEXT,
        [IR_SEXT] = OP_SEXT,     [IR_FPTRUNC] = OP_FPTRUNC, [IR_FPEXT] = OP_FPEXT,
        [IR_FPTOUI] = OP_FPTOUI, [IR_FPTOSI] = OP_FPTOSI,   [IR_UITOFP] = OP_UITOFP,
        [IR_SITOFP] = OP_SITOFP, [IR_BITCAST] = OP_BITCAST,
    };
    switch (opcode) {
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ADDRSPACECAST: return dag_resize(dag, OP_ZEXT, type, a);
    case IR_UITOFP:
        // Signed conversion is the cheaper one wherever they differ.
        return dag_unary(dag, flags & INSTRUCTION_NON_NEGATIVE ? OP_SITOFP : OP_UITOFP, type, a);
    default:
        return dag_arithmetic(
            dag, (Node){opcodes[opcode], 0, b ? node_flags(flags) : 0, type, .operands = {a, b}});
    }
}

// bitextract (value, offset) and bitinsert (value, field, offset).
NodeId build_bit_field(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    NodeId whole = build_operand(builder, instruction, 0);
    ValueType bits = dag_wider_integer(dag, vt_bits(dag_type(dag, whole)));
    ValueType result = vt_from_ir(instruction->type);
    NodeId offset = dag_resize(dag, OP_ZEXT, bits,
                               build_operand(builder, instruction, instruction->operand_count - 1));
    whole = dag_bitcast(dag, bits, whole);
    if (instruction->opcode == IR_BITEXTRACT) {
        NodeId shifted = dag_binary(dag, OP_LSHR, whole, offset);
        return dag_bitcast(dag, result,
                           dag_resize(dag, OP_ZEXT, vt_integer(vt_bits(result)), shifted));
    }
    NodeId field = build_operand(builder, instruction, 1);
    unsigned width = vt_bits(dag_type(dag, field));
    field = dag_resize(dag, OP_ZEXT, bits, dag_bitcast(dag, vt_integer(width), field));
    NodeId hole = dag_not(dag, dag_binary(dag, OP_SHL, dag_bit_range(dag, bits, 0, width), offset));
    return dag_bitcast(dag, result,
                       dag_binary(dag, OP_OR, dag_binary(dag, OP_AND, whole, hole),
                                  dag_binary(dag, OP_SHL, field, offset)));
}

static NodeId build_lane_number(Builder *builder, const Instruction *instruction, uint32_t index) {
    Dag *dag = builder->dag;
    NodeId lane =
        dag_resize(dag, OP_ZEXT, dag->pointer_type, build_operand(builder, instruction, index));
    if (!dag_is(dag, lane, OP_CONST))
        return lane;
    // A lane past the end gives poison, so any lane will do.
    uint64_t lanes = value_type(builder->function, operand_id(builder, instruction, 0))->count;
    return dag_constant(dag, VT_I32, (int64_t)(node_unsigned(dag_at(dag, lane)) % lanes));
}

// ---- Instructions on values of any type ----

static void build_member_access(Builder *builder, const Instruction *instruction) {
    ValueId whole = operand_id(builder, instruction, 0);
    if (type_is_large(value_type(builder->function, whole))) {
        build_large_operation(builder, instruction);
        return;
    }
    uint32_t first = instruction->path->first_leaf;
    IndexArray nodes = {0};
    if (instruction->opcode == IR_EXTRACTVALUE) {
        if (value_is_constant(whole))
            build_leaves(builder, whole, &nodes);
        else
            nodes.items = builder->leaves.items + builder->values[whole];
        builder_define(builder, instruction, nodes.items + first);
        return;
    }
    // A chain of insertions, each the only user of the last, works on one copy.
    const Instruction *source =
        value_is_constant(whole) ? NULL : &builder->function->instructions.items[whole];
    if (source && source->opcode == IR_INSERTVALUE && source->use_count == 1) {
        *builder_value_of(builder, instruction) = builder->values[whole];
    } else {
        *builder_value_of(builder, instruction) = builder->leaves.count;
        build_leaves(builder, whole, &builder->leaves);
    }
    build_leaves(builder, operand_id(builder, instruction, 1), &nodes);
    for (uint32_t i = 0; i < nodes.count; i++)
        builder->leaves.items[*builder_value_of(builder, instruction) + first + i] = nodes.items[i];
}

// The other side may stand in for an undefined one, but must not bring poison there.
static NodeId build_select(Dag *dag, NodeId condition, NodeId if_true, NodeId if_false) {
    if (dag_is(dag, if_true, OP_UNDEF))
        return dag_freeze(dag, if_false);
    if (dag_is(dag, if_false, OP_UNDEF))
        return dag_freeze(dag, if_true);
    return dag_select(dag, condition, if_true, if_false);
}

static void build_leaf_by_leaf(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    if (type_is_large(instruction->type)) {
        build_large_operation(builder, instruction);
        return;
    }
    uint32_t count = instruction->type->leaf_count;
    IndexArray nodes = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        build_leaves(builder, operand_id(builder, instruction, i), &nodes);
    NodeId condition = count ? nodes.items[0] : NO_NODE;
    for (uint32_t i = 0; i < count; i++) {
        NodeId *node = &nodes.items[i];
        *node = instruction->opcode == IR_SELECT
                    ? build_select(dag, condition, node[1], node[1 + count])
                    : dag_freeze(dag, *node);
    }
    builder_define(builder, instruction, nodes.items);
}

static void build_parameters(Builder *builder, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (!type_is_aggregate(type)) {
        *builder_value_of(builder, instruction) = dag_parameter(builder->dag, vt_from_ir(type));
        return;
    }
    if (type_is_large(type)) {
        *builder_value_of(builder, instruction) =
            dag_parameter(builder->dag, builder->dag->pointer_type);
        return;
    }
    Leaf *leaves = builder_find_leaves(builder, type);
    *builder_value_of(builder, instruction) = builder->leaves.count;
    for (uint32_t i = 0; i < type->leaf_count; i++)
        array_push(builder->dag->arena, &builder->leaves,
                   dag_parameter(builder->dag, leaves[i].type));
}

// A phi or a landingpad. A copy may end the block, so large phis wait until all these have arrived.
static void build_arrival(Builder *builder, const Instruction *instruction) {
    if (instruction->opcode == IR_PHI)
        build_parameters(builder, instruction);
    else
        build_landing_pad(builder, instruction);
    builder->has_large_phis |= type_is_large(instruction->type);
    if (builder->has_large_phis && instruction[1].opcode != IR_PHI &&
        instruction[1].opcode != IR_LANDINGPAD)
        copy_large_phis(builder);
}

// ---- The walk ----

static NodeId build_single_value(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    switch (instruction->opcode) {
    case IR_ALLOCA: return build_alloca(builder, instruction);
    case IR_GETELEMENTPTR: return build_element_pointer(builder, instruction);
    case IR_BITEXTRACT:
    case IR_BITINSERT: return build_bit_field(builder, instruction);
    default: break;
    }
    ValueType type = vt_from_ir(instruction->type);
    NodeId a = build_operand(builder, instruction, 0);
    NodeId b = instruction->operand_count > 1 ? build_operand(builder, instruction, 1) : NO_NODE;
    switch (instruction->opcode) {
    case IR_ICMP: return dag_compare(dag, instruction->variant, a, b);
    case IR_FCMP: return dag_float_compare(dag, instruction->variant, a, b);
    case IR_SHUFFLEVECTOR: return dag_shuffle(dag, type, a, b, instruction->mask);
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
        !(builder->function->global->attributes->flags & FUNCTION_NAKED)) {
        receive_variadic_registers(builder);
        dag->abi->save_variadic_registers(dag);
    }
    protect_stack(builder);
    instrument_entry(dag);
    if (builder->function->global->collector.length)
        enter_shadow_frame(builder);
}

static void build_block(Builder *builder, BlockId id) {
    Dag *dag = builder->dag;
    const Block *block = builder->block = &builder->function->blocks.items[id];
    builder->block_has_ended = false;
    builder->edge_arguments.count = 0;
    dag_begin_block(dag, id);
    if (id == 0)
        build_arguments(builder);
    for (uint32_t i = block->first_instruction;
         i < block->end_instruction && !builder->block_has_ended; i++) {
        const Instruction *instruction = &builder->function->instructions.items[i];
        dag->machine->origin = dag->origin = (Origin){i};
        build_instruction(builder, instruction);
    }
    build_computed_entries(builder);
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
    // A collector may look into an alloca at any time.
    if (machine_applies(dag->machine, OPTIMIZE_SLOT_SHARING) && !function->global->collector.length)
        builder.alloca_leaders = share_allocas(&builder);
    if (builder.alloca_leaders)
        builder.shared_allocas =
            arena_zeroed(dag->arena, NodeId, function->blocks.items[0].end_instruction);
    build_block(&builder, 0);
    while (build_entered_blocks(&builder))
        continue;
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
