// Finding, loading and storing the leaves of a type.
#include "lower/values/leaves.h"

Leaf *builder_find_leaves(Builder *builder, const Type *type) {
    if (type->leaf_count > MAX_LEAVES)
        dag_unsupported(builder->dag, "a value with so many members");
    Leaf *leaves = arena_new(builder->dag->arena, Leaf, type->leaf_count);
    type_find_leaves(type, leaves);
    return leaves;
}

void load_leaves(Builder *builder, const Type *type, Access from, NodeId *nodes) {
    const Leaf *leaves = builder_find_leaves(builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        nodes[i] = dag_load(builder->dag, leaves[i].type,
                            dag_access_at(builder->dag, from, (int64_t)leaves[i].offset));
}

void store_leaves(Builder *builder, const Type *type, Access to, const NodeId *nodes) {
    const Leaf *leaves = builder_find_leaves(builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        dag_store(builder->dag, dag_access_at(builder->dag, to, (int64_t)leaves[i].offset),
                  nodes[i]);
}
