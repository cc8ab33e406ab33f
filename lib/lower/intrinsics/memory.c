// Intrinsics on blocks of memory, addresses and variadic arguments.
#include "lower/helpers/atomic.h"
#include "lower/helpers/block_memory.h"
#include "lower/helpers/call.h"
#include "lower/intrinsics/intrinsics.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"

// An operand of memcpy, memmove or memset.
static Access block_access(const IntrinsicCall *call, uint32_t index) {
    Access access = intrinsic_access(call, index);
    access.flags = intrinsic_literal(call, 3) ? NODE_VOLATILE : 0;
    return access;
}

NodeId intrinsic_copy_memory(const IntrinsicCall *call) {
    dag_copy_memory(call->dag, block_access(call, 0), block_access(call, 1), call->arguments[2],
                    call->variant);
    return NO_NODE;
}

NodeId intrinsic_move_memory(const IntrinsicCall *call) {
    dag_move_memory(call->dag, block_access(call, 0), block_access(call, 1), call->arguments[2],
                    INLINE_IF_SHORT);
    return NO_NODE;
}

NodeId intrinsic_fill_memory(const IntrinsicCall *call) {
    dag_fill_memory(call->dag, block_access(call, 0), call->arguments[1], call->arguments[2],
                    call->variant);
    return NO_NODE;
}

// ---- Blocks of elements, each of which is accessed atomically: no library can be asked ----

enum { LARGEST_ELEMENT = 16 };

typedef struct ElementLoop {
    BlockId test, done;
    NodeId offset; // in bytes, from 0 up
    unsigned element_bytes;
} ElementLoop;

static ElementLoop begin_element_loop(const IntrinsicCall *call, NodeId size) {
    Dag *dag = call->dag;
    uint64_t bytes = intrinsic_literal(call, 3);
    if (!is_power_of_two(bytes) || bytes > LARGEST_ELEMENT)
        dag_unsupported(dag, "an atomic element of this size");
    ElementLoop loop = {.test = dag_new_block(dag), .element_bytes = (unsigned)bytes};
    BlockId body = dag_new_block(dag);
    loop.done = dag_new_block(dag);
    NodeId zero = dag_constant(dag, dag->pointer_type, 0);
    dag_jump(dag, loop.test, &zero, 1);
    dag_begin_block(dag, loop.test);
    loop.offset = dag_parameter(dag, dag->pointer_type);
    dag_branch(dag, dag_compare(dag, INT_ULT, loop.offset, size), body, loop.done,
               UNKNOWN_PROBABILITY);
    dag_begin_block(dag, body);
    return loop;
}

// Loads an element if `value` is NO_NODE. An aligned, volatile access of at most a word is one
// instruction, and so atomic.
static NodeId access_element(Dag *dag, const ElementLoop *loop, NodeId block, NodeId offset,
                             NodeId value) {
    ValueType type = vt_integer(loop->element_bytes * 8);
    Access access = access_aligned(dag_binary(dag, OP_ADD, block, offset), loop->element_bytes);
    if (type > dag->pointer_type)
        return dag_access_by_libatomic(dag, type, access.address, value);
    access.flags = NODE_VOLATILE;
    if (!value)
        return dag_load(dag, type, access);
    dag_store(dag, access, value);
    return NO_NODE;
}

static NodeId end_element_loop(Dag *dag, const ElementLoop *loop) {
    NodeId next = dag_binary_constant(dag, OP_ADD, loop->offset, loop->element_bytes);
    dag_jump(dag, loop->test, &next, 1);
    dag_begin_block(dag, loop->done);
    return NO_NODE;
}

// Goes backwards if the destination begins within the source.
NodeId intrinsic_copy_elements(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId to = call->arguments[0], from = call->arguments[1];
    NodeId size = dag_resize(dag, OP_ZEXT, dag->pointer_type, call->arguments[2]);
    ElementLoop loop = begin_element_loop(call, size);
    NodeId last = dag_binary_constant(dag, OP_SUB, size, loop.element_bytes);
    NodeId distance =
        dag_binary(dag, OP_SUB, dag_without_segment(dag, to), dag_without_segment(dag, from));
    NodeId overlaps = dag_compare(dag, INT_ULT, distance, size);
    NodeId offset =
        dag_select(dag, overlaps, dag_binary(dag, OP_SUB, last, loop.offset), loop.offset);
    access_element(dag, &loop, to, offset, access_element(dag, &loop, from, offset, NO_NODE));
    return end_element_loop(dag, &loop);
}

NodeId intrinsic_fill_elements(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ElementLoop loop =
        begin_element_loop(call, dag_resize(dag, OP_ZEXT, dag->pointer_type, call->arguments[2]));
    NodeId element =
        dag_resize(dag, OP_ZEXT, vt_integer(loop.element_bytes * 8), call->arguments[1]);
    for (unsigned width = 8; width < loop.element_bytes * 8; width *= 2)
        element = dag_binary(dag, OP_OR, element, dag_binary_constant(dag, OP_SHL, element, width));
    access_element(dag, &loop, call->arguments[0], loop.offset, element);
    return end_element_loop(dag, &loop);
}

// ---- Addresses ----

NodeId intrinsic_speculative_load(const IntrinsicCall *call) {
    Access from = intrinsic_access(call, 0);
    from.address = build_address(call->builder, call->instruction, 1);
    load_leaves(call->builder, call->instruction->type, from, call->results);
    return call->results[0];
}

NodeId intrinsic_prefetch(const IntrinsicCall *call) {
    bool is_data = intrinsic_literal(call, 3);
    uint8_t variant = (intrinsic_literal(call, 2) & 3) | (intrinsic_literal(call, 1) ? 4 : 0);
    if (is_data && dag_supports(call->dag, OP_PREFETCH, VT_VOID, call->dag->pointer_type))
        dag_add(call->dag,
                (Node){OP_PREFETCH, variant, 0, VT_VOID, .operands = {call->arguments[0]}});
    return NO_NODE;
}

NodeId intrinsic_pointer_mask(const IntrinsicCall *call) {
    return dag_binary(call->dag, OP_AND, call->arguments[0],
                      dag_resize(call->dag, OP_ZEXT, call->type, call->arguments[1]));
}

NodeId intrinsic_load_relative(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId table = call->arguments[0];
    NodeId entry =
        dag_binary(dag, OP_ADD, table, dag_resize(dag, OP_SEXT, call->type, call->arguments[1]));
    NodeId distance = dag_load(dag, VT_I32, access_aligned(entry, 4));
    return dag_binary(dag, OP_ADD, table, dag_resize(dag, OP_SEXT, call->type, distance));
}

NodeId intrinsic_va_start(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (!dag->machine->signature.arguments.is_variadic)
        machine_fail_at(dag->machine, dag->origin, "llvm.va_start needs a variadic function");
    dag->abi->build_va_start(dag, call->arguments[0]);
    return NO_NODE;
}

NodeId intrinsic_va_copy(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    unsigned alignment = vt_bytes(dag->pointer_type);
    unsigned size = dag->machine->signature.arguments.va_list_size;
    dag_copy_memory(dag, access_aligned(call->arguments[0], alignment),
                    access_aligned(call->arguments[1], alignment),
                    dag_constant(dag, dag->pointer_type, size ? size : dag->abi->va_list_size),
                    INLINE_IF_SHORT);
    return NO_NODE;
}

NodeId intrinsic_keep_alive(const IntrinsicCall *call) {
    IndexArray leaves = {0};
    for (uint32_t i = 0; i < call->argument_count; i++)
        build_leaves(call->builder, operand_id(call->builder, call->instruction, i + 1), &leaves);
    array_for_each (leaf, &leaves) {
        Access scratch = intrinsic_scratch_for(call, dag_type(call->dag, *leaf));
        scratch.flags = NODE_VOLATILE;
        dag_store(call->dag, scratch, *leaf);
    }
    return NO_NODE;
}
