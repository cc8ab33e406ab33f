// Finding the node of each IR value that a debugger may ask for, and of each argument of a call.
#include "dag/debug_values.h"

// A constant or a fixed address is described as itself, so it stays known even if its node dies.
static Source source_of_node(const Dag *dag, NodeId id) {
    const Node *node = dag_at(dag, id);
    if (node->opcode == OP_CONST && !vt_is_vector(node->type) && vt_width(node->type) <= 64)
        return (Source){SOURCE_CONSTANT,
                        .offset = (int64_t)node_constant_bits(node, 0, vt_width(node->type))};
    if ((node->opcode == OP_SLOT || node->opcode == OP_SCALABLE_SLOT) &&
        node->value >= SLOT_INCOMING)
        return (Source){SOURCE_SLOT, (SlotId)node->value, node->offset, NULL};
    if (node->opcode == OP_SYMBOL && symbol_has_fixed_address(node->symbol))
        return (Source){SOURCE_SYMBOL, 0, node->offset, node->symbol};
    return (Source){id ? SOURCE_NODE : SOURCE_NONE, .index = id};
}

// ---- From the IR to nodes ----

// Marks the value as one to track, and with it the operands from which it could be salvaged if it
// is itself optimised away. `depth` is how many levels to mark, counting the value's own, and
// `depths` has the greatest depth with which each value has been marked.
static void want_value(const Function *function, uint8_t *depths, ValueId value, unsigned depth) {
    if (value_is_constant(value) || depths[value] >= depth)
        return;
    depths[value] = (uint8_t)depth;
    const Instruction *instruction = &function->instructions.items[value];
    bool is_arithmetic_or_cast = instruction->opcode <= IR_ADDRSPACECAST;
    if (is_arithmetic_or_cast || instruction->opcode == IR_GETELEMENTPTR)
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            want_value(function, depths, instruction_operands(function, instruction)[i], depth - 1);
}

// Describes a parameter by the registers or stack memory in which it arrives, which works even if
// nothing uses it. Returns false, having added nothing, if it does not arrive as plain pieces of
// itself: if it is passed by address, say, or as another type.
static bool add_arriving_parts(MachineFunction *machine, ValueId parameter, const AbiValue *value) {
    const AbiPart *parts = machine->signature.arguments.parts.items + value->first_part;
    bool is_integer = vt_is_integer(value->type) && !vt_is_vector(value->type);
    if (value->is_indirect ||
        (value->attributes.flags & (PARAMETER_BY_VALUE | PARAMETER_SWIFT_ERROR)))
        return false;
    for (uint32_t i = 0; i < value->part_count; i++)
        if (parts[i].is_upper_half || parts[i].is_repeat ||
            (is_integer ? vt_element(parts[i].type) != vt_integer(vt_bits(parts[i].type))
                        : parts[i].type != value->type))
            return false;
    uint32_t start = 0, end = vt_bits(value->type);
    for (uint32_t i = 0; i < value->part_count && start < end; start += vt_bits(parts[i++].type)) {
        Source source = parts[i].reg ? (Source){SOURCE_MACHINE_VALUE, .index = parts[i].reg}
                                     : (Source){SOURCE_STACK, .offset = parts[i].stack_offset};
        array_push(machine->arena, &machine->debug_tracker->parts,
                   (ValuePart){parameter, start, MIN(vt_bits(parts[i].type), end - start), source});
    }
    return true;
}

// Marks the values that debug records name, and then gives each of them its first source: the place
// where a parameter arrives, or else the value's node.
void track_built_values(const Dag *dag, const NodeId *nodes) {
    MachineFunction *machine = dag->machine;
    DebugTracker *tracker = machine->debug_tracker;
    const Function *function = tracker->function;
    if (!tracker->has_variables)
        return;
    uint8_t *depths = arena_zeroed(dag->arena, uint8_t, function->instructions.count);
    array_for_each (operand, &function->debug->operands)
        want_value(function, depths, *operand, SALVAGE_DEPTH + 1);
    uint32_t next_argument = machine->signature.returns_in_memory;
    for (ValueId value = 0; value < function->instructions.count; value++) {
        const Instruction *instruction = &function->instructions.items[value];
        bool is_parameter = instruction->opcode == IR_PARAMETER;
        uint32_t argument = next_argument;
        next_argument += is_parameter ? instruction->type->leaf_count : 0;
        if (!depths[value] || vt_from_ir(instruction->type) == VT_VOID ||
            (is_parameter &&
             add_arriving_parts(machine, value,
                                &machine->signature.arguments.values.items[argument])))
            continue;
        array_push(dag->arena, &tracker->parts,
                   (ValuePart){value, 0, vt_bits(vt_from_ir(instruction->type)),
                               source_of_node(dag, nodes[value])});
    }
}

// ---- From one graph to the next ----

// Whether a value that the legaliser has given a new type is still in the lowest bits, unchanged.
static bool keeps_bits(ValueType old, ValueType new) {
    return old == new || (!vt_is_vector(old) && new == vt_integer(vt_bits(new)) &&
                          (vt_is_integer(old) ? new > old : vt_bits(new) == vt_bits(old)));
}

// Appends the part again, in terms of the new graph. If its node was split into words, it becomes a
// part for each word. If its node is dead or has changed its representation, it is dropped.
static void follow_part(const Rewriter *rewriter, ValuePart part) {
    const Dag *dag = rewriter->dag;
    DebugTracker *tracker = dag->machine->debug_tracker;
    NodeId old = part.source.index;
    if (part.source.kind != SOURCE_NODE) {
        array_push(dag->arena, &tracker->parts, part);
        return;
    }
    if (rewriter->old.use_counts && rewriter->old.use_counts[old] == 0)
        return;
    const NodeId *words = rewriter->parts_of ? rewriter->parts_of(rewriter, old) : NULL;
    unsigned width = vt_width(dag->pointer_type);
    for (uint32_t start = 0; words && start < part.bits; start += width)
        array_push(dag->arena, &tracker->parts,
                   (ValuePart){part.value, part.start + start, MIN(width, part.bits - start),
                               source_of_node(dag, words[start / width])});
    if (!words && keeps_bits(rewrite_old(rewriter, old)->type, dag_type(dag, rewriter->map[old]))) {
        part.source = source_of_node(dag, rewriter->map[old]);
        array_push(dag->arena, &tracker->parts, part);
    }
}

void track_rewrite(const Rewriter *rewriter) {
    DebugTracker *tracker = rewriter->dag->machine->debug_tracker;
    uint32_t count = tracker->parts.count;
    const ValuePart *parts =
        arena_copy(rewriter->dag->arena, ValuePart, tracker->parts.items, count);
    tracker->parts.count = 0;
    for (uint32_t i = 0; i < count; i++)
        follow_part(rewriter, parts[i]);
}

// ---- Calls ----

// Records an integer or pointer argument, both as it is passed and as an operand that is offset by
// a constant and then extended. See CallSiteArgument.
static void add_argument(const Dag *dag, Register reg, NodeId id) {
    const Node *node = dag_at(dag, id);
    CallSiteArgument argument = {reg, .sources = {[AS_PASSED] = source_of_node(dag, id)}};
    if (!vt_is_integer(node->type) || vt_is_vector(node->type))
        return;
    if (node->opcode == OP_SEXT || node->opcode == OP_ZEXT) {
        argument.is_signed = node->opcode == OP_SEXT;
        argument.extended_from = (uint8_t)vt_width(dag_type(dag, node->operands[0]));
        node = dag_at(dag, id = node->operands[0]);
    }
    uint64_t offset = 0;
    if (node_adds(node) && dag_is(dag, node->operands[1], OP_CONST)) {
        offset = (uint64_t)dag_at(dag, node->operands[1])->value;
        id = node->operands[0];
    }
    argument.sources[FROM_OPERAND] = source_of_node(dag, id);
    argument.sources[FROM_OPERAND].offset =
        (int64_t)((uint64_t)argument.sources[FROM_OPERAND].offset + offset);
    array_push(dag->arena, &dag->machine->debug_tracker->arguments, argument);
}

void track_call(const Dag *dag, MachineInstruction *instruction, const CallDescription *call,
                const NodeId *nodes) {
    DebugTracker *tracker = dag->machine->debug_tracker;
    tracker->overwrites_arguments |= call->is_tail_call && call->arguments.stack_size;
    if (!tracker->has_call_sites || !tracker->has_variables)
        return;
    Annotation *annotation = add_annotation(dag->machine, instruction);
    annotation->first_argument = tracker->arguments.count;
    add_argument(dag, NO_REGISTER, *nodes++);
    array_for_each (part, &call->arguments.parts)
        if (abi_is_operand(&call->arguments, part))
            add_argument(dag, part->reg, *nodes++);
    annotation->argument_count = tracker->arguments.count - annotation->first_argument;
}
