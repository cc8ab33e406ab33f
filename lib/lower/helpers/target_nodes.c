// Making the nodes of a target's instructions, and finding its own operations.
#include "lower/helpers/target_nodes.h"
#include "lower/helpers/intrinsic_call.h"
#include "target/intrinsics.h"

NodeId dag_instruction(Dag *dag, MachineOpcode opcode, ValueType type, const NodeId *operands,
                       uint32_t count) {
    NodeList *list = dag_new_list(dag, count);
    for (uint32_t i = 0; i < count; i++)
        list->items[i] = operands[i];
    bool has_effect = dag->machine->tables->instructions[opcode].properties &
                      (PROPERTY_LOADS | PROPERTY_STORES | PROPERTY_EFFECTS);
    return dag_add(dag, (Node){.opcode = has_effect ? OP_TARGET : OP_TARGET_VALUE,
                               .type = type,
                               .list = list,
                               .offset = opcode});
}

const TargetIntrinsic *find_own_operation(const Dag *dag, const char *name, ValueType type) {
    return find_own_intrinsic(dag->machine->tables, dag->machine->features, text_from(name), type);
}

MachineOpcode find_own_instruction(const Dag *dag, const char *name, ValueType type) {
    const TargetIntrinsic *row = find_own_operation(dag, name, type);
    assert(!row || row->variant >= FIRST_TARGET_OPCODE);
    return row ? (MachineOpcode)row->variant : 0;
}

NodeId dag_own_operation(Dag *dag, const TargetIntrinsic *own, const NodeId *operands,
                         NodeId *results) {
    return own->lowering(&(IntrinsicCall){.dag = dag,
                                          .own = own,
                                          .variant = own->variant,
                                          .type = own->values[0].type,
                                          .arguments = operands,
                                          .argument_count = own->argument_count,
                                          .results = results});
}
