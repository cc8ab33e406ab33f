// Address spaces that are segments: a pointer in one is an offset from a base that only an access
// can add. The pointer is an ordinary integer until it is accessed, and then an `in_segment` node
// wraps it. A sum with that node folds into it, so the segment stays outermost however an access is
// split or indexed. No register can hold the node: whatever does not make it part of an address
// fails to compile, and so cannot lose the segment.
#ifndef ISELC_LOWER_HELPERS_SEGMENTS_H
#define ISELC_LOWER_HELPERS_SEGMENTS_H

#include "dag/nodes.h"

static inline bool is_segment_space(const DataLayout *layout, uint32_t space) {
    return UNLIKELY(space != 0) && space - layout->first_segment_space < layout->segment_count;
}

// The address that a scalar pointer in the address space stands for.
static inline NodeId dag_in_address_space(Dag *dag, uint32_t space, NodeId pointer) {
    const DataLayout *layout = &dag->abi->layout;
    if (!is_segment_space(layout, space))
        return pointer;
    return dag_add(dag, (Node){OP_IN_SEGMENT, (uint8_t)(space - layout->first_segment_space),
                               .type = dag->pointer_type, .operands = {pointer}});
}

// For a pointer that is to point into the stack. The stack's offset from a segment's base is not
// known, so no pointer in a segment can.
static inline void dag_refuse_segment(Dag *dag, const Type *pointer, const char *what) {
    if (is_segment_space(&dag->abi->layout, pointer->address_space))
        dag_unsupported(dag, what);
}

static inline bool dag_is_in_segment(const Dag *dag, NodeId address) {
    return dag_is(dag, address, OP_IN_SEGMENT);
}

// The way back to the pointer.
static inline NodeId dag_without_segment(const Dag *dag, NodeId address) {
    return dag_is_in_segment(dag, address) ? dag_at(dag, address)->operands[0] : address;
}

#endif
