// Atomic accesses. They work on integers, whatever the type of the value in memory.
#ifndef ISELC_LOWER_HELPERS_ATOMIC_H
#define ISELC_LOWER_HELPERS_ATOMIC_H

#include "dag/nodes.h"

// A place that is accessed atomically, and the means that the target has for that.
typedef struct Atomic {
    Dag *dag;
    NodeId address;
    ValueType type; // an integer
    AtomicOrdering ordering;
    uint32_t alignment;
    bool is_native;
    const TargetIntrinsic *pair_exchange; // if it is two words, and the target can swap those
} Atomic;

Atomic describe_atomic(Dag *dag, NodeId address, ValueType type, AtomicOrdering ordering,
                       uint32_t alignment);

NodeId dag_atomic_load(const Atomic *atomic);
void dag_atomic_store(const Atomic *atomic, NodeId value);
// Both return the old value. The operand of the first may be a float. They may begin new blocks.
NodeId dag_atomic_read_modify_write(const Atomic *atomic, AtomicOperation operation,
                                    NodeId operand);
NodeId dag_atomic_compare_exchange(const Atomic *atomic, NodeId expected, NodeId desired);

// A relaxed store, or a load if `value` is NO_NODE.
NodeId dag_access_by_libatomic(Dag *dag, ValueType type, NodeId address, NodeId value);

#endif
