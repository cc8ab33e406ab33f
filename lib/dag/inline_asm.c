// The nodes of inline assembly: its inputs are brought to the places chosen for them, and its
// outputs are fetched from theirs.
#include "dag/inline_asm.h"

#include "dag/parts.h"

// How a value of the type is cut to fill the operand's registers.
static AbiValue describe_parts(Dag *dag, const AsmOperand *operand, ValueType type,
                               const AbiPart **parts) {
    AbiPart *each = arena_new(dag->arena, AbiPart, operand->part_count);
    for (uint32_t i = 0; i < operand->part_count; i++)
        each[i] = (AbiPart){.type = operand->constraint.register_type};
    *parts = each;
    unsigned bits = operand->part_count * vt_bits(operand->constraint.register_type);
    bool is_padded = operand->part_count > 1 && bits != vt_bits(type);
    return (AbiValue){.type = type,
                      .carrier = is_padded ? vt_integer(bits) : type,
                      .part_count = operand->part_count};
}

static NodeId input_value(Dag *dag, const AsmValue *value) {
    return value->is_indirect ? dag_load(dag, value->type, access_aligned(value->argument, 1))
                              : value->argument;
}

// The address of an operand in memory, which holds its value if it is an input. `addresses` has
// those of the operands before it.
static NodeId place_in_memory(Dag *dag, const AsmPlan *plan, uint32_t index,
                              const NodeId *addresses) {
    const AsmValue *value = &plan->values.items[index];
    uint32_t tied_to = plan->statement->operands.items[index].tied_to;
    NodeId address = value->argument;
    if (value->direction == ASM_INPUT && tied_to != NOT_TIED) {
        address = addresses[tied_to];
    } else if (!value->is_indirect) {
        uint32_t size = (uint32_t)round_up_to_power_of_two(vt_bytes(value->type));
        address = dag_temporary(dag, size, MIN(size, dag->target->layout.stack_alignment));
    }
    if (value->direction == ASM_INPUT && !(value->is_indirect && address == value->argument)) {
        bool overflows = tied_to != NOT_TIED &&
                         vt_bytes(value->type) > vt_bytes(plan->values.items[tied_to].type);
        if (value->type == VT_VOID || overflows)
            dag_unsupported(dag, "tying this input to an output in memory");
        dag_store(dag, access_aligned(address, 1), input_value(dag, value));
    }
    return address;
}

static const NodeList *build_inputs(Dag *dag, const AsmPlan *plan, NodeId *addresses) {
    NodeList *list = dag_new_list(dag, plan->statement->part_count);
    list->count = 0;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &plan->statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        if (operand->constraint.kind == ASM_MEMORY) {
            addresses[i] = place_in_memory(dag, plan, i, addresses);
            list->items[list->count++] = addresses[i];
        } else if (operand->direction == ASM_INPUT && asm_is_in_registers(operand)) {
            const AbiPart *parts;
            AbiValue cut = describe_parts(dag, operand, value->type, &parts);
            cut_into_parts(dag, &cut, input_value(dag, value), parts, &list->items[list->count]);
            list->count += operand->part_count;
        }
    }
    return list;
}

static const NodeId *build_output_parts(Dag *dag, const AsmStatement *statement, NodeId node) {
    NodeId *parts = arena_new(dag->arena, NodeId, statement->part_count);
    uint32_t count = 0;
    array_for_each (operand, &statement->operands)
        for (uint32_t i = 0; operand->direction == ASM_OUTPUT && i < operand->part_count;
             i++, count++)
            parts[count] = dag_result(dag, node, count, operand->constraint.register_type);
    return parts;
}

static void build_outputs(Dag *dag, const AsmPlan *plan, const NodeId *next_part,
                          const NodeId *addresses, NodeId *results) {
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &plan->statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        if (value->direction != ASM_OUTPUT)
            continue;
        if (operand->constraint.kind == ASM_MEMORY) {
            if (!value->is_indirect)
                *results++ = dag_load(dag, value->type, access_aligned(addresses[i], 1));
            continue;
        }
        const AbiPart *parts;
        AbiValue cut = describe_parts(dag, operand, value->type, &parts);
        NodeId whole = operand->constraint.kind == ASM_FLAGS
                           ? dag_resize(dag, OP_ZEXT, value->type, *next_part)
                           : join_parts(dag, &cut, parts, next_part);
        next_part += operand->part_count;
        if (value->is_indirect)
            dag_store(dag, access_aligned(value->argument, 1), whole);
        else
            *results++ = whole;
    }
}

BlockId dag_leave_asm_goto(Dag *dag, uint32_t label_count) {
    BlockId first = dag->graph.blocks.count;
    dag_add(dag, (Node){.opcode = OP_JUMP});
    for (uint32_t i = 0; i <= label_count; i++)
        dag_add_edge(dag, dag_new_block(dag), i ? EDGE_COMPUTED : EDGE_ORDINARY, i ? 1 : 8);
    return first;
}

// A jump to a label would pass over the code that makes the outputs of their registers. So the ways
// out all meet again before that code.
static NodeId rejoin_if_outputs(Dag *dag, const AsmPlan *plan) {
    const AsmStatement *statement = plan->statement;
    bool has_outputs = false;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        if (operand->constraint.kind == ASM_FLAGS)
            dag_unsupported(dag, "a flag as an output of asm goto");
        has_outputs |= value->direction == ASM_OUTPUT &&
                       !(operand->constraint.kind == ASM_MEMORY && value->is_indirect);
    }
    if (!has_outputs)
        return NO_NODE;
    BlockId first = dag_leave_asm_goto(dag, statement->label_count), join = dag_new_block(dag);
    for (uint32_t i = 0; i <= statement->label_count; i++) {
        dag_begin_block(dag, first + i);
        dag_jump(dag, join, (NodeId[]){dag_constant(dag, VT_I32, i)}, 1);
    }
    dag_begin_block(dag, join);
    return dag_parameter(dag, VT_I32);
}

NodeId dag_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                      const NodeId *arguments, NodeId *results, uint32_t label_count) {
    dag->machine->location = dag->location;
    if (assembly->is_intel_syntax && !dag->target->inline_asm->enter_intel_syntax)
        dag_unsupported(dag, "Intel syntax on this target");
    AsmPlan plan = plan_inline_asm(dag, assembly, call, arguments);
    if (plan.statement->label_count != label_count)
        dag_unsupported(dag, "a callbr without a constraint for each label");
    // Such assembly may call or push, so it needs an aligned stack with nothing live below it.
    dag->machine->frame.has_calls |= assembly->aligns_stack;
    return dag_planned_asm(dag, &plan, results);
}

NodeId dag_planned_asm(Dag *dag, const AsmPlan *plan, NodeId *results) {
    NodeId *addresses = arena_new(dag->arena, NodeId, plan->values.count);
    Node node = {.opcode = OP_INLINE_ASM, .list = build_inputs(dag, plan, addresses)};
    node.detail = plan->statement;
    const NodeId *parts = build_output_parts(dag, plan->statement, dag_add(dag, node));
    NodeId way = plan->statement->label_count ? rejoin_if_outputs(dag, plan) : NO_NODE;
    build_outputs(dag, plan, parts, addresses, results);
    return way;
}
