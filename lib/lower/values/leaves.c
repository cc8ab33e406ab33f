// Finding, loading and storing the leaves of a type.
#include "lower/values/leaves.h"
#include "dag/scalable.h"

Leaf *builder_find_leaves(Builder *builder, const Type *type) {
    if (type->leaf_count > MAX_LEAVES)
        dag_unsupported(builder->dag, "a value with so many members");
    Leaf *leaves = arena_new(builder->dag->arena, Leaf, type->leaf_count);
    type_find_leaves(type, leaves, builder->dag->has_scalable);
    return leaves;
}

// A result that is returned in memory may mix scalable members with others.
static Access place_of_leaf(Dag *dag, const Type *type, Access whole, const Leaf *leaf) {
    return dag_scales_size_of(dag, type) ? dag_access_at_scaled(dag, whole, (int64_t)leaf->offset)
                                         : dag_access_at(dag, whole, (int64_t)leaf->offset);
}

void load_leaves(Builder *builder, const Type *type, Access from, NodeId *nodes) {
    const Leaf *leaves = builder_find_leaves(builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        nodes[i] = dag_load(builder->dag, leaves[i].type,
                            place_of_leaf(builder->dag, type, from, &leaves[i]));
}

void store_leaves(Builder *builder, const Type *type, Access to, const NodeId *nodes) {
    const Leaf *leaves = builder_find_leaves(builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        dag_store(builder->dag, place_of_leaf(builder->dag, type, to, &leaves[i]), nodes[i]);
}
