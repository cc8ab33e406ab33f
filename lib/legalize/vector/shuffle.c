// Shuffles of any size, from shuffles of two legal vectors.
//
// A part of the result that draws on n parts takes n - 1 shuffles. Vectorised loops interleave
// arrays and take them apart again, and for those the shuffles form a tree of the few patterns that
// every machine has.
#include "legalize/vector/vector.h"

// Where a lane of the result comes from. It is undefined if `part` is NO_NODE.
typedef struct Lane {
    NodeId part;
    unsigned index;
} Lane;

// The distinct parts that at most one register's lanes come from, in the order of first use.
typedef struct Sources {
    unsigned count;
    NodeId parts[MOST_PART_LANES];
} Sources;

// `count` if it is not one of them.
static unsigned source_position(const Sources *sources, NodeId part) {
    unsigned position = 0;
    while (position < sources->count && sources->parts[position] != part)
        position++;
    return position;
}

static Sources find_sources(const Lane *lanes, unsigned count) {
    Sources sources;
    sources.count = 0;
    for (unsigned i = 0; i < count; i++)
        if (lanes[i].part && source_position(&sources, lanes[i].part) == sources.count)
            sources.parts[sources.count++] = lanes[i].part;
    return sources;
}

NodeId vector_interleave(Dag *dag, NodeId a, NodeId b, unsigned half) {
    ValueType type = dag_type(dag, a);
    unsigned lanes = vt_lanes(type);
    int32_t *mask = arena_new(dag->arena, int32_t, lanes);
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int32_t)(half * lanes / 2 + i / 2 + i % 2 * lanes);
    return dag_shuffle(dag, type, a, b, mask);
}

NodeId vector_deinterleave(Dag *dag, NodeId a, NodeId b, unsigned parity) {
    ValueType type = dag_type(dag, a);
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(type));
    for (unsigned i = 0; i < vt_lanes(type); i++)
        mask[i] = (int32_t)(2 * i + parity);
    return dag_shuffle(dag, type, a, b, mask);
}

// If only even lanes are read, or only odd ones, packs those of each two sources into one.
static bool pack_sources(Dag *dag, const Sources *sources, Lane *lanes, unsigned count) {
    unsigned parities = 0;
    for (unsigned i = 0; i < count; i++)
        if (lanes[i].part)
            parities |= 1U << lanes[i].index % 2;
    if (parities == 3 || sources->count % 2 != 0)
        return false;

    NodeId packed[MOST_PART_LANES / 2] = {0};
    for (unsigned i = 0; i < sources->count; i += 2)
        packed[i / 2] =
            vector_deinterleave(dag, sources->parts[i], sources->parts[i + 1], parities >> 1);
    unsigned half = vt_lanes(dag_type(dag, packed[0])) / 2;
    for (unsigned i = 0; i < count; i++) {
        if (!lanes[i].part)
            continue;
        unsigned position = source_position(sources, lanes[i].part);
        lanes[i] = (Lane){packed[position / 2], position % 2 * half + lanes[i].index / 2};
    }
    return true;
}

// Makes one part of the result, by a chain of shuffles that each bring in one more source.
static NodeId gather_part(Dag *dag, ValueType type, Lane *lanes, unsigned count) {
    Sources sources = find_sources(lanes, count);
    while (sources.count > 2 && pack_sources(dag, &sources, lanes, count))
        sources = find_sources(lanes, count);
    if (sources.count == 0)
        return dag_undefined(dag, type);

    // The first shuffle takes two sources, and each later one adds another to the result so far.
    NodeId result = sources.parts[0];
    for (unsigned next = 1; next < MAX(sources.count, 2); next++) {
        int32_t *mask = (int32_t *)arena_indices(dag->arena, vt_lanes(type));
        for (unsigned i = 0; i < count; i++) {
            unsigned position = source_position(&sources, lanes[i].part);
            if (!lanes[i].part || position > next)
                continue;
            if (position == next)
                mask[i] = (int32_t)(vt_lanes(type) + lanes[i].index);
            else
                mask[i] = (int32_t)(next == 1 ? lanes[i].index : i);
        }
        NodeId other = next < sources.count ? sources.parts[next] : dag_undefined(dag, type);
        result = dag_shuffle(dag, type, result, other, mask);
    }
    return result;
}

// Whether the first part takes its even and odd lanes from different sources, and more than two.
static bool interleaves_many(ValueType type, const Lane *lanes, unsigned count) {
    count = MIN(count, vt_lanes(type));
    for (unsigned even = 0; even < count; even += 2)
        for (unsigned odd = 1; odd < count; odd += 2)
            if (lanes[even].part && lanes[even].part == lanes[odd].part)
                return false;
    return find_sources(lanes, count).count > 2;
}

// Makes all the parts of the result. If it interleaves many sources, its even and odd lanes are
// gathered apart and then interleaved.
static NodeList *gather(Dag *dag, ValueType type, Lane *lanes, unsigned count) {
    unsigned part_lanes = vt_lanes(type);
    NodeList *parts = dag_new_list(dag, (uint32_t)divide_rounding_up(count, part_lanes));
    if (count % 2 != 0 || !interleaves_many(type, lanes, count)) {
        for (unsigned index = 0, first = 0; first < count; index++, first += part_lanes)
            parts->items[index] =
                gather_part(dag, type, lanes + first, MIN(part_lanes, count - first));
        return parts;
    }

    const NodeList *halves[2];
    for (unsigned parity = 0; parity < 2; parity++) {
        Lane *half = arena_new(dag->arena, Lane, count / 2);
        for (unsigned i = 0; i < count / 2; i++)
            half[i] = lanes[2 * i + parity];
        halves[parity] = gather(dag, type, half, count / 2);
    }
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = vector_interleave(dag, halves[0]->items[index / 2],
                                                halves[1]->items[index / 2], index % 2);
    return parts;
}

// The slices of a shuffle's two operands. Each is cut once, when it is first needed: a constant
// would give a new one each time, and each would count as another source.
typedef struct Operands {
    const NodeId *vectors;
    ValueType slice;
    NodeId *slices;
} Operands;

// The lane that a mask's entry names.
static Lane find_lane(Dag *dag, Operands operands, int32_t entry) {
    if (entry < 0)
        return (Lane){NO_NODE, 0};
    unsigned lanes = vt_lanes(dag_type(dag, operands.vectors[0]));
    unsigned which = (unsigned)entry / lanes, lane = (unsigned)entry % lanes;
    unsigned index = lane / vt_lanes(operands.slice);
    NodeId *part = &operands.slices[2 * index + which];
    if (!*part)
        *part = vector_slice(dag, operands.vectors[which], operands.slice, index);
    return (Lane){dag_is(dag, *part, OP_UNDEF) ? NO_NODE : *part, lane % vt_lanes(operands.slice)};
}

// The IR must join short vectors before it can shuffle more than two of them. This looks through
// such shuffles, if it pays to.
static Lane *look_through_shuffles(Dag *dag, ValueType type, Lane *lanes, unsigned count) {
    Lane *traced = arena_copy(dag->arena, Lane, lanes, count);
    for (unsigned i = 0; i < count; i++) {
        Node inner = *dag_at(dag, lanes[i].part);
        if (lanes[i].part && inner.opcode == OP_SHUFFLE)
            traced[i] = find_lane(dag, (Operands){inner.operands, type, inner.operands},
                                  inner.mask[lanes[i].index]);
    }
    if (interleaves_many(type, traced, count))
        return traced;
    for (unsigned first = 0; first < count; first += vt_lanes(type)) {
        unsigned taken = MIN(vt_lanes(type), count - first);
        if (find_sources(traced + first, taken).count > find_sources(lanes + first, taken).count)
            return lanes;
    }
    return traced;
}

static NodeId shuffle_scalars(Dag *dag, const Node *node) {
    unsigned source_lanes = vt_lanes(dag_type(dag, node->operands[0]));
    NodeId *scalars = arena_new(dag->arena, NodeId, vt_lanes(node->type));
    for (unsigned i = 0; i < vt_lanes(node->type); i++) {
        unsigned entry = (unsigned)node->mask[i];
        scalars[i] = node->mask[i] < 0 ? dag_undefined(dag, vt_element(node->type))
                                       : dag_extract_lane(dag, node->operands[entry / source_lanes],
                                                          entry % source_lanes);
    }
    return dag_build_vector(dag, node->type, scalars);
}

NodeId vector_shuffle(Dag *dag, const Node *node) {
    if (vector_is_scalarised(dag, node->type) ||
        vector_is_scalarised(dag, dag_type(dag, node->operands[0])))
        return shuffle_scalars(dag, node);
    ValueType source = dag_type(dag, node->operands[0]);
    ValueType type = vector_part_type(dag, node->type), source_part = vector_part_type(dag, source);
    if (vt_lanes(source_part) < vt_lanes(type))
        type = source_part;
    unsigned count = vt_lanes(node->type);
    Lane *lanes = arena_new(dag->arena, Lane, count);
    size_t slice_count = 2 * (size_t)vector_slice_count(source, type);
    Operands operands = {node->operands, type, arena_zeroed(dag->arena, NodeId, slice_count)};
    for (unsigned i = 0; i < count; i++)
        lanes[i] = find_lane(dag, operands, node->mask[i]);
    lanes = look_through_shuffles(dag, type, lanes, count);
    return vector_from_parts(dag, node->type, gather(dag, type, lanes, count));
}
