// Intrinsics on scalable vectors. A lowering that was written for fixed vectors may visit lanes one
// by one, so it serves for scalable ones only if the table at the end of this file says so.
#include "dag/scalable.h"
#include "lower/intrinsics/intrinsics.h"

// ---- Lane by lane ----

NodeId intrinsic_by_scalable_lane(const IntrinsicCall *call, IntrinsicLowering *lowering) {
    Dag *dag = call->dag;
    const Type *type = call->instruction->type;
    unsigned count = type_is_aggregate(type) ? 2 : 1;
    NodeId vectors[2] = {NO_NODE, NO_NODE}, results[2] = {NO_NODE, NO_NODE};
    for (unsigned i = 0; i < count; i++)
        vectors[i] = dag_constant(dag, vt_from_ir(count > 1 ? type_member(type, i) : type), 0);
    LaneLoop loop = dag_begin_lane_loop(dag, vectors, count);

    NodeId arguments[MOST_ARGUMENTS_ON_STACK];
    for (uint32_t i = 0; i < call->argument_count; i++) {
        NodeId whole = call->arguments[i];
        arguments[i] =
            vt_is_vector(dag_type(dag, whole)) ? dag_lane_at(dag, whole, loop.lane) : whole;
    }
    IntrinsicCall scalar = *call;
    scalar.type = vt_element(call->type);
    scalar.arguments = arguments;
    scalar.results = results;
    results[0] = lowering(&scalar);

    for (unsigned i = 0; i < count; i++)
        vectors[i] = dag_with_lane_at(dag, loop.carried[i], results[i], loop.lane);
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, call->type), vectors);
    if (count > 1)
        call->results[1] = vectors[1];
    return vectors[0];
}

// ---- The numbers of lanes ----

static NodeId lane_numbers(const IntrinsicCall *call) {
    return dag_scalable_lane_numbers(call->dag, call->type);
}

static NodeId active_lanes(const IntrinsicCall *call) {
    NodeId active =
        dag_lanes_between(call->dag, call->type, call->arguments[0], call->arguments[1]);
    return dag_resize(call->dag, OP_ZEXT, call->type, active);
}

// Counts the lanes from 1, so that 0 stands for none.
static NodeId last_active(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId predicate = call->arguments[1], one = dag_constant(dag, VT_I32, 1);
    ValueType type = vt_with_width(dag_type(dag, predicate), 32);
    NodeId numbers = dag_series(dag, type, one, one);
    numbers = dag_select(dag, predicate, numbers, dag_constant(dag, type, 0));
    NodeId last = dag_add(dag, (Node){OP_REDUCE, OP_UMAX, 0, VT_I32, .operands = {numbers}});
    NodeId lane = dag_resize(dag, OP_ZEXT, dag->pointer_type, dag_binary(dag, OP_SUB, last, one));
    NodeId found = dag_lane_at(dag, call->arguments[0], lane);
    return dag_select(dag, dag_compare_constant(dag, INT_NE, last, 0), found, call->arguments[2]);
}

static NodeId reduce_numbers(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0], result = dag_extract_lane(dag, vector, 0);
    LaneLoop loop = dag_begin_lane_loop(dag, &result, 1);
    result = dag_extreme_number(dag, call->variant, loop.carried[0],
                                dag_lane_at(dag, vector, loop.lane));
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, dag_type(dag, vector)), &result);
    return result;
}

static NodeId match(const IntrinsicCall *call) {
    if (vt_is_scalable(dag_type(call->dag, call->arguments[1])))
        dag_unsupported(call->dag, "a scalable vector of needles");
    return intrinsic_match(call);
}

// ---- Moving lanes ----

// Past this, a subvector is undefined whatever vscale is.
static unsigned first_lane(const IntrinsicCall *call, uint32_t index) {
    return (unsigned)MIN(intrinsic_literal(call, index), MAX_VECTOR_LANES);
}

static void require_scalable_whole(const IntrinsicCall *call) {
    if (!vt_is_scalable(dag_type(call->dag, call->arguments[0])))
        dag_unsupported(call->dag, "a scalable subvector of a fixed vector");
}

static NodeId insert_vector(const IntrinsicCall *call) {
    require_scalable_whole(call);
    return dag_insert_vector(call->dag, call->arguments[0], call->arguments[1],
                             first_lane(call, 2));
}

static NodeId extract_vector(const IntrinsicCall *call) {
    require_scalable_whole(call);
    return dag_extract_vector(call->dag, call->type, call->arguments[0], first_lane(call, 1));
}

static NodeId reverse(const IntrinsicCall *call) {
    return dag_unary(call->dag, OP_REVERSE, call->type, call->arguments[0]);
}

static NodeId splice(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId count = call->arguments[2];
    bool is_negative = call->variant == SPLICE_BY_SIGN && dag_at(dag, count)->value < 0;
    count =
        dag_resize(dag, OP_ZEXT, dag->pointer_type, is_negative ? dag_negate(dag, count) : count);
    uint8_t side =
        is_negative || call->variant == SPLICE_RIGHT ? SPLICE_FROM_LAST : SPLICE_AFTER_FIRST;
    return dag_add(dag, (Node){OP_SPLICE, side, 0, call->type,
                               .operands = {call->arguments[0], call->arguments[1], count}});
}

static NodeId interleave(const IntrinsicCall *call) {
    NodeList *fields = dag_new_list(call->dag, call->argument_count);
    for (uint32_t i = 0; i < fields->count; i++)
        fields->items[i] = call->arguments[i];
    return dag_add(call->dag, (Node){.opcode = OP_INTERLEAVE, .type = call->type, .list = fields});
}

static NodeId deinterleave(const IntrinsicCall *call) {
    for (uint8_t field = 0; field < (uint8_t)call->instruction->type->count; field++)
        call->results[field] = dag_add(call->dag, (Node){OP_DEINTERLEAVE, field, 0, call->type,
                                                         .operands = {call->arguments[0]}});
    return call->results[0];
}

// Each lane is written at the next place, which moves on only if the lane is on.
static NodeId compress(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId carried[2] = {dag_defined(dag, call->arguments[2]),
                         dag_constant(dag, dag->pointer_type, 0)};
    LaneLoop loop = dag_begin_lane_loop(dag, carried, 2);
    NodeId is_on = dag_lane_at(dag, call->arguments[1], loop.lane);
    NodeId lane = dag_lane_at(dag, call->arguments[0], loop.lane);
    NodeId written = dag_with_lane_at(dag, loop.carried[0], lane, loop.carried[1]);
    carried[0] = dag_select(dag, is_on, written, loop.carried[0]);
    carried[1] = dag_binary(dag, OP_ADD, loop.carried[1],
                            dag_resize(dag, OP_ZEXT, dag->pointer_type, is_on));
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, call->type), carried);
    return carried[0];
}

// ---- Memory ----

// Moves the terms of a sum of addresses that are the same in every lane into `*base`, and gives the
// one that remains.
static NodeId take_uniform_terms(Dag *dag, NodeId addresses, NodeId *base) {
    enum { MOST_TERMS = 4 };
    for (unsigned terms = 0; terms < MOST_TERMS && dag_is(dag, addresses, OP_ADD); terms++) {
        Node sum = *dag_at(dag, addresses);
        unsigned side = !dag_is(dag, sum.operands[0], OP_SPLAT);
        if (!dag_is(dag, sum.operands[side], OP_SPLAT) &&
            !dag_is(dag, sum.operands[side], OP_CONST))
            break;
        *base = dag_binary(dag, OP_ADD, *base, dag_extract_lane(dag, sum.operands[side], 0));
        addresses = sum.operands[!side];
    }
    return addresses;
}

// Finds a base and the narrowest offsets in a vector of addresses of such lanes.
static LanePlaces places_of(Dag *dag, NodeId addresses, ValueType type) {
    LanePlaces places = {.base = dag_constant(dag, dag->pointer_type, 0)};
    places.offsets = take_uniform_terms(dag, addresses, &places.base);
    Node top = *dag_at(dag, places.offsets);
    if (top.opcode == OP_SHL && vt_width(type) > 8 &&
        dag_is_value(dag, top.operands[1], floor_log2(vt_width(type) / 8))) {
        places.flags = OFFSETS_IN_LANES;
        top = *dag_at(dag, places.offsets = top.operands[0]);
    }
    if ((top.opcode == OP_ZEXT || top.opcode == OP_SEXT) &&
        vt_width(dag_type(dag, top.operands[0])) <= 32) {
        places.offsets = dag_resize(dag, top.opcode, vt_with_width(type, 32), top.operands[0]);
        places.flags |= top.opcode == OP_SEXT ? OFFSETS_SIGNED : 0;
    }
    return places;
}

// The arguments from `first` on are the address and the stride, if there is one.
static LanePlaces scattered_places(const IntrinsicCall *call, ValueType type, uint32_t first) {
    Dag *dag = call->dag;
    if (call->variant == LANES_ANYWHERE)
        return places_of(dag, call->arguments[first], type);
    ValueType offsets = vt_with_element(type, dag->pointer_type);
    NodeId zero = dag_constant(dag, VT_I32, 0);
    return (LanePlaces){call->arguments[first],
                        dag_series(dag, offsets, zero, call->arguments[first + 1]), 0};
}

// The lanes that are on lie one after another, so the offset of each is the count of those before.
static LanePlaces packed_places(Dag *dag, NodeId address, NodeId predicate) {
    ValueType type = vt_with_width(dag_type(dag, predicate), 32);
    NodeId carried[2] = {dag_constant(dag, type, 0), dag_constant(dag, VT_I32, 0)};
    LaneLoop loop = dag_begin_lane_loop(dag, carried, 2);
    NodeId is_on = dag_resize(dag, OP_ZEXT, VT_I32, dag_lane_at(dag, predicate, loop.lane));
    carried[0] = dag_with_lane_at(dag, loop.carried[0], loop.carried[1], loop.lane);
    carried[1] = dag_binary(dag, OP_ADD, loop.carried[1], is_on);
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, type), carried);
    return (LanePlaces){address, carried[0], OFFSETS_IN_LANES};
}

// Lanes that are not packed together are aligned, unless the call says otherwise.
static bool has_misaligned_lanes(const IntrinsicCall *call, ValueType type, uint32_t first) {
    uint32_t alignment = call->instruction->call->argument_attributes[first].alignment;
    return (alignment || call->variant == LANES_PACKED) && MAX(alignment, 1) < vt_width(type) / 8;
}

static LanePlaces places_for(const IntrinsicCall *call, ValueType type, uint32_t first,
                             NodeId predicate) {
    if (dag_needs_alignment(call->dag) && has_misaligned_lanes(call, type, first))
        dag_unsupported(
            call->dag,
            "gathering or scattering a scalable vector's misaligned lanes under strict alignment");
    return call->variant == LANES_PACKED
               ? packed_places(call->dag, call->arguments[first], predicate)
               : scattered_places(call, type, first);
}

// The lanes that are off load zeros, unless an argument after the predicate has others for them.
static NodeId masked_load(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    bool is_strided = call->variant == LANES_STRIDED;
    NodeId predicate = dag_defined(dag, call->arguments[1 + is_strided]);
    NodeId loaded =
        call->variant == LANES_IN_ORDER
            ? dag_load_active(dag, call->type, intrinsic_access(call, 0), predicate)
            : dag_gather(dag, call->type, places_for(call, call->type, 0, predicate), predicate);
    if (is_strided || call->argument_count == 2 ||
        dag_is_value(dag, dag_defined(dag, call->arguments[2]), 0))
        return loaded;
    return dag_select(dag, predicate, loaded, call->arguments[2]);
}

static NodeId masked_store(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0];
    NodeId predicate = call->arguments[2 + (call->variant == LANES_STRIDED)];
    if (call->variant == LANES_IN_ORDER)
        dag_store_active(dag, intrinsic_access(call, 1), vector, predicate);
    else
        dag_scatter(dag, places_for(call, dag_type(dag, vector), 1, predicate), vector, predicate);
    return NO_NODE;
}

// Only the first lane is allowed to fault, and the load may stop after it.
static NodeId load_first_lane(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId length = call->results[1] = dag_binary_constant(dag, OP_UMIN, call->arguments[2], 1);
    NodeId first = dag_first_lanes(dag, call->type, length);
    return dag_load_active(dag, call->type, intrinsic_access(call, 0),
                           dag_binary(dag, OP_AND, call->arguments[1], first));
}

// A lane that is off updates scratch memory in place of its own.
static NodeId histogram(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId addresses = call->arguments[0], operand = call->arguments[1];
    ValueType type = dag_type(dag, operand);
    NodeId scratch = intrinsic_scratch(call, vt_bytes(type)).address;
    LaneLoop loop = dag_begin_lane_loop(dag, NULL, 0);
    NodeId is_on = dag_lane_at(dag, call->arguments[2], loop.lane);
    Access place =
        access_aligned(dag_select(dag, is_on, dag_lane_at(dag, addresses, loop.lane), scratch), 1);
    dag_store(dag, place, dag_binary(dag, call->variant, dag_load(dag, type, place), operand));
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, dag_type(dag, addresses)), NULL);
    return NO_NODE;
}

// ---- The choice of a lowering ----

static NodeId multiply_without_carries(const IntrinsicCall *call) {
    return intrinsic_by_lane(call, intrinsic_carryless_multiply);
}

static NodeId extract_bits(const IntrinsicCall *call) {
    return intrinsic_by_lane(call, intrinsic_extract_bits);
}

static NodeId deposit_bits(const IntrinsicCall *call) {
    return intrinsic_by_lane(call, intrinsic_deposit_bits);
}

// The lowerings whose intrinsics may have scalable vectors. Where `scalable` is NULL, the usual
// lowering serves for those too.
static const struct {
    IntrinsicLowering *usual, *scalable;
} counterparts[] = {
    {.usual = intrinsic_operation},
    {.usual = intrinsic_count_zeros},
    {.usual = intrinsic_funnel_shift},
    {.usual = intrinsic_three_way_compare},
    {.usual = intrinsic_with_overflow},
    {.usual = intrinsic_subtract_with_borrow},
    {.usual = intrinsic_saturating_shift},
    {.usual = intrinsic_fixed_multiply},
    {.usual = intrinsic_fixed_divide},
    {.usual = intrinsic_pointer_mask},
    {.usual = intrinsic_multiply_add},
    {.usual = intrinsic_canonicalize},
    {.usual = intrinsic_extreme_number},
    {.usual = intrinsic_named_compare},
    {.usual = intrinsic_is_float_class},
    {.usual = intrinsic_round_to_integer},
    {.usual = intrinsic_saturating_conversion},
    {.usual = intrinsic_narrow_with_rounding},
    {.usual = intrinsic_split_off_fraction},
    {.usual = intrinsic_integer_power},
    {.usual = intrinsic_reduce},
    {.usual = intrinsic_reduce_in_order},
    {.usual = intrinsic_masked_reduce},
    {.usual = intrinsic_partial_reduce},
    {.usual = intrinsic_independent_lanes},
    {.usual = intrinsic_count_inactive_lanes},
    {.usual = intrinsic_lanes_before_first},
    {.usual = intrinsic_masked_divide},
    {.usual = intrinsic_merge},
    {.usual = intrinsic_keep_alive},
    {intrinsic_carryless_multiply, multiply_without_carries},
    {intrinsic_extract_bits, extract_bits},
    {intrinsic_deposit_bits, deposit_bits},
    {intrinsic_lane_numbers, lane_numbers},
    {intrinsic_active_lanes, active_lanes},
    {intrinsic_last_active, last_active},
    {intrinsic_reduce_numbers, reduce_numbers},
    {intrinsic_match, match},
    {intrinsic_insert_vector, insert_vector},
    {intrinsic_extract_vector, extract_vector},
    {intrinsic_reverse, reverse},
    {intrinsic_splice, splice},
    {intrinsic_interleave, interleave},
    {intrinsic_deinterleave, deinterleave},
    {intrinsic_compress, compress},
    {intrinsic_masked_load, masked_load},
    {intrinsic_masked_store, masked_store},
    {intrinsic_load_first_lane, load_first_lane},
    {intrinsic_histogram, histogram},
};

IntrinsicLowering *lowering_for_scalable(IntrinsicLowering *usual) {
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        if (counterparts[i].usual == usual)
            return counterparts[i].scalable ? counterparts[i].scalable : usual;
    return NULL;
}
