// Aggregates with too many members for a node each. Such a value lies in memory, its node is the
// address, and moving it is a copy.
//
// The memory belongs to the instruction that defines the value, and changes only when that runs
// again. By then, in SSA form, whatever was derived from the old value is dead unless a phi holds
// it. So values share memory freely, and only phis and insertvalue copy.
#ifndef ISELC_LOWER_VALUES_LARGE_VALUES_H
#define ISELC_LOWER_VALUES_LARGE_VALUES_H

#include "lower/values/builder.h"

static inline bool type_is_large(const Type *type) {
    return type->leaf_count > MOST_LEAVES_APART;
}

static inline NodeId dag_size_of(Dag *dag, const Type *type) {
    return dag_constant(dag, dag->pointer_type, (int64_t)type->size);
}

// Where the value is. Nothing may write there.
Access build_large_value(Builder *builder, ValueId value);
void store_large_value(Builder *builder, Access to, ValueId value);
// Gives the instruction new memory to hold its value.
Access builder_define_large(Builder *builder, const Instruction *instruction);

#endif
