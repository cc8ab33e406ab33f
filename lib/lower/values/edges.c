// Turns the operands of phis into the arguments of edges.
#include "lower/values/edges.h"
#include "lower/values/large_values.h"
#include "lower/values/values.h"

Destination build_destination(Builder *builder, uint32_t index) {
    const Function *function = builder->function;
    Successor to = *builder_successor(builder, index);
    uint32_t first = builder->edge_arguments.count;
    for (const Instruction *phi =
             &function->instructions.items[function->blocks.items[to.block].first_instruction];
         phi->opcode == IR_PHI; phi++) {
        ValueId value = operand_id(builder, phi, to.predecessor_index);
        if (type_is_large(phi->type))
            array_push(builder->dag->arena, &builder->edge_arguments,
                       build_large_value(builder, value).address);
        else
            build_leaves(builder, value, &builder->edge_arguments);
    }
    return (Destination){to.block, first, builder->edge_arguments.count - first};
}

void build_edge(Builder *builder, Destination to, EdgeKind kind, float probability) {
    for (uint32_t i = 0; i < to.argument_count; i++)
        dag_add_argument(builder->dag, builder->edge_arguments.items[to.first_argument + i]);
    dag_add_edge(builder->dag, to.block, kind, probability);
}

void build_jump(Builder *builder, Destination to) {
    dag_add(builder->dag, (Node){.opcode = OP_JUMP});
    build_edge(builder, to, EDGE_ORDINARY, 1);
}

void build_branch(Builder *builder, NodeId condition, Destination if_true, Destination if_false,
                  Odds odds) {
    dag_unary(builder->dag, OP_BRANCH, VT_VOID, condition);
    build_edge(builder, if_true, EDGE_ORDINARY, odds.if_true);
    build_edge(builder, if_false, EDGE_ORDINARY, odds.if_false);
}
