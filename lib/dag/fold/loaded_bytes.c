// Load combining. A word that is put together from narrower loads of neighbouring bytes is one
// load, with a byte swap if the first byte is the highest.
#include "dag/access.h"
#include "dag/fold/fold.h"
#include "dag/legality.h"

enum { MOST_BYTES = 8, MAX_DEPTH = 10 };

// Where each byte of a value comes from: a distance from `base`, or nowhere if it is zero.
typedef struct Bytes {
    int64_t offsets[MOST_BYTES];
    unsigned loaded; // a bit for each
} Bytes;

// For a load. False if an effect has come since it, or if it is not at a constant offset from
// `*base`, which the first load sets.
static bool find_loaded(const Dag *dag, NodeId id, NodeId *base, Bytes *bytes) {
    const Node *load = dag_at(dag, id), *address = dag_at(dag, load->operands[0]);
    bool has_offset = address->opcode == OP_ADD && dag_is(dag, address->operands[1], OP_CONST);
    NodeId start = has_offset ? address->operands[0] : load->operands[0];
    int64_t offset = has_offset ? dag_at(dag, address->operands[1])->value : 0;
    if (id < dag->last_effect || id < dag->shareable_from || (load->flags & NODE_VOLATILE) ||
        (*base && *base != start) || !fits_signed(offset, 32))
        return false;
    *base = start;
    bytes->loaded = (unsigned)low_mask(vt_bytes(load->type));
    for (unsigned byte = 0; byte < vt_bytes(load->type); byte++)
        bytes->offsets[byte] = offset + byte;
    return true;
}

static bool find_bytes(const Dag *dag, NodeId id, NodeId *base, Bytes *bytes, unsigned depth);

// For an `or`, whose two sides must supply different bytes.
static bool find_either(const Dag *dag, const Node *node, NodeId *base, Bytes *bytes,
                        unsigned depth) {
    Bytes other;
    if (!find_bytes(dag, node->operands[0], base, bytes, depth) ||
        !find_bytes(dag, node->operands[1], base, &other, depth) || (bytes->loaded & other.loaded))
        return false;
    for (unsigned byte = 0; byte < MOST_BYTES; byte++)
        if (other.loaded >> byte & 1)
            bytes->offsets[byte] = other.offsets[byte];
    bytes->loaded |= other.loaded;
    return true;
}

// Traces each byte of the value back to memory, through ors, shifts, extensions and byte swaps.
// False if any byte comes from elsewhere.
static bool find_bytes(const Dag *dag, NodeId id, NodeId *base, Bytes *bytes, unsigned depth) {
    const Node *node = dag_at(dag, id);
    unsigned count = vt_bytes(node->type);
    if (depth++ == MAX_DEPTH || vt_width(node->type) % 8)
        return false;
    switch (node->opcode) {
    case OP_LOAD: return find_loaded(dag, id, base, bytes);
    case OP_ZEXT: return find_bytes(dag, node->operands[0], base, bytes, depth);
    case OP_OR: return find_either(dag, node, base, bytes, depth);
    case OP_BSWAP:
        if (!find_bytes(dag, node->operands[0], base, bytes, depth) ||
            bytes->loaded != low_mask(count))
            return false;
        for (unsigned byte = 0; byte < count / 2; byte++)
            SWAP(bytes->offsets[byte], bytes->offsets[count - 1 - byte]);
        return true;
    case OP_SHL: {
        const Node *bits = dag_at(dag, node->operands[1]);
        if (bits->opcode != OP_CONST || bits->value % 8 ||
            !find_bytes(dag, node->operands[0], base, bytes, depth))
            return false;
        unsigned distance = (unsigned)bits->value / 8;
        memmove(bytes->offsets + distance, bytes->offsets, (count - distance) * sizeof(int64_t));
        bytes->loaded = (bytes->loaded << distance) & (unsigned)low_mask(count);
        return true;
    }
    default: return false;
    }
}

// The bytes that come from memory must be one run in the value, and one run, rising or falling, in
// memory.
NodeId fold_loaded_bytes(Dag *dag, const Node *node) {
    NodeId base = NO_NODE;
    Bytes bytes = {{0}, 0};
    if (dag_has_legal_integers(dag) || !machine_applies(dag->machine, OPTIMIZE_COMBINING) ||
        vt_is_vector(node->type) || vt_width(node->type) > 64 || dag_needs_alignment(dag) ||
        !find_either(dag, node, &base, &bytes, 0))
        return NO_NODE;
    unsigned first = trailing_zeros(bytes.loaded), count = count_ones(bytes.loaded);
    if (count < 2 || !is_power_of_two(count) || bytes.loaded != low_mask(count) << first)
        return NO_NODE;
    const int64_t *offsets = bytes.offsets + first;
    int64_t direction = offsets[1] > offsets[0] ? 1 : -1;
    for (unsigned byte = 1; byte < count; byte++)
        if (offsets[byte] != offsets[byte - 1] + direction)
            return NO_NODE;
    ValueType type = vt_integer(count * 8);
    NodeId word =
        dag_load(dag, type,
                 dag_access_at(dag, access_aligned(base, 1), MIN(offsets[0], offsets[count - 1])));
    if (direction < 0)
        word = dag_unary(dag, OP_BSWAP, type, word);
    return dag_binary_constant(dag, OP_SHL, dag_resize(dag, OP_ZEXT, node->type, word),
                               first * INT64_C(8));
}
