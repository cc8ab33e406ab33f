// Interleaving scalable vectors and taking them apart again. The vectors that are interleaved are
// the *fields*, and their number is the *factor*.
//
// A factor of two is a zip or an unzip, and a larger power of two is that repeated. Any other goes
// through memory, where the target may have instructions that access several fields at once. Those
// also serve when the interleaved vector is only loaded or only stored.
#include "legalize/scalable/scalable.h"
#include "lower/helpers/target_nodes.h"

enum { MOST_FIELDS = 8 };

// ---- Fields in memory ----

typedef struct FieldAccess {
    NodeId address, predicate; // that has a lane for each of a field's
    ValueType type;            // of a field
    unsigned factor;
} FieldAccess;

// The instruction that accesses one part of each field, or 0.
static MachineOpcode field_instruction(const Dag *dag, const char *verb, ValueType type,
                                       unsigned factor) {
    Buffer name = {.arena = dag->arena};
    buffer_format(&name, "%s%u_active", verb, factor);
    return scalable_has_padding(dag, type)
               ? 0
               : find_own_instruction(dag, buffer_terminated(&name),
                                      vt_as_integer(scalable_part_type(dag, type)));
}

static LanePlaces places_of_field(Dag *dag, const FieldAccess *access, unsigned field) {
    NodeId first = dag_constant(dag, VT_I32, field);
    NodeId step = dag_constant(dag, VT_I32, access->factor);
    return (LanePlaces){access->address,
                        dag_series(dag, vt_with_width(access->type, 32), first, step),
                        OFFSETS_IN_LANES};
}

// Sets the operands that an instruction for part `index` starts with.
static void address_part(Dag *dag, const FieldAccess *access, unsigned index, NodeId *operands) {
    ValueType part = scalable_part_type(dag, access->type);
    int64_t offset = (int64_t)index * access->factor * vt_bytes(part);
    operands[0] = scalable_slice(dag, access->predicate, vt_lanes(part), index);
    operands[1] = dag_binary(dag, OP_ADD, access->address, dag_vscale(dag, offset));
}

static void load_fields(Dag *dag, const FieldAccess *access, NodeId *fields) {
    MachineOpcode opcode = field_instruction(dag, "load", access->type, access->factor);
    if (!opcode) {
        for (unsigned field = 0; field < access->factor; field++)
            fields[field] = dag_gather(dag, access->type, places_of_field(dag, access, field),
                                       access->predicate);
        return;
    }
    ValueType part = vt_as_integer(scalable_part_type(dag, access->type));
    unsigned count = scalable_slice_count(access->type, vt_lanes(part));
    NodeList *parts[MOST_FIELDS];
    for (unsigned field = 0; field < access->factor; field++)
        parts[field] = dag_new_list(dag, count);
    for (unsigned index = 0; index < count; index++) {
        NodeId operands[2];
        address_part(dag, access, index, operands);
        NodeId load = dag_instruction(dag, opcode, VT_VOID, operands, 2);
        for (unsigned field = 0; field < access->factor; field++)
            parts[field]->items[index] = dag_result(dag, load, field, part);
    }
    for (unsigned field = 0; field < access->factor; field++)
        fields[field] =
            dag_bitcast(dag, access->type,
                        scalable_from_slices(dag, vt_as_integer(access->type), parts[field]));
}

static void store_fields(Dag *dag, const FieldAccess *access, const NodeId *fields) {
    MachineOpcode opcode = field_instruction(dag, "store", access->type, access->factor);
    if (!opcode) {
        for (unsigned field = 0; field < access->factor; field++)
            dag_scatter(dag, places_of_field(dag, access, field), fields[field], access->predicate);
        return;
    }
    unsigned count = scalable_slice_count(access->type, scalable_part_lanes(dag, access->type));
    for (unsigned index = 0; index < count; index++) {
        NodeId operands[2 + MOST_FIELDS];
        address_part(dag, access, index, operands);
        for (unsigned field = 0; field < access->factor; field++)
            operands[2 + field] = dag_float_bits(dag, scalable_part(dag, fields[field], index));
        dag_instruction(dag, opcode, VT_VOID, operands, 2 + access->factor);
    }
}

static FieldAccess access_all(Dag *dag, NodeId address, ValueType type, unsigned factor) {
    return (FieldAccess){address, dag_constant(dag, vt_with_width(type, 1), -1), type, factor};
}

// ---- Fields in registers ----

// Padding stays at the end, so it needs no care.
static NodeId zip(Dag *dag, NodeId a, NodeId b) {
    ValueType type = dag_type(dag, a);
    unsigned lanes = scalable_part_lanes(dag, type);
    NodeList *slices = dag_new_list(dag, 2 * scalable_slice_count(type, lanes));
    for (unsigned index = 0; index < slices->count; index++) {
        NodeId first = scalable_part(dag, a, index / 2), second = scalable_part(dag, b, index / 2);
        slices->items[index] = dag_binary(dag, index % 2 ? OP_ZIP_HIGH : OP_ZIP_LOW, first, second);
    }
    return scalable_from_slices(dag, vt_with_lanes(type, 2 * vt_lanes(type)), slices);
}

// The even or the odd lanes.
static NodeId unzip(Dag *dag, NodeId vector, unsigned parity) {
    ValueType whole = dag_type(dag, vector), type = vt_with_lanes(whole, vt_lanes(whole) / 2);
    unsigned lanes = scalable_part_lanes(dag, type);
    NodeList *parts = dag_new_list(dag, scalable_slice_count(type, lanes));
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId low = scalable_slice(dag, vector, lanes, 2 * index);
        NodeId high = scalable_slice(dag, vector, lanes, 2 * index + 1);
        parts->items[index] = dag_binary(dag, parity ? OP_UNZIP_ODD : OP_UNZIP_EVEN, low, high);
    }
    return scalable_from_slices(dag, type, parts);
}

// Interleaves `count` fields that lie `stride` apart in the array.
static NodeId zip_fields(Dag *dag, const NodeId *fields, unsigned count, unsigned stride) {
    if (count == 1)
        return fields[0];
    NodeId even = zip_fields(dag, fields, count / 2, 2 * stride);
    return zip(dag, even, zip_fields(dag, fields + stride, count / 2, 2 * stride));
}

NodeId scalable_interleave(Dag *dag, const Node *node) {
    const NodeList *fields = node->list;
    if (is_power_of_two(fields->count))
        return zip_fields(dag, fields->items, fields->count, 1);
    if (vt_width(node->type) == 1)
        return scalable_through_bytes(dag, node);
    Access room = dag_room_for_scalable(dag, node->type, 1);
    FieldAccess access =
        access_all(dag, room.address, dag_type(dag, fields->items[0]), fields->count);
    store_fields(dag, &access, fields->items);
    return dag_load(dag, node->type, room);
}

NodeId scalable_deinterleave(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0];
    unsigned factor = vt_lanes(dag_type(dag, vector)) / vt_lanes(node->type);
    if (is_power_of_two(factor)) {
        for (unsigned field = node->variant; factor > 1; factor /= 2, field /= 2)
            vector = unzip(dag, vector, field % 2);
        return vector;
    }
    if (vt_width(node->type) == 1)
        return scalable_through_bytes(dag, node);
    Access room = dag_room_for_scalable(dag, dag_type(dag, vector), 1);
    dag_store(dag, room, vector);
    FieldAccess access = access_all(dag, room.address, node->type, factor);
    NodeId fields[MOST_FIELDS];
    load_fields(dag, &access, fields);
    return fields[node->variant];
}

// ---- Accesses that interleave ----

static bool is_load(const Node *node) {
    return node->opcode == OP_LOAD || node->opcode == OP_LOAD_ACTIVE;
}

static bool is_store(const Node *node) {
    return node->opcode == OP_STORE || node->opcode == OP_STORE_ACTIVE;
}

// The old predicate of the access as a whole, or NULL if it has none.
static const Node *predicate_of(const Rewriter *rewriter, const Node *access) {
    if (access->opcode == OP_LOAD || access->opcode == OP_STORE)
        return NULL;
    return rewrite_old(rewriter, access->operands[1 + is_store(access)]);
}

// Whether all of the fields have the same lanes accessed.
static bool treats_fields_alike(const Node *predicate, unsigned factor) {
    if (!predicate)
        return true;
    if (predicate->opcode != OP_INTERLEAVE || predicate->list->count != factor)
        return false;
    for (unsigned field = 1; field < factor; field++)
        if (predicate->list->items[field] != predicate->list->items[0])
            return false;
    return true;
}

// Whether the access had better be made field by field.
static bool is_better_by_fields(const Rewriter *rewriter, const Node *access, ValueType field,
                                unsigned factor) {
    const Dag *dag = rewriter->dag;
    if (access->flags || vt_width(field) == 1 || dag_needs_alignment(dag) ||
        vt_width(scalable_part_type(dag, field)) != vt_width(field))
        return false;
    return treats_fields_alike(predicate_of(rewriter, access), factor) &&
           (!is_power_of_two(factor) ||
            field_instruction(dag, is_load(access) ? "load" : "store", field, factor));
}

static void note_user(Interleaving *interleaving, unsigned factor) {
    if (interleaving->factor == 0)
        interleaving->factor = factor;
    interleaving->user_count += interleaving->factor == factor;
}

Interleaving *find_interleavings(const Rewriter *rewriter) {
    const Graph *old = &rewriter->old;
    Interleaving *all = arena_zeroed(rewriter->dag->arena, Interleaving, old->nodes.count);
    for (NodeId id = 1; id < old->nodes.count; id++) {
        const Node *node = rewrite_old(rewriter, id);
        if (old->use_counts[id] == 0)
            continue;
        rewriter->dag->origin = old->origins[id];
        if (node->opcode == OP_DEINTERLEAVE) {
            const Node *load = rewrite_old(rewriter, node->operands[0]);
            unsigned factor = vt_lanes(load->type) / vt_lanes(node->type);
            if (is_load(load) && is_better_by_fields(rewriter, load, node->type, factor))
                note_user(&all[node->operands[0]], factor);
        } else if (is_store(node) &&
                   rewrite_old(rewriter, node->operands[1])->opcode == OP_INTERLEAVE) {
            const NodeList *fields = rewrite_old(rewriter, node->operands[1])->list;
            if (is_better_by_fields(rewriter, node, rewrite_old(rewriter, fields->items[0])->type,
                                    fields->count))
                note_user(&all[node->operands[1]], fields->count);
        }
    }
    return all;
}

// Whether all of the old node's users want only its fields.
static bool is_only_fields(const Rewriter *rewriter, const Interleaving *all, NodeId old) {
    return all[old].user_count == rewriter->old.use_counts[old];
}

static FieldAccess describe_access(Rewriter *rewriter, const Node *old, ValueType whole,
                                   unsigned factor) {
    FieldAccess access = access_all(rewriter->dag, rewriter->map[old->operands[0]],
                                    vt_with_lanes(whole, vt_lanes(whole) / factor), factor);
    const Node *predicate = predicate_of(rewriter, old);
    if (predicate)
        access.predicate = rewriter->map[predicate->list->items[0]];
    return access;
}

// A load is made where it stood, and its users find their fields later. An interleaving is left for
// its stores to make.
bool rewrite_interleaving(Rewriter *rewriter, Interleaving *all, NodeId old, NodeId *result) {
    Dag *dag = rewriter->dag;
    const Node *node = rewrite_old(rewriter, old);
    *result = NO_NODE;
    if (is_only_fields(rewriter, all, old)) {
        if (is_load(node)) {
            FieldAccess access = describe_access(rewriter, node, node->type, all[old].factor);
            all[old].fields = arena_new(dag->arena, NodeId, access.factor);
            load_fields(dag, &access, all[old].fields);
        }
        return true;
    }
    if (node->opcode == OP_DEINTERLEAVE && is_only_fields(rewriter, all, node->operands[0])) {
        *result = all[node->operands[0]].fields[node->variant];
        return true;
    }
    if (!is_store(node) || !is_only_fields(rewriter, all, node->operands[1]))
        return false;
    Node interleaving = rewrite_mapped(rewriter, node->operands[1]);
    FieldAccess access =
        describe_access(rewriter, node, interleaving.type, interleaving.list->count);
    store_fields(dag, &access, interleaving.list->items);
    return true;
}
