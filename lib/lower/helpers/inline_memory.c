// A short block is moved by loads and stores of the widest type that fits, with the last
// overlapping the one before it. Where accesses must be aligned, none is wider than the alignment
// and none overlaps. A long block takes a loop.
#include "lower/helpers/inline_memory.h"
#include "lower/helpers/segments.h"

enum { MOST_PIECES = 8, MOST_PIECES_FOR_SIZE = 4, LOADS_TOGETHER = 2 };

typedef struct MemoryPiece {
    ValueType type;
    uint32_t offset;
} MemoryPiece;

typedef struct Plan {
    MemoryPiece pieces[MOST_PIECES + 1];
    unsigned count;
} Plan;

static ValueType piece_type(unsigned bytes) {
    return bytes == 16 ? VT_V16I8 : vt_integer(bytes * 8);
}

static unsigned widest_piece(const Dag *dag, Access to, Access from) {
    unsigned widest = dag_may_use_vectors_unasked(dag) ? 16 : vt_bytes(dag->pointer_type);
    uint64_t alignment = UINT64_C(1) << MIN(to.alignment_log2, from.alignment_log2);
    return dag_needs_alignment(dag) ? (unsigned)MIN(widest, alignment) : widest;
}

// False if the size is unknown or too large.
static bool plan_pieces(const Dag *dag, NodeId size_node, Access to, Access from, Plan *plan) {
    if (!dag_is(dag, size_node, OP_CONST))
        return false;
    uint64_t size = node_unsigned(dag_at(dag, size_node));
    unsigned most = machine_optimizes_for_size(dag->machine) ? MOST_PIECES_FOR_SIZE : MOST_PIECES;
    unsigned width = widest_piece(dag, to, from);
    bool may_overlap = !(to.flags & NODE_VOLATILE) && !dag_needs_alignment(dag);
    plan->count = 0;
    for (uint64_t done = 0; done < size && plan->count <= most; done += width) {
        uint64_t left = size - done;
        while (width > left && (width / 2 >= left || width > size || !may_overlap ||
                                (width == 16 && vt_bytes(dag->pointer_type) < 8)))
            width /= 2;
        plan->pieces[plan->count++] =
            (MemoryPiece){piece_type(width), (uint32_t)MIN(done, size - width)};
    }
    return plan->count <= most;
}

static void copy_pieces(Dag *dag, Access to, Access from, const Plan *plan, unsigned together) {
    NodeId loaded[MOST_PIECES];
    for (unsigned first = 0; first < plan->count; first += together) {
        unsigned end = MIN(first + together, plan->count);
        for (unsigned i = first; i < end; i++)
            loaded[i] = dag_load(dag, plan->pieces[i].type,
                                 dag_access_at(dag, from, plan->pieces[i].offset));
        for (unsigned i = end; i-- > first;)
            dag_store(dag, dag_access_at(dag, to, plan->pieces[i].offset), loaded[i]);
    }
}

static NodeId repeat_byte(Dag *dag, ValueType type, NodeId byte) {
    if (vt_is_vector(type))
        return dag_unary(dag, OP_SPLAT, type, byte);
    static const uint64_t ones[] = {0x0101010101010101, 0x0101010101010101};
    return dag_binary(dag, OP_MUL, dag_resize(dag, OP_ZEXT, type, byte),
                      dag_constant_words(dag, type, ones));
}

// ---- Loops ----

// What a loop writes: the bytes at `from`, or else copies of `byte`.
typedef struct Source {
    Access from;
    NodeId byte;
    bool may_overlap; // with the destination
} Source;

static Access access_indexed(Dag *dag, Access base, NodeId index, ValueType piece) {
    return (Access){dag_binary(dag, OP_ADD, base.address, index),
                    (uint8_t)MIN(base.alignment_log2, floor_log2(vt_bytes(piece))), base.flags};
}

// `size` is a whole number of pieces. The loop goes downwards if its stores would otherwise
// overwrite what it has yet to read.
static void loop_over_pieces(Dag *dag, Access to, Source source, NodeId size, ValueType piece) {
    NodeId step = dag_constant(dag, dag->pointer_type, vt_bytes(piece));
    NodeId first = dag_constant(dag, dag->pointer_type, 0), end = size;
    if (source.may_overlap) {
        NodeId descends = dag_compare(dag, INT_UGT, dag_without_segment(dag, to.address),
                                      dag_without_segment(dag, source.from.address));
        first = dag_select(dag, descends, dag_binary(dag, OP_SUB, size, step), first);
        end = dag_select(dag, descends, dag_negate(dag, step), end);
        step = dag_select(dag, descends, dag_negate(dag, step), step);
    }
    NodeId filling = source.byte ? repeat_byte(dag, piece, source.byte) : NO_NODE;
    BlockId test = dag_new_block(dag), body = dag_new_block(dag), done = dag_new_block(dag);
    dag_jump(dag, test, &first, 1);
    dag_begin_block(dag, test);
    NodeId index = dag_parameter(dag, dag->pointer_type);
    dag_branch(dag, dag_compare(dag, INT_NE, index, end), body, done, UNKNOWN_PROBABILITY);
    dag_begin_block(dag, body);
    NodeId value =
        filling ? filling : dag_load(dag, piece, access_indexed(dag, source.from, index, piece));
    dag_store(dag, access_indexed(dag, to, index, piece), value);
    dag_jump(dag, test, (NodeId[]){dag_binary(dag, OP_ADD, index, step)}, 1);
    dag_begin_block(dag, done);
}

// The bytes after the last whole piece are read before the loop and written after it, which is
// right however the two blocks overlap.
static void loop_over_block(Dag *dag, Access to, Source source, NodeId size_node) {
    if (!dag_is(dag, size_node, OP_CONST)) {
        loop_over_pieces(dag, to, source, size_node, VT_I8);
        return;
    }
    unsigned width = widest_piece(dag, to, source.byte ? to : source.from);
    uint64_t size = node_unsigned(dag_at(dag, size_node));
    int64_t whole = (int64_t)(size - size % width);
    NodeId rest = NO_NODE;
    if (size % width) {
        ValueType type = vt_integer(size % width * 8);
        rest = source.byte ? repeat_byte(dag, type, source.byte)
                           : dag_load(dag, type, dag_access_at(dag, source.from, whole));
    }
    loop_over_pieces(dag, to, source, dag_constant(dag, dag->pointer_type, whole),
                     piece_type(width));
    if (rest)
        dag_store(dag, dag_access_at(dag, to, whole), rest);
}

// ---- The three operations ----

// A library's pointers are in no segment.
static bool needs_loop(const Dag *dag, Access to, Access from, Inlining inlining) {
    return inlining == INLINE_ALWAYS || dag_is_in_segment(dag, to.address) ||
           dag_is_in_segment(dag, from.address);
}

bool dag_copy_inline(Dag *dag, Access to, Access from, NodeId size, Inlining inlining) {
    Plan plan;
    if (plan_pieces(dag, size, to, from, &plan))
        copy_pieces(dag, to, from, &plan, LOADS_TOGETHER);
    else if (needs_loop(dag, to, from, inlining))
        loop_over_block(dag, to, (Source){.from = from}, size);
    else
        return false;
    return true;
}

// With no loop, everything is loaded before anything is stored, so the blocks may overlap.
bool dag_move_inline(Dag *dag, Access to, Access from, NodeId size, Inlining inlining) {
    Plan plan;
    if (plan_pieces(dag, size, to, from, &plan))
        copy_pieces(dag, to, from, &plan, MOST_PIECES);
    else if (needs_loop(dag, to, from, inlining))
        loop_over_block(dag, to, (Source){.from = from, .may_overlap = true}, size);
    else
        return false;
    return true;
}

bool dag_fill_inline(Dag *dag, Access to, NodeId byte, NodeId size, Inlining inlining) {
    Plan plan;
    if (plan_pieces(dag, size, to, to, &plan)) {
        for (const MemoryPiece *piece = plan.pieces; piece < plan.pieces + plan.count; piece++)
            dag_store(dag, dag_access_at(dag, to, piece->offset),
                      repeat_byte(dag, piece->type, byte));
    } else if (needs_loop(dag, to, to, inlining)) {
        loop_over_block(dag, to, (Source){.byte = byte}, size);
    } else {
        return false;
    }
    return true;
}
