// Intrinsics whose lanes may be switched off. They need no branches: a lane that is off accesses
// scratch memory in place of its own, or divides by one.
#include "ir/collectors.h"
#include "lower/helpers/segments.h"
#include "lower/helpers/target_nodes.h"
#include "lower/intrinsics/intrinsics.h"
#include "lower/values/builder.h"

// The places of a vector's lanes in memory, visited in order.
typedef struct LaneWalk {
    const IntrinsicCall *call;
    LanePlacement placement;
    Access next; // for LANES_ANYWHERE, a vector of addresses
    NodeId mask, stride;
    Access scratch;
    uint32_t address_space;
} LaneWalk;

// The bytes from one lane to the next, where the type alone says.
static uint64_t natural_stride(const IntrinsicCall *call, const Type *vector) {
    if (call->variant == LANES_PACKED)
        return vector->element->size;
    return vt_width(vt_from_ir(vector)) / 8;
}

static uint32_t address_space_of(const IntrinsicCall *call, uint32_t index) {
    return type_scalar(call->instruction->call->function_type->members[index])->address_space;
}

// The arguments from `first` on are the address, the stride if there is one, and the mask.
static LaneWalk begin_walk(const IntrinsicCall *call, const Type *vector, uint32_t first) {
    Dag *dag = call->dag;
    bool is_strided = call->variant == LANES_STRIDED;
    LaneWalk walk = {call,
                     call->variant,
                     intrinsic_access(call, first),
                     call->arguments[first + 1 + is_strided],
                     NO_NODE,
                     intrinsic_scratch(call, vector->element->size),
                     address_space_of(call, first)};
    if (is_strided)
        walk.stride = dag_resize(dag, OP_SEXT, dag->pointer_type, call->arguments[first + 1]);
    else
        walk.stride = dag_constant(dag, dag->pointer_type, (int64_t)natural_stride(call, vector));
    return walk;
}

static bool is_whole_vector(const LaneWalk *walk) {
    return walk->placement == LANES_IN_ORDER && dag_is_value(walk->call->dag, walk->mask, -1);
}

// The address that the lane accesses if it is on. Moves the walk on to the next lane.
static Access own_place(LaneWalk *walk, unsigned lane, NodeId is_on) {
    Dag *dag = walk->call->dag;
    Access place = walk->next;
    if (walk->placement == LANES_ANYWHERE) {
        place.address = dag_in_address_space(dag, walk->address_space,
                                             dag_extract_lane(dag, place.address, lane));
        return place;
    }
    NodeId step = walk->stride;
    uint64_t known_factor = dag_is(dag, step, OP_CONST) ? node_unsigned(dag_at(dag, step)) : 1;
    if (walk->placement == LANES_PACKED)
        step = dag_binary(dag, OP_MUL, dag_resize(dag, OP_ZEXT, dag->pointer_type, is_on), step);
    walk->next = access_aligned(
        dag_binary(dag, OP_ADD, place.address, step),
        UINT64_C(1) << trailing_zeros(known_factor | UINT64_C(1) << place.alignment_log2));
    return place;
}

// Scratch memory is in no segment, so there a branch must skip a lane that is off.
static NodeId access_if_on(Dag *dag, NodeId is_on, Access place, ValueType type, NodeId stored) {
    BlockId access = dag_new_block(dag), done = dag_new_block(dag);
    NodeId value = dag_constant(dag, type, 0);
    dag_unary(dag, OP_BRANCH, VT_VOID, is_on);
    dag_add_edge(dag, access, EDGE_ORDINARY, 0.5F);
    dag_add_argument(dag, value);
    dag_add_edge(dag, done, EDGE_ORDINARY, 0.5F);
    dag_begin_block(dag, access);
    if (stored)
        dag_store(dag, place, stored);
    else
        value = dag_load(dag, type, place);
    dag_jump(dag, done, &value, 1);
    dag_begin_block(dag, done);
    return dag_parameter(dag, type);
}

// Gives the lane's value if `stored` is NO_NODE, and otherwise stores that.
static NodeId access_lane(LaneWalk *walk, unsigned lane, ValueType type, NodeId stored) {
    Dag *dag = walk->call->dag;
    NodeId is_on = dag_extract_lane(dag, walk->mask, lane);
    Access place = own_place(walk, lane, is_on);
    if (dag_is_value(dag, is_on, 0))
        return dag_undefined(dag, type);
    if (dag_is_in_segment(dag, place.address))
        return access_if_on(dag, is_on, place, type, stored);
    place.address = dag_select(dag, is_on, place.address, walk->scratch.address);
    place.alignment_log2 = MIN(place.alignment_log2, walk->scratch.alignment_log2);
    if (!stored)
        return dag_load(dag, type, place);
    dag_store(dag, place, stored);
    return NO_NODE;
}

static NodeId load_lanes(LaneWalk *walk, ValueType type) {
    Dag *dag = walk->call->dag;
    NodeId *lanes = arena_new(dag->arena, NodeId, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        lanes[lane] = access_lane(walk, lane, vt_element(type), NO_NODE);
    return dag_build_vector(dag, type, lanes);
}

static void store_lanes(LaneWalk *walk, NodeId vector) {
    Dag *dag = walk->call->dag;
    ValueType type = dag_type(dag, vector);
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        access_lane(walk, lane, vt_element(type), dag_extract_lane(dag, vector, lane));
}

// ---- Lanes that share bytes: a byte is accessed if any lane that has a bit in it is on ----

static bool lanes_share_bytes(const LaneWalk *walk, ValueType type) {
    return walk->placement == LANES_IN_ORDER && vt_width(type) % 8 != 0;
}

static NodeId as_bytes(Dag *dag, NodeId vector) {
    ValueType type = dag_type(dag, vector);
    ValueType own_bits = dag_wider_integer(dag, vt_bits(type));
    NodeId bits = dag_resize(dag, OP_ZEXT, dag_in_whole_bytes(dag, own_bits),
                             dag_bitcast(dag, own_bits, vector));
    return dag_bitcast(dag, vt_vector(VT_I8, vt_bytes(type)), bits);
}

static LaneWalk walk_over_bytes(LaneWalk walk, ValueType type) {
    Dag *dag = walk.call->dag;
    walk.mask = dag_compare_constant(dag, INT_NE,
                                     as_bytes(dag, dag_resize(dag, OP_SEXT, type, walk.mask)), 0);
    walk.stride = dag_constant(dag, dag->pointer_type, 1);
    return walk;
}

static NodeId load_shared_bytes(const LaneWalk *lanes, ValueType type) {
    Dag *dag = lanes->call->dag;
    LaneWalk walk = walk_over_bytes(*lanes, type);
    NodeId bits = dag_bitcast(dag, vt_integer(vt_bytes(type) * 8),
                              load_lanes(&walk, vt_vector(VT_I8, vt_bytes(type))));
    return dag_bitcast(dag, type, dag_resize(dag, OP_ZEXT, vt_integer(vt_bits(type)), bits));
}

// ---- With the target's own instructions ----

// An operation of the target's that accesses `each` under a mask: as many lanes as a register
// holds.
typedef struct NativeAccess {
    const TargetIntrinsic *own; // NULL if there is none
    ValueType each, mask;
} NativeAccess;

static NativeAccess find_native_access(const LaneWalk *walk, ValueType each, bool stores) {
    static const char *const names[][2] = {[LANES_IN_ORDER] = {"masked_load", "masked_store"},
                                           [LANES_PACKED] = {"expand_load", "compress_store"},
                                           [LANES_ANYWHERE] = {"gather", "scatter"}};
    const TargetIntrinsic *own =
        find_own_operation(walk->call->dag, names[walk->placement][stores], each);
    return (NativeAccess){own, each, own ? own->values[own->result_count + 1].type : VT_VOID};
}

// Chooses the longest access that the vector fills. Failing that, a mask of bits costs little to
// pad, so a short vector may take the shortest access that holds it. Packed lanes must be in one
// register, since the place of a second would depend on the mask.
static NativeAccess choose_native_access(const LaneWalk *walk, ValueType type, bool stores) {
    enum { MOST_BITS = 2048, MOST_LANES = 64 };
    const Dag *dag = walk->call->dag;
    unsigned lanes = vt_lanes(type);
    if (walk->placement == LANES_STRIDED || vt_bits(type) > MOST_BITS || lanes == 1 ||
        dag_is_in_segment(dag, walk->next.address) ||
        (walk->placement == LANES_ANYWHERE && walk->address_space != 0))
        return (NativeAccess){0};
    ValueType integers = vt_as_integer(type);
    for (unsigned count = MIN(lanes & -lanes, MOST_LANES); count > 1; count /= 2) {
        NativeAccess access = find_native_access(walk, vt_vector(integers, count), stores);
        if (access.own && (count == lanes || walk->placement != LANES_PACKED))
            return access;
    }
    for (unsigned count = (unsigned)round_up_to_power_of_two(lanes); count <= MOST_LANES;
         count *= 2) {
        NativeAccess access = find_native_access(walk, vt_vector(integers, count), stores);
        if (access.own && vt_width(access.mask) == 1)
            return access;
    }
    return (NativeAccess){0};
}

// The lanes of the vector from `first` on, as many as `shape` has, with zeros past its end.
static NodeId lanes_or_zeros(Dag *dag, ValueType shape, NodeId vector, unsigned first) {
    ValueType whole = dag_type(dag, vector), type = vt_with_element(shape, vt_element(whole));
    if (first + vt_lanes(type) <= vt_lanes(whole))
        return dag_subvector(dag, type, vector, first);
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        mask[lane] = (int32_t)MIN(first + lane, vt_lanes(whole));
    return dag_shuffle(dag, type, vector, dag_constant(dag, whole, 0), mask);
}

// Loads if `stored` is NO_NODE. Gives NO_NODE if the target has no such instruction.
static NodeId access_natively(const LaneWalk *walk, ValueType type, NodeId stored) {
    Dag *dag = walk->call->dag;
    NativeAccess access = choose_native_access(walk, type, stored != NO_NODE);
    if (!access.own)
        return NO_NODE;
    ValueType whole = vt_as_integer(type), each = access.each;
    NodeId mask = dag_resize(dag, OP_SEXT, vt_with_width(type, vt_width(access.mask)), walk->mask);
    unsigned count = (unsigned)divide_rounding_up(vt_lanes(type), vt_lanes(each));
    NodeId *loaded = arena_new(dag->arena, NodeId, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned first = i * vt_lanes(each);
        NodeId operands[3];
        operands[0] = walk->placement == LANES_ANYWHERE
                          ? lanes_or_zeros(dag, each, walk->next.address, first)
                          : dag_access_at(dag, walk->next, first * vt_width(type) / 8).address;
        operands[1] = lanes_or_zeros(dag, each, mask, first);
        if (stored)
            operands[2] = dag_subvector(dag, each, dag_bitcast(dag, whole, stored), first);
        loaded[i] = dag_own_operation(dag, access.own, operands, NULL);
    }
    return stored ? stored : dag_bitcast(dag, type, dag_join_vectors(dag, whole, loaded, count));
}

// ---- Loads and stores ----

// The lanes that are off may hold anything, except where a collector would follow them.
static NodeId clear_unloaded_references(const LaneWalk *walk, const Type *type, NodeId loaded) {
    const IntrinsicCall *call = walk->call;
    if (!call->builder->function->global->collector.length || !type_is_reference(type))
        return loaded;
    return dag_select(call->dag, walk->mask, loaded, dag_constant(call->dag, call->type, 0));
}

// If an argument follows the mask, it has the lanes that are off.
NodeId intrinsic_masked_load(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    LaneWalk walk = begin_walk(call, call->instruction->type, 0);
    if (is_whole_vector(&walk))
        return dag_load(dag, call->type, walk.next);
    NodeId loaded = access_natively(&walk, call->type, NO_NODE);
    if (loaded && call->argument_count > 2 && dag_is_value(dag, call->arguments[2], 0))
        return loaded;
    if (!loaded)
        loaded = lanes_share_bytes(&walk, call->type) ? load_shared_bytes(&walk, call->type)
                                                      : load_lanes(&walk, call->type);
    if (call->variant == LANES_STRIDED || call->argument_count == 2 ||
        dag_is(dag, call->arguments[2], OP_UNDEF))
        return clear_unloaded_references(&walk, call->instruction->type, loaded);
    return dag_select(dag, walk.mask, loaded, call->arguments[2]);
}

static const Type *first_argument_type(const IntrinsicCall *call) {
    return call->instruction->call->function_type->members[0];
}

NodeId intrinsic_masked_store(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0];
    LaneWalk walk = begin_walk(call, first_argument_type(call), 1);
    if (is_whole_vector(&walk)) {
        dag_store(dag, walk.next, vector);
        return NO_NODE;
    }
    ValueType type = dag_type(dag, vector);
    if (access_natively(&walk, type, vector))
        return NO_NODE;
    if (lanes_share_bytes(&walk, type)) {
        vector = as_bytes(dag, dag_select(dag, walk.mask, vector, load_shared_bytes(&walk, type)));
        walk = walk_over_bytes(walk, type);
    }
    store_lanes(&walk, vector);
    return NO_NODE;
}

// Only the first lane is allowed to fault, and the load may stop after it.
NodeId intrinsic_load_first_lane(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const Type *type = type_member(call->instruction->type, 0);
    LaneWalk walk = begin_walk(call, type, 0);
    NodeId length = call->results[1] = dag_binary_constant(dag, OP_UMIN, call->arguments[2], 1);
    walk.mask = dag_binary(dag, OP_AND, walk.mask, dag_lanes_below(dag, call->type, length));
    NodeId first = access_lane(&walk, 0, vt_element(call->type), NO_NODE);
    return clear_unloaded_references(&walk, type, dag_splat(dag, call->type, first));
}

NodeId intrinsic_histogram(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId operand = call->arguments[1];
    ValueType type = dag_type(dag, operand);
    LaneWalk walk = {.call = call,
                     .placement = LANES_ANYWHERE,
                     .next = intrinsic_access(call, 0),
                     .mask = call->arguments[2],
                     .scratch = intrinsic_scratch(call, vt_bytes(type)),
                     .address_space = address_space_of(call, 0)};
    for (unsigned lane = 0; lane < vt_lanes(dag_type(dag, walk.mask)); lane++) {
        NodeId old = access_lane(&walk, lane, type, NO_NODE);
        access_lane(&walk, lane, type, dag_binary(dag, call->variant, old, operand));
    }
    return NO_NODE;
}

// ---- Arithmetic ----

NodeId intrinsic_masked_divide(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId divisor =
        dag_select(dag, call->arguments[2], call->arguments[1], dag_constant(dag, call->type, 1));
    return dag_binary(dag, call->variant, call->arguments[0], divisor);
}

NodeId intrinsic_merge(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId is_within = dag_lanes_below(dag, call->type, call->arguments[3]);
    return dag_select(dag, dag_binary(dag, OP_AND, call->arguments[0], is_within),
                      call->arguments[1], call->arguments[2]);
}
