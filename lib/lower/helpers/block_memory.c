// Calls the library for the blocks that are not moved inline.
#include "lower/helpers/block_memory.h"
#include "lower/helpers/call.h"

void dag_copy_memory(Dag *dag, Access to, Access from, NodeId size, Inlining inlining) {
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (!dag_copy_inline(dag, to, from, size, inlining))
        dag_call_routine(dag, "memcpy", VT_VOID, to.address, from.address, size);
}

void dag_move_memory(Dag *dag, Access to, Access from, NodeId size, Inlining inlining) {
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (!dag_move_inline(dag, to, from, size, inlining))
        dag_call_routine(dag, "memmove", VT_VOID, to.address, from.address, size);
}

void dag_fill_memory(Dag *dag, Access to, NodeId byte, NodeId size, Inlining inlining) {
    size = dag_resize(dag, OP_ZEXT, dag->pointer_type, size);
    if (!dag_fill_inline(dag, to, byte, size, inlining))
        dag_call_routine(dag, "memset", VT_VOID, to.address, dag_unary(dag, OP_ZEXT, VT_I32, byte),
                         size);
}
