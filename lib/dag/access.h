// Loads and stores, and the places that they access. Like those of dag/add.h, these are shorthands
// that a fold may use.
#ifndef ISELC_DAG_ACCESS_H
#define ISELC_DAG_ACCESS_H

#include "dag/add.h"

// A place in memory, and what is known of it.
typedef struct Access {
    NodeId address;
    uint8_t alignment_log2;
    uint16_t flags; // NODE_VOLATILE
} Access;

static inline Access access_aligned(NodeId address, uint64_t alignment) {
    return (Access){address, (uint8_t)floor_log2(alignment), 0};
}

// The place `offset` bytes further on, with as much of the alignment as that leaves.
static inline Access dag_access_at(Dag *dag, Access base, int64_t offset) {
    if (offset == 0)
        return base;
    return (Access){dag_binary_constant(dag, OP_ADD, base.address, offset),
                    (uint8_t)MIN(base.alignment_log2, trailing_zeros((uint64_t)offset)),
                    base.flags};
}

static inline NodeId dag_load(Dag *dag, ValueType type, Access from) {
    return dag_add_unfolded(
        dag, &(Node){OP_LOAD, from.alignment_log2, from.flags, type, .operands = {from.address}});
}

static inline void dag_store(Dag *dag, Access to, NodeId value) {
    dag_add_unfolded(dag, &(Node){OP_STORE, to.alignment_log2, to.flags, VT_VOID,
                                  .operands = {to.address, value}});
}

#endif
