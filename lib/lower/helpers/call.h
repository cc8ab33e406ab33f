// Calls in the DAG: cutting values into the parts that the ABI asks for, and joining them again.
#ifndef ISELC_LOWER_HELPERS_CALL_H
#define ISELC_LOWER_HELPERS_CALL_H

#include "dag/nodes.h"

// `arguments` has a node for each of the description's argument values, and `results` gets one for
// each of its results. A tail call ends the block.
void dag_call(Dag *dag, const CallDescription *call, NodeId callee, const NodeId *arguments,
              NodeId *results);
// Its two halves, for a call whose node has further operands. The first returns that node.
NodeId dag_begin_call(Dag *dag, const CallDescription *call, NodeId callee, const NodeId *arguments,
                      const NodeId *extras, uint32_t extra_count);
void dag_finish_call(Dag *dag, const CallDescription *call, NodeId node, NodeId *results);

// A new slot for a result that is returned in memory.
NodeId dag_room_for_result(Dag *dag, const Type *type);
// A swifterror argument points to a value that travels in a register, both ways. The first puts the
// value among the arguments, and gives the pointer or NO_NODE. The second stores the last result.
NodeId dag_load_swift_error(Dag *dag, const CallDescription *call, NodeId *arguments);
void dag_store_swift_error(Dag *dag, const CallDescription *call, NodeId pointer,
                           const NodeId *results);

// The function's own argument values, in the entry block.
void dag_receive_arguments(Dag *dag, NodeId *arguments);
void dag_return(Dag *dag, const NodeId *results);

typedef struct LibraryCall {
    const char *name;
    const NodeId *arguments;
    uint32_t argument_count;
    ValueType result_type; // or VT_VOID
    uint8_t result_index;  // which of several results of that type is wanted
    Convention convention;
    bool is_unsigned; // how narrow integers are extended
    bool may_unwind;
} LibraryCall;

NodeId dag_library_call(Dag *dag, LibraryCall routine);

// dag_call_routine(dag, "memcpy", VT_VOID, to, from, size)
#define dag_call_routine(dag, routine, type, ...)                                              \
    dag_library_call(dag, (LibraryCall){.name = (routine),                                     \
                                        .arguments = (const NodeId[]){__VA_ARGS__},            \
                                        .argument_count = COUNT_OF(((NodeId[]){__VA_ARGS__})), \
                                        .result_type = (type)})

// `shortcut` if the condition holds, and otherwise what the call gives. Begins a new block.
NodeId dag_shortcut_or_call(Dag *dag, NodeId is_usual, NodeId shortcut, LibraryCall call);

#endif
