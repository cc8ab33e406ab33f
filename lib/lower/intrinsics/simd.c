// Lowerings that the SIMD intrinsics of several targets share.
//
// A structured access takes one pointer, as its first argument or its last, and some vectors of one
// type. If it is to one lane, the number of that follows the vectors.
#include "lower/helpers/interleaved.h"
#include "lower/intrinsics/target_intrinsics.h"

NodeId intrinsic_widening_product(const IntrinsicCall *call) {
    NodeId a = dag_unary(call->dag, call->variant, call->type, call->arguments[0]);
    NodeId b = dag_unary(call->dag, call->variant, call->type, call->arguments[1]);
    return dag_binary(call->dag, OP_MUL, a, b);
}

typedef struct Structure {
    Access start;
    const NodeId *vectors;
    unsigned count;
    ValueType type;
} Structure;

static bool is_vector_argument(const IntrinsicCall *call, unsigned index) {
    return index < call->argument_count &&
           vt_is_vector(dag_type(call->dag, call->arguments[index]));
}

static Structure structure_of(const IntrinsicCall *call) {
    unsigned first = !is_vector_argument(call, 0), count = 0;
    while (is_vector_argument(call, first + count))
        count++;
    return (Structure){intrinsic_access(call, first ? 0 : call->argument_count - 1),
                       call->arguments + first, count ? count : call->own->result_count,
                       count ? dag_type(call->dag, call->arguments[first]) : call->type};
}

static Access place_of(Dag *dag, Structure structure, ValueType member, unsigned index) {
    return dag_access_at(dag, structure.start, (int64_t)index * vt_bytes(member));
}

static unsigned lane_of(const IntrinsicCall *call, Structure structure) {
    uint32_t index = (uint32_t)(structure.vectors - call->arguments) + structure.count;
    return (unsigned)intrinsic_literal_in(call, index, 0, (int)vt_lanes(structure.type) - 1);
}

NodeId intrinsic_load_vectors(const IntrinsicCall *call) {
    Structure structure = structure_of(call);
    for (unsigned i = 0; i < structure.count; i++)
        call->results[i] =
            dag_load(call->dag, call->type, place_of(call->dag, structure, call->type, i));
    return call->results[0];
}

NodeId intrinsic_store_vectors(const IntrinsicCall *call) {
    Structure structure = structure_of(call);
    for (unsigned i = 0; i < structure.count; i++)
        dag_store(call->dag, place_of(call->dag, structure, structure.type, i),
                  structure.vectors[i]);
    return NO_NODE;
}

// Vectors of one lane have nothing to interleave.
static bool needs_interleaving(const IntrinsicCall *call, Structure structure) {
    if (vt_lanes(structure.type) > 1 &&
        !dag_can_interleave(call->dag, structure.type, structure.count))
        dag_unsupported(call->dag, "interleaving lanes of this width");
    return vt_lanes(structure.type) > 1;
}

NodeId intrinsic_load_interleaved(const IntrinsicCall *call) {
    Structure structure = structure_of(call);
    if (!needs_interleaving(call, structure))
        return intrinsic_load_vectors(call);
    dag_load_interleaved(call->dag, call->type, structure.count, structure.start.address,
                         call->results);
    return call->results[0];
}

NodeId intrinsic_store_interleaved(const IntrinsicCall *call) {
    Structure structure = structure_of(call);
    if (!needs_interleaving(call, structure))
        return intrinsic_store_vectors(call);
    dag_store_interleaved(call->dag, structure.start.address, structure.vectors, structure.count);
    return NO_NODE;
}

NodeId intrinsic_load_splats(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Structure structure = structure_of(call);
    ValueType element = vt_element(call->type);
    for (unsigned i = 0; i < structure.count; i++)
        call->results[i] = dag_unary(dag, OP_SPLAT, call->type,
                                     dag_load(dag, element, place_of(dag, structure, element, i)));
    return call->results[0];
}

NodeId intrinsic_load_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Structure structure = structure_of(call);
    ValueType element = vt_element(call->type);
    unsigned lane = lane_of(call, structure);
    for (unsigned i = 0; i < structure.count; i++)
        call->results[i] =
            dag_insert_lane(dag, structure.vectors[i],
                            dag_load(dag, element, place_of(dag, structure, element, i)), lane);
    return call->results[0];
}

NodeId intrinsic_store_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Structure structure = structure_of(call);
    unsigned lane = lane_of(call, structure);
    for (unsigned i = 0; i < structure.count; i++) {
        Access place = place_of(dag, structure, vt_element(structure.type), i);
        dag_store(dag, place, dag_extract_lane(dag, structure.vectors[i], lane));
    }
    return NO_NODE;
}
