// Each works on the nodes of the leaves, unless the aggregate is large.
#include "lower/instructions/aggregates.h"
#include "lower/instructions/large_aggregates.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"

// An extractvalue takes a run of its operand's leaves. An insertvalue copies them all, and replaces
// a run.
void build_member_access(Builder *builder, const Instruction *instruction) {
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

// A select with an undefined side may always give the other side, frozen so that it brings no
// poison where there was none.
static NodeId build_select(Dag *dag, NodeId condition, NodeId if_true, NodeId if_false) {
    if (dag_is(dag, if_true, OP_UNDEF))
        return dag_freeze(dag, if_false);
    if (dag_is(dag, if_false, OP_UNDEF))
        return dag_freeze(dag, if_true);
    return dag_select(dag, condition, if_true, if_false);
}

void build_leaf_by_leaf(Builder *builder, const Instruction *instruction) {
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

void build_phi(Builder *builder, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (!type_is_aggregate(type)) {
        *builder_value_of(builder, instruction) =
            dag_parameter(builder->dag, dag_type_for(builder->dag, type));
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
