// Making the nodes of scalable vectors, whose lanes are counted only when the program runs.
//
// A scalable type has vscale times the lanes that vt_lanes gives, and vt_bits and vt_bytes are for
// each unit of vscale too. So nothing may visit its lanes one by one, except in a LaneLoop. Such
// types exist only in a function that has MachineFunction.has_scalable_vectors.
#ifndef ISELC_DAG_SCALABLE_H
#define ISELC_DAG_SCALABLE_H

#include "dag/nodes.h"

// ---- Sizes and memory ----

// How many lanes a scalable type has.
static inline NodeId dag_lane_count(Dag *dag, ValueType type) {
    return dag_vscale(dag, vt_lanes(type));
}

// Whether the size of the IR's type, and the offsets within it, are multiplied by vscale.
static inline bool dag_scales_size_of(const Dag *dag, const Type *type) {
    return UNLIKELY(type->has_scalable_size) && dag->machine->has_scalable_vectors;
}

// The place that is vscale times `offset` bytes further on.
Access dag_access_at_scaled(Dag *dag, Access base, int64_t offset);
// A new slot of vscale times `size` bytes.
Access dag_scalable_temporary(Dag *dag, uint64_t size, uint32_t alignment);
// The same, with room for `count` vectors of the type.
Access dag_room_for_scalable(Dag *dag, ValueType type, unsigned count);

// ---- Lanes ----

// Lane n is `start + n * step`. The two are integers of any width.
NodeId dag_series(Dag *dag, ValueType type, NodeId start, NodeId step);
// 0, 1, 2 and so on.
NodeId dag_scalable_lane_numbers(Dag *dag, ValueType type);
// A predicate of the type's shape, with lane n set if `first + n < end`. Both are unsigned, and no
// wider than a pointer.
NodeId dag_lanes_between(Dag *dag, ValueType type, NodeId first, NodeId end);
// The same from 0.
NodeId dag_first_lanes(Dag *dag, ValueType type, NodeId count);

// In these two, the lane's number is as wide as a pointer.
NodeId dag_lane_at(Dag *dag, NodeId vector, NodeId lane);
NodeId dag_with_lane_at(Dag *dag, NodeId vector, NodeId scalar, NodeId lane);

// As OP_EXTRACT_VECTOR and OP_INSERT_VECTOR.
NodeId dag_extract_vector(Dag *dag, ValueType type, NodeId whole, unsigned first);
NodeId dag_insert_vector(Dag *dag, NodeId whole, NodeId part, unsigned first);

// A load or a store of the lanes that the predicate has set.
NodeId dag_load_active(Dag *dag, ValueType type, Access from, NodeId predicate);
void dag_store_active(Dag *dag, Access to, NodeId vector, NodeId predicate);

// The addresses of a gather or a scatter.
typedef struct LanePlaces {
    NodeId base, offsets;
    uint8_t flags; // OffsetFlag
} LanePlaces;

NodeId dag_gather(Dag *dag, ValueType type, LanePlaces from, NodeId predicate);
void dag_scatter(Dag *dag, LanePlaces to, NodeId vector, NodeId predicate);

// ---- A loop with a turn for each lane ----

enum { MOST_CARRIED = 2 };

typedef struct LaneLoop {
    BlockId body;
    NodeId lane; // its number, as wide as a pointer
    NodeId carried[MOST_CARRIED];
    unsigned carried_count;
} LaneLoop;

// What is created next is the loop's body. `carried` has the values of `starts` in the first turn.
LaneLoop dag_begin_lane_loop(Dag *dag, const NodeId *starts, unsigned count);
// There are `lanes` turns, at least one. Each passes `next` to the one after it, and those nodes
// stay valid after the loop.
void dag_end_lane_loop(Dag *dag, const LaneLoop *loop, NodeId lanes, const NodeId *next);

#endif
