// Reading and defining values of any type: with one node, a node for each leaf, or memory.
#include "lower/values/values.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"

void build_leaves(Builder *builder, ValueId value, IndexArray *nodes) {
    if (value_is_constant(value)) {
        build_constant_leaves(builder, value_constant(builder->function, value), nodes);
        return;
    }
    const Type *type = builder->function->instructions.items[value].type;
    uint32_t found = builder->values[value];
    if (type_is_large(type)) {
        array_reserve(builder->dag->arena, nodes, nodes->count + MIN(type->leaf_count, MAX_LEAVES));
        load_leaves(builder, type, build_large_value(builder, value), nodes->items + nodes->count);
        nodes->count += type->leaf_count;
        return;
    }
    for (uint32_t i = 0; i < type->leaf_count; i++)
        array_push(builder->dag->arena, nodes,
                   type_is_aggregate(type) ? builder->leaves.items[found + i] : found);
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
