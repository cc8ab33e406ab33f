// Intrinsics that only move lanes: by shuffles where the places are known, else through memory.
#include "lower/intrinsics/intrinsics.h"

// Lane n of the result is lane `first + n * step` of the two vectors, one after the other.
static NodeId take_lanes(Dag *dag, ValueType type, NodeId a, NodeId b, int first, int step) {
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        mask[lane] = first + (int)lane * step;
    return dag_shuffle(dag, type, a, b, mask);
}

static NodeId take_own_lanes(Dag *dag, ValueType type, NodeId vector, int first, int step) {
    return take_lanes(dag, type, vector, dag_undefined(dag, dag_type(dag, vector)), first, step);
}

// Lane n of `part` replaces lane `first + n * step` of `whole`, if it has one.
static NodeId put_lanes(Dag *dag, NodeId whole, NodeId part, uint64_t first, unsigned step) {
    ValueType type = dag_type(dag, whole);
    unsigned lanes = vt_lanes(type);
    int32_t *mask = arena_new(dag->arena, int32_t, lanes);
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint64_t source = (lane - first) / step;
        bool is_replaced =
            lane >= first && (lane - first) % step == 0 && source < vt_lanes(dag_type(dag, part));
        mask[lane] = (int32_t)(is_replaced ? lanes + source : lane);
    }
    return dag_shuffle(dag, type, whole, dag_subvector(dag, type, part, 0), mask);
}

NodeId intrinsic_insert_vector(const IntrinsicCall *call) {
    return put_lanes(call->dag, call->arguments[0], call->arguments[1], intrinsic_literal(call, 2),
                     1);
}

NodeId intrinsic_extract_vector(const IntrinsicCall *call) {
    return dag_subvector(call->dag, call->type, call->arguments[0],
                         (unsigned)MIN(intrinsic_literal(call, 1), MAX_VECTOR_LANES));
}

NodeId intrinsic_reverse(const IntrinsicCall *call) {
    return take_own_lanes(call->dag, call->type, call->arguments[0], (int)vt_lanes(call->type) - 1,
                          -1);
}

NodeId intrinsic_repeat(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ValueType part = dag_type(dag, call->arguments[0]);
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(call->type));
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++)
        mask[lane] = (int32_t)(lane % vt_lanes(part));
    return dag_shuffle(dag, call->type, call->arguments[0], dag_undefined(dag, part), mask);
}

NodeId intrinsic_interleave(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    unsigned factor = call->argument_count;
    unsigned lanes = vt_lanes(call->type) / factor;
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(call->type));
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++)
        mask[lane] = lane % factor < 2 ? (int32_t)(lane % factor * lanes + lane / factor) : -1;
    NodeId result = dag_shuffle(dag, call->type, call->arguments[0], call->arguments[1], mask);
    for (unsigned i = 2; i < factor; i++)
        result = put_lanes(dag, result, call->arguments[i], i, factor);
    return result;
}

NodeId intrinsic_deinterleave(const IntrinsicCall *call) {
    int factor = (int)call->instruction->type->count;
    for (int i = 0; i < factor; i++)
        call->results[i] = take_own_lanes(call->dag, call->type, call->arguments[0], i, factor);
    return call->results[0];
}

// ---- Through memory ----

// Room for two vectors in a row, with lanes of whole bytes.
typedef struct LaneBuffer {
    Dag *dag;
    ValueType type, stored_type;
    Access start;
} LaneBuffer;

static LaneBuffer new_lane_buffer(const IntrinsicCall *call) {
    ValueType stored = dag_in_whole_bytes(call->dag, call->type);
    return (LaneBuffer){call->dag, call->type, stored,
                        intrinsic_scratch(call, 2 * (uint64_t)vt_bytes(stored))};
}

// The lane is an i32. One past the first vector's end is as far as it can go.
static Access lane_in_buffer(const LaneBuffer *buffer, NodeId lane) {
    Dag *dag = buffer->dag;
    unsigned lane_bytes = vt_width(buffer->stored_type) / 8;
    if (dag_is_value(dag, lane, 0))
        return buffer->start;
    lane = dag_binary_constant(dag, OP_UMIN, lane, vt_lanes(buffer->type));
    NodeId offset = dag_resize(dag, OP_ZEXT, dag->pointer_type, lane);
    offset = dag_binary_constant(dag, OP_MUL, offset, lane_bytes);
    return (Access){dag_binary(dag, OP_ADD, buffer->start.address, offset),
                    (uint8_t)MIN(trailing_zeros(lane_bytes), buffer->start.alignment_log2), 0};
}

// A vector, or one lane.
static void store_in_buffer(const LaneBuffer *buffer, NodeId lane, NodeId value) {
    Dag *dag = buffer->dag;
    ValueType stored = vt_with_element(dag_type(dag, value), vt_element(buffer->stored_type));
    value = dag_resize(dag, OP_ANYEXT, stored, value);
    dag_store(dag, lane_in_buffer(buffer, lane), value);
}

static NodeId load_from_buffer(const LaneBuffer *buffer, NodeId lane) {
    NodeId stored = dag_load(buffer->dag, buffer->stored_type, lane_in_buffer(buffer, lane));
    return dag_resize(buffer->dag, OP_ANYEXT, buffer->type, stored);
}

// The lanes from `first` on, of `length` lanes of `a` followed by `b`.
static NodeId window(const IntrinsicCall *call, NodeId a, NodeId b, NodeId length, NodeId first) {
    Dag *dag = call->dag;
    unsigned lanes = vt_lanes(call->type);
    if (dag_is_value(dag, length, lanes) && dag_is(dag, first, OP_CONST))
        return take_lanes(dag, call->type, a, b, (int)MIN(node_unsigned(dag_at(dag, first)), lanes),
                          1);
    LaneBuffer buffer = new_lane_buffer(call);
    store_in_buffer(&buffer, dag_constant(dag, VT_I32, 0), a);
    store_in_buffer(&buffer, length, b);
    return load_from_buffer(&buffer, first);
}

// A negative offset counts back from the end of the first vector.
static NodeId splice_by_sign(const IntrinsicCall *call, NodeId length) {
    NodeId first = call->arguments[2];
    if (dag_at(call->dag, first)->value < 0)
        first = dag_binary(call->dag, OP_ADD, length, first);
    return window(call, call->arguments[0], call->arguments[1], length, first);
}

NodeId intrinsic_splice(const IntrinsicCall *call) {
    NodeId length = dag_constant(call->dag, VT_I32, vt_lanes(call->type));
    if (call->variant == SPLICE_BY_SIGN)
        return splice_by_sign(call, length);
    NodeId first = call->arguments[2];
    if (call->variant == SPLICE_RIGHT)
        first = dag_binary(call->dag, OP_SUB, length, first);
    return window(call, call->arguments[0], call->arguments[1], length, first);
}

NodeId intrinsic_splice_at_length(const IntrinsicCall *call) {
    return splice_by_sign(call, call->arguments[4]);
}

NodeId intrinsic_reverse_at_length(const IntrinsicCall *call) {
    NodeId reversed = intrinsic_reverse(call);
    NodeId length = dag_constant(call->dag, VT_I32, vt_lanes(call->type));
    return window(call, reversed, reversed, length,
                  dag_binary(call->dag, OP_SUB, length, call->arguments[2]));
}

// A lane that is off is written past the end of the result.
NodeId intrinsic_compress(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    LaneBuffer buffer = new_lane_buffer(call);
    NodeId zero = dag_constant(dag, VT_I32, 0), count = zero;
    NodeId end = dag_constant(dag, VT_I32, vt_lanes(call->type));
    store_in_buffer(&buffer, zero, call->arguments[2]);
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++) {
        NodeId is_on = dag_extract_lane(dag, call->arguments[1], lane);
        NodeId place = dag_select(dag, is_on, count, end);
        store_in_buffer(&buffer, place, dag_extract_lane(dag, call->arguments[0], lane));
        count = dag_binary(dag, OP_ADD, count, dag_resize(dag, OP_ZEXT, VT_I32, is_on));
    }
    return load_from_buffer(&buffer, zero);
}
