// memcpy, memmove and memset. A short one becomes loads and stores of the widest type that fits,
// with the last overlapping the one before it.
#include "dag/call.h"

enum { MOST_CHUNKS = 8, MOST_CHUNKS_FOR_SIZE = 4, LOADS_TOGETHER = 2 };

typedef struct Chunk {
    ValueType type;
    uint32_t offset;
} Chunk;

typedef struct Plan {
    Chunk chunks[MOST_CHUNKS + 1];
    unsigned count;
} Plan;

static ValueType chunk_type(unsigned bytes) {
    return bytes == 16 ? VT_V16I8 : vt_integer(bytes * 8);
}

static unsigned widest_chunk(const Dag *dag) {
    bool may_use_vectors = !(dag->machine->global->attributes->flags & FUNCTION_NO_IMPLICIT_FLOAT);
    return may_use_vectors && dag_type_is_legal(dag, VT_V16I8) ? 16 : vt_bytes(dag->pointer_type);
}

// False if the size is unknown or too large.
static bool plan_chunks(const Dag *dag, NodeId size_node, Access to, Plan *plan) {
    if (!dag_is(dag, size_node, OP_CONST))
        return false;
    uint64_t size = node_unsigned(dag_at(dag, size_node));
    unsigned most = machine_optimizes_for_size(dag->machine) ? MOST_CHUNKS_FOR_SIZE : MOST_CHUNKS;
    unsigned width = widest_chunk(dag);
    plan->count = 0;
    for (uint64_t done = 0; done < size && plan->count <= most; done += width) {
        uint64_t left = size - done;
        while (width > left && (width / 2 >= left || width > size || (to.flags & NODE_VOLATILE) ||
                                (width == 16 && vt_bytes(dag->pointer_type) < 8)))
            width /= 2;
        plan->chunks[plan->count++] = (Chunk){chunk_type(width), (uint32_t)MIN(done, size - width)};
    }
    return plan->count <= most;
}

static void copy_chunks(Dag *dag, Access to, Access from, const Plan *plan, unsigned together) {
    NodeId loaded[MOST_CHUNKS];
    for (unsigned first = 0; first < plan->count; first += together) {
        unsigned end = MIN(first + together, plan->count);
        for (unsigned i = first; i < end; i++)
            loaded[i] = dag_load(dag, plan->chunks[i].type,
                                 dag_access_at(dag, from, plan->chunks[i].offset));
        for (unsigned i = end; i-- > first;)
            dag_store(dag, dag_access_at(dag, to, plan->chunks[i].offset), loaded[i]);
    }
}

// A loop over the bytes, for when a call is forbidden. It copies if `byte` is NO_NODE.
static void loop_over_bytes(Dag *dag, Access to, Access from, NodeId byte, NodeId size) {
    BlockId test = dag_new_block(dag);
    BlockId body = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    dag_jump(dag, test, (NodeId[]){dag_constant(dag, dag->pointer_type, 0)}, 1);
    dag_begin_block(dag, test);
    NodeId index = dag_parameter(dag, dag->pointer_type);
    dag_branch(dag, dag_compare(dag, INT_NE, index, size), body, done, UNKNOWN_PROBABILITY);
    dag_begin_block(dag, body);
    if (!byte)
        byte = dag_load(dag, VT_I8,
                        (Access){dag_binary(dag, OP_ADD, from.address, index), 0, from.flags});
    dag_store(dag, (Access){dag_binary(dag, OP_ADD, to.address, index), 0, to.flags}, byte);
    dag_jump(dag, test, (NodeId[]){dag_binary_constant(dag, OP_ADD, index, 1)}, 1);
    dag_begin_block(dag, done);
}

void dag_copy_memory(Dag *dag, Access to, Access from, NodeId size, Inlining inlining) {
    Plan plan;
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (plan_chunks(dag, size, to, &plan))
        copy_chunks(dag, to, from, &plan, LOADS_TOGETHER);
    else if (inlining == INLINE_ALWAYS)
        loop_over_bytes(dag, to, from, NO_NODE, size);
    else
        dag_call_routine(dag, "memcpy", VT_VOID, to.address, from.address, size);
}

void dag_move_memory(Dag *dag, Access to, Access from, NodeId size) {
    Plan plan;
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (plan_chunks(dag, size, to, &plan))
        copy_chunks(dag, to, from, &plan, MOST_CHUNKS);
    else
        dag_call_routine(dag, "memmove", VT_VOID, to.address, from.address, size);
}

static NodeId repeat_byte(Dag *dag, ValueType type, NodeId byte) {
    if (vt_is_vector(type))
        return dag_unary(dag, OP_SPLAT, type, byte);
    return dag_binary_constant(dag, OP_MUL, dag_resize(dag, OP_ZEXT, type, byte),
                               0x0101010101010101);
}

void dag_fill_memory(Dag *dag, Access to, NodeId byte, NodeId size, Inlining inlining) {
    Plan plan;
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (plan_chunks(dag, size, to, &plan)) {
        for (const Chunk *chunk = plan.chunks; chunk < plan.chunks + plan.count; chunk++)
            dag_store(dag, dag_access_at(dag, to, chunk->offset),
                      repeat_byte(dag, chunk->type, byte));
    } else if (inlining == INLINE_ALWAYS) {
        loop_over_bytes(dag, to, to, byte, size);
    } else {
        dag_call_routine(dag, "memset", VT_VOID, to.address, dag_unary(dag, OP_ZEXT, VT_I32, byte),
                         size);
    }
}
