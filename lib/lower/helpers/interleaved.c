// Each instruction moves 128 bits of every field, or 64 if that is all there is.
#include "lower/helpers/interleaved.h"
#include "lower/helpers/target_nodes.h"

// What one instruction moves of a field, as integers.
static ValueType piece_of(ValueType field) {
    return vt_vector(vt_as_integer(field), MIN(vt_bits(field), 128) / vt_width(field));
}

static ValueType register_of(ValueType field) {
    return vt_vector(vt_as_integer(field), 128 / vt_width(field));
}

static MachineOpcode find_load(const Dag *dag, ValueType piece, unsigned count) {
    static const char *const names[] = {"load2", "load3", "load4"};
    return find_own_instruction(dag, names[count - 2], piece);
}

static MachineOpcode find_store(const Dag *dag, ValueType piece, unsigned count) {
    static const char *const names[] = {"store2", "store3", "store4"};
    return find_own_instruction(dag, names[count - 2], piece);
}

bool dag_can_interleave(const Dag *dag, ValueType field, unsigned count) {
    unsigned bits = vt_bits(field), width = vt_width(field);
    return count >= 2 && count <= MOST_FIELDS && vt_lanes(field) > 1 &&
           (bits == 64 || bits % 128 == 0) && width >= 8 && width <= 64 && is_power_of_two(width) &&
           dag_type_is_legal(dag, register_of(field)) && find_load(dag, piece_of(field), count);
}

static NodeId address_of_piece(Dag *dag, NodeId address, ValueType piece, unsigned count,
                               unsigned index) {
    return dag_binary_constant(dag, OP_ADD, address, (int64_t)index * count * vt_bytes(piece));
}

void dag_load_interleaved(Dag *dag, ValueType field, unsigned count, NodeId address,
                          NodeId *fields) {
    ValueType piece = piece_of(field);
    MachineOpcode opcode = find_load(dag, piece, count);
    unsigned loads = vt_lanes(field) / vt_lanes(piece);
    NodeId *pieces = arena_new(dag->arena, NodeId, (size_t)count * loads); // field by field
    for (unsigned index = 0; index < loads; index++) {
        NodeId place = address_of_piece(dag, address, piece, count, index);
        NodeId load = dag_instruction(dag, opcode, VT_VOID, &place, 1);
        for (unsigned i = 0; i < count; i++)
            pieces[i * loads + index] = dag_result(dag, load, i, register_of(field));
    }
    for (unsigned i = 0; i < count; i++, pieces += loads)
        fields[i] =
            dag_bitcast(dag, field, dag_join_vectors(dag, vt_as_integer(field), pieces, loads));
}

void dag_store_interleaved(Dag *dag, NodeId address, const NodeId *fields, unsigned count) {
    ValueType field = dag_type(dag, fields[0]), piece = piece_of(field);
    MachineOpcode opcode = find_store(dag, piece, count);
    for (unsigned index = 0; index < vt_lanes(field) / vt_lanes(piece); index++) {
        NodeId operands[1 + MOST_FIELDS] = {address_of_piece(dag, address, piece, count, index)};
        for (unsigned i = 0; i < count; i++)
            operands[1 + i] = dag_subvector(dag, register_of(field),
                                            dag_bitcast(dag, vt_as_integer(field), fields[i]),
                                            index * vt_lanes(piece));
        dag_instruction(dag, opcode, VT_VOID, operands, 1 + count);
    }
}
