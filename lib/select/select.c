// The selector's walk, from the last node to the first, and the nodes that need no rule. Selection
// is greedy tree matching from the root down, known as maximal munch.
//
// A user is selected before its operands, so it names each by a temporary: a virtual register that
// no instruction will define. Once every node has said where it left its value, a last walk
// replaces the temporaries by those registers.
#include "select/select.h"
#include "dag/uses.h"
#include "lower/helpers/call_description.h"
#include "lower/helpers/target_nodes.h"
#include "machine/inline_asm.h"
#include "machine/stack_map.h"
#include "select/blocks.h"
#include "select/debug_values.h"
#include "select/explain.h"
#include "select/inline_asm.h"
#include "select/lanes.h"
#include "select/stack_maps.h"
#include "select/upper_half.h"

// ---- Values ----

static ClassId class_of(const Selector *selector, NodeId node) {
    return dag_class_for(selector->dag, node_at(selector, node)->type);
}

static _Noreturn void refuse_node(const Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    Buffer what = {.arena = machine->arena};
    buffer_format(&what, "the operation %s of type ",
                  opcode_names[node_at(selector, node)->opcode]);
    vt_print(&what, node_at(selector, node)->type);
    machine_unsupported(machine, buffer_terminated(&what));
}

static inline void apply_rule(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    const char *rule = machine->tables->select(selector, node);
    if (UNLIKELY(!rule))
        refuse_node(selector, node);
    if (UNLIKELY(machine->explanation))
        explain_rule(selector, node, rule);
}

// Selects a floating node here and now. It is rematerialised for each user, so its register is not
// remembered.
static NEVER_INLINE MachineOperand materialize(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    if (node_at(selector, node)->opcode == OP_UNDEF) {
        MachineOperand value = machine_new_register(machine, class_of(selector, node));
        machine_emit(machine, MACHINE_UNDEFINED, value);
        return value;
    }
    apply_rule(selector, node);
    MachineOperand value = operand_virtual(selector->values[node]);
    selector->values[node] = NO_VREG;
    return value;
}

MachineOperand select_register(Selector *selector, NodeId node) {
    if (selector->values[node] != NO_VREG)
        return operand_virtual(selector->values[node]);
    if (opcode_is(node_at(selector, node)->opcode, OPCODE_FLOATING))
        return materialize(selector, node);
    MachineOperand temporary = machine_new_register(selector->machine, class_of(selector, node));
    selector->values[node] = temporary.index;
    return temporary;
}

// Makes room for every register so far.
static NEVER_INLINE void extend_definitions(Selector *selector) {
    IndexArray *definitions = &selector->definitions;
    uint32_t more = selector->machine->classes.capacity - definitions->count;
    array_reserve(selector->machine->arena, definitions, more);
    memset(definitions->items + definitions->count, 0xff, more * sizeof(VReg));
    definitions->count += more;
}

// If users have already named the node by a temporary, notes the register that is to replace it.
void select_define(Selector *selector, NodeId node, MachineOperand value) {
    MachineFunction *machine = selector->machine;
    if (node_at(selector, node)->type == VT_VOID)
        return;
    if (value.kind != OPERAND_VIRTUAL) {
        MachineOperand copy = machine_new_register(machine, class_of(selector, node));
        machine_emit(machine, MACHINE_COPY, copy, value);
        value = copy;
    }
    VReg temporary = selector->values[node];
    if (temporary == NO_VREG) {
        selector->values[node] = value.index;
        return;
    }
    if (UNLIKELY(selector->definitions.count <= temporary))
        extend_definitions(selector);
    selector->definitions.items[temporary] = value.index;
}

void select_define_result(Selector *selector, NodeId node, uint32_t index, MachineOperand value) {
    for (NodeId result = selector->results[node]; result; result = selector->results[result])
        if (node_at(selector, result)->operands[1] == index)
            select_define(selector, result, value);
}

void select_define_pair(Selector *selector, NodeId node, MachineOperand low, MachineOperand high) {
    select_define_result(selector, node, 0, low);
    select_define_result(selector, node, 1, high);
}

// ---- Calls and returns ----

// Appends a fixed use for each register part, whose nodes are in `nodes`.
static MachineOperand *add_register_parts(Selector *selector, const AbiLayout *layout,
                                          const NodeId *nodes, MachineOperand *next) {
    array_for_each (part, &layout->parts)
        if (abi_is_operand(layout, part))
            *next++ = operand_fixed(select_register(selector, *nodes++), ROLE_USE, part->reg);
    return next;
}

static MachineOperand select_callee(Selector *selector, NodeId node) {
    const Node *callee = node_at(selector, node);
    bool is_named = callee->opcode == OP_SYMBOL || callee->opcode == OP_GOT_SYMBOL;
    bool may_be_far = selector->features & selector->machine->tables->traits[TRAIT_LONG_CALLS];
    return is_named && callee->offset == 0 && callee->symbol->is_function && !may_be_far
               ? operand_symbol(callee->symbol, 0)
               : select_register(selector, node);
}

// Gathers the operands of a call: its callee, a fixed register for each part of the arguments and
// results, and the clobbers. The target emits the instructions, and the one that calls is then
// marked with what later passes must know.
static void select_call(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    const CallDescription *call = node_at(selector, node)->call;
    const NodeList *list = node_at(selector, node)->list;
    const MachineOperand *recorded =
        UNLIKELY(call->stack_map) ? select_recorded_operands(selector, node) : NULL;
    MachineOperand callee = select_callee(selector, list->items[0]);
    MachineOperand *extras =
        arena_new(machine->arena, MachineOperand, list->count + call->results.parts.count);
    MachineOperand *next = add_register_parts(selector, &call->arguments, list->items + 1, extras);
    if (!call->is_tail_call) {
        for (uint32_t i = 0; i < call->results.parts.count; i++) {
            const AbiPart *part = &call->results.parts.items[i];
            MachineOperand result =
                machine_new_register(machine, dag_class_for(selector->dag, part->type));
            select_define_result(selector, node, i, result);
            *next++ = operand_fixed(result, ROLE_DEFINES, part->reg);
        }
        *next++ = operand_clobbers(call_clobbered_units(machine, call));
    } else if (machine->signature.arguments.callee_pops) {
        *next++ = operand_immediate(call->arguments.stack_size);
    }
    machine->isa->code->emit_call(machine, call, callee, extras, (uint32_t)(next - extras));

    MachineInstruction *instruction = &array_last(&machine->emitted);
    while (!(instruction->properties & PROPERTY_CALLS))
        instruction--;
    instruction->flags |= (call->is_invoke ? MACHINE_LEAVES_BLOCK : 0) |
                          (call->never_unwinds ? MACHINE_NEVER_UNWINDS : 0);
    if (UNLIKELY(machine->debug_tracker))
        track_call(selector->dag, instruction, call, list->items);
    if (UNLIKELY(call->stack_map))
        attach_stack_map(machine, instruction, call->stack_map, recorded);
}

static void select_return(Selector *selector, const Node *node) {
    MachineFunction *machine = selector->machine;
    MachineOperand *extras = arena_new(machine->arena, MachineOperand, node->list->count);
    add_register_parts(selector, &node->call->results, node->list->items, extras);
    machine_emit_with(machine, machine->isa->code->return_opcode, NULL, extras, node->list->count);
}

// ---- One node ----

// The node's operands are the instruction's uses, and its results are the first definitions.
static void select_named_instruction(Selector *selector, NodeId id) {
    MachineFunction *machine = selector->machine;
    const Node *node = node_at(selector, id);
    const InstructionInfo *info = &machine->tables->instructions[node->offset];
    uint32_t first_use = info->operand_count - node->list->count;
    MachineOperand *operands = arena_zeroed(machine->arena, MachineOperand, info->operand_count);
    for (uint32_t i = first_use; i < info->operand_count; i++) {
        NodeId operand = node->list->items[i - first_use];
        const Node *given = node_at(selector, operand);
        if (info->operands[i].class_id != NO_CLASS)
            operands[i] = select_register(selector, operand);
        else if (given->opcode == OP_SYMBOL || given->opcode == OP_GOT_SYMBOL)
            operands[i] = select_symbol(selector, operand);
        else
            operands[i] = operand_immediate(given->value);
    }
    operands = machine_emit_with(machine, (MachineOpcode)node->offset, operands, NULL, 0)->operands;
    if (node->type != VT_VOID)
        select_define(selector, id, operand_virtual(operands[0].index));
    for (uint32_t i = 0; i < first_use; i++)
        select_define_result(selector, id, i, operand_virtual(operands[i].index));
}

// The operand may be an undefined vector or float register, to which the allocator could give a
// different value at each use. A copy of it is one value. An integer needs no copy, since an
// instruction always defines it. Where a register may hold bits that are no value of the type at
// all, the target has an instruction that makes one of them.
static void select_freeze(Selector *selector, NodeId id) {
    const Node *node = node_at(selector, id);
    MachineOpcode own =
        vt_is_float(node->type) ? find_own_instruction(selector->dag, "freeze", node->type) : 0;
    if (own) {
        MachineOperand operand = select_register(selector, node->operands[0]);
        select_define(selector, id, machine_emit_value(selector->machine, own, operand));
        return;
    }
    select_define(selector, id,
                  vt_is_vector(node->type) || vt_is_float(node->type)
                      ? select_copy(selector, class_of(selector, id), node->operands[0])
                      : select_register(selector, node->operands[0]));
}

// Selects the nodes that are the same on every target, and those that need some work besides their
// rule.
static NEVER_INLINE void select_special_node(Selector *selector, NodeId id, BlockId block) {
    MachineFunction *machine = selector->machine;
    const Node *node = node_at(selector, id);
    switch (node->opcode) {
    case OP_RESULT:
        selector->results[id] = selector->results[node->operands[0]];
        selector->results[node->operands[0]] = id;
        if (node->variant)
            note_promised_extension(selector, id);
        break;
    case OP_CALL:
    case OP_TAIL_CALL: select_call(selector, id); break;
    case OP_RETURN: select_return(selector, node); break;
    case OP_FREEZE: select_freeze(selector, id); break;
    case OP_INLINE_ASM: select_inline_asm(selector, id); break;
    case OP_TARGET:
    case OP_TARGET_VALUE: select_named_instruction(selector, id); break;
    case OP_JUMP: machine_emit_bare(machine, MACHINE_JUMP); break;
    case OP_UNREACHABLE: machine_emit_bare(machine, MACHINE_UNREACHABLE); break;
    case OP_COMPILER_FENCE: machine_emit_bare(machine, MACHINE_BARRIER); break;
    case OP_READ_REGISTER:
        if (selector->values[id] == NO_VREG)
            break;
        select_define(selector, id, operand_register((Register)node->value));
        array_last(&machine->emitted).properties |= PROPERTY_EFFECTS;
        break;
    case OP_BITCAST:
        if (class_of(selector, id) == class_of(selector, node->operands[0]))
            select_define(selector, id, select_register(selector, node->operands[0]));
        else
            apply_rule(selector, id);
        break;
    case OP_JUMP_TABLE:
        node->table->block = block;
        array_push(machine->arena, &machine->jump_tables, node->table);
        apply_rule(selector, id);
        break;
    default: apply_rule(selector, id);
    }
}

// ---- One block ----

// The state of selecting one block. The roots are visited last first, but a rule emits its
// instructions first to last. So each root's group of instructions is reversed as it ends, and the
// whole block is reversed at the end.
typedef struct Walk {
    uint32_t group_start;
    IndexArray parameters;          // last first
    ARRAY(MachineOperand) incoming; // the operands of the block's MACHINE_INCOMING
} Walk;

static inline void end_group(const Selector *selector, Walk *walk) {
    MachineInstruction *emitted = selector->machine->emitted.items;
    uint32_t first = walk->group_start, end = selector->machine->emitted.count;
    for (walk->group_start = end; first + 1 < end; first++) {
        end--;
        SWAP(emitted[first], emitted[end]);
    }
}

// Keeps later passes from dropping, moving or joining the group's accesses.
static void mark_volatile(MachineFunction *machine, const Walk *walk) {
    for (uint32_t i = walk->group_start; i < machine->emitted.count; i++)
        if (machine->emitted.items[i].properties & (PROPERTY_LOADS | PROPERTY_STORES))
            machine->emitted.items[i].flags |= MACHINE_VOLATILE;
}

static void take_groups(MachineFunction *machine, Walk *walk, MachineBlock *block) {
    uint32_t count = block->instruction_count = machine->emitted.count;
    MachineInstruction *next = block->instructions =
        arena_new(machine->arena, MachineInstruction, count);
    for (const MachineInstruction *emitted = machine->emitted.items; count-- > 0;)
        *next++ = emitted[count];
    machine->emitted.count = walk->group_start = 0;

    block->parameter_count = walk->parameters.count;
    block->parameters = arena_new(machine->arena, VReg, block->parameter_count);
    for (uint32_t i = 0; i < block->parameter_count; i++)
        block->parameters[i] = array_pop(&walk->parameters);
}

static void select_arguments(Selector *selector, const DagEdge *source, MachineEdge *edge) {
    const Graph *graph = &selector->dag->graph;
    VReg *next = edge->arguments =
        arena_new(selector->machine->arena, VReg, source->argument_count);
    for (uint32_t at = source->first_argument; at < source->first_argument + source->argument_count;
         at++)
        if (graph->argument_is_live[at])
            *next++ = select_register(selector, graph->arguments.items[at]).index;
}

// A register that is read twice is defined once.
static void select_incoming(Selector *selector, Walk *walk, NodeId node) {
    Register reg = (Register)node_at(selector, node)->value;
    if (node_at(selector, node)->variant)
        note_promised_extension(selector, node);
    array_for_each (known, &walk->incoming) {
        if (known->constraint == reg) {
            select_define(selector, node, operand_virtual(known->index));
            return;
        }
    }
    array_push(selector->machine->arena, &walk->incoming,
               operand_fixed(select_register(selector, node), ROLE_DEFINES, reg));
}

// Whether the node must be selected: it is live, it has an effect or a user has asked for its
// value, and no later root has done its work. The tests are joined by `|` and `&`, since a branch
// on any of them would often be mispredicted.
static inline bool is_root(const Selector *selector, NodeId id) {
    const Node *node = node_at(selector, id);
    bool is_wanted = (selector->values[id] != NO_VREG) | (selector->results[id] != NO_NODE) |
                     node_has_effect(node) | (node->opcode == OP_PARAMETER);
    return is_wanted & (selector->use_counts[id] != 0) & (id != selector->absorbed);
}

// Selects one node, with whatever its rule folds into it. First moves the barrier back to the last
// effect before the node: only loads after that may be folded.
static ALWAYS_INLINE void select_root(Selector *selector, Walk *walk, NodeId root, BlockId id) {
    Arena *arena = selector->machine->arena;
    const Node *node = node_at(selector, root);
    if (node->opcode == OP_PARAMETER) {
        array_push(arena, &walk->parameters, select_register(selector, root).index);
        return;
    }
    if (node->opcode == OP_INCOMING) {
        select_incoming(selector, walk, root);
        return;
    }
    if (selector->barrier >= root) {
        selector->barrier = root - 1;
        while (selector->barrier >= selector->block_start &&
               !node_has_effect(node_at(selector, selector->barrier)))
            selector->barrier--;
    }
    selector->root = root;
    selector->machine->origin = selector->dag->graph.origins[root];
    if (opcode_is(node->opcode, OPCODE_BUILT_IN) || node->opcode == OP_BITCAST ||
        node->opcode == OP_JUMP_TABLE)
        select_special_node(selector, root, id);
    else
        apply_rule(selector, root);
    if (UNLIKELY(node->flags & NODE_VOLATILE))
        mark_volatile(selector->machine, walk);
    end_group(selector, walk);
}

// Selects the terminator, the arguments of the edges, and then the other roots from last to first.
// The arguments of an unwind edge go just before their invoke.
static void select_block(Selector *selector, Walk *walk, BlockId id) {
    MachineFunction *machine = selector->machine;
    const Graph *graph = &selector->dag->graph;
    const DagBlock *source = &graph->blocks.items[graph->order.items[id]];
    const DagEdge *edges = graph->edges.items + source->first_edge;
    MachineBlock *block = &machine->blocks.items[id];
    selector->block_start = source->first_node;
    selector->barrier = source->end_node;
    selector->in_loop = machine->flow.blocks && machine->flow.blocks[id].loop != NO_BLOCK;

    select_root(selector, walk, source->end_node - 1, id);
    for (uint32_t i = 0; i < block->edge_count; i++)
        if (edges[i].kind != EDGE_UNWIND)
            select_arguments(selector, &edges[i], &block->edges[i]);
    end_group(selector, walk);
    for (NodeId root = source->end_node - 1; root-- > source->first_node;) {
        if (!is_root(selector, root))
            continue;
        select_root(selector, walk, root, id);
        if (node_is_invoke(node_at(selector, root))) {
            select_arguments(selector, &edges[1], &block->edges[1]);
            end_group(selector, walk);
        }
    }
    if (walk->incoming.count) {
        machine->origin = graph->origins[source->first_node];
        machine_emit_with(machine, MACHINE_INCOMING, NULL, walk->incoming.items,
                          walk->incoming.count);
        end_group(selector, walk);
        walk->incoming.count = 0;
    }
    take_groups(machine, walk, block);
}

// ---- Replacing the temporaries ----

// Replaces each temporary that the instruction reads by its register. That takes the smallest class
// that one of its users asks for. An operand that the table does not list asks for its type's.
static void resolve_operands(const Selector *selector, MachineInstruction *instruction) {
    MachineFunction *machine = selector->machine;
    const InstructionInfo *info = machine_info(machine, instruction);
    MachineOperand *operands = instruction->operands;
    for (size_t i = info->definition_count, count = instruction->operand_count; i < count; i++) {
        MachineOperand *operand = &operands[i];
        if (operand->kind != OPERAND_VIRTUAL || (operand->role & ROLE_DEFINES))
            continue;
        VReg temporary = operand->index;
        operand->index = select_resolve(selector, temporary);
        if (operand->role & ROLE_FIXED)
            continue;
        ClassId *held = &machine->classes.items[operand->index];
        ClassId wanted = i < info->operand_count ? info->operands[i].class_id
                                                 : machine->classes.items[temporary];
        if (wanted != *held && wanted != NO_CLASS &&
            machine->tables->classes[*held].subclasses >> wanted & 1)
            *held = wanted;
    }
}

static void resolve_block(const Selector *selector, MachineBlock *block) {
    MachineFunction *machine = selector->machine;
    for_each_instruction (instruction, block) {
        resolve_operands(selector, instruction);
        machine->frame.has_calls |= is_non_tail_call(instruction);
    }
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < machine->blocks.items[edge->target].parameter_count; i++)
            edge->arguments[i] = select_resolve(selector, edge->arguments[i]);
}

// Selects the blocks from last to first, so that users come before definitions, and then replaces
// the temporaries. What depends on the selected code is settled last, such as whether there is a
// frame pointer.
void select_instructions(Dag *dag) {
    MachineFunction *machine = dag->machine;
    uint32_t node_count = dag->graph.nodes.count;
    if (!dag->graph.use_counts)
        dag_count_uses(dag);
    create_machine_blocks(dag);
    if (machine_optimizes(machine))
        find_machine_flow(dag);
    Selector selector = {.machine = machine,
                         .dag = dag,
                         .nodes = dag->graph.nodes.items,
                         .use_counts = dag->graph.use_counts,
                         .features = machine->features,
                         .values = arena_indices(dag->arena, node_count),
                         .results = arena_zeroed(dag->arena, NodeId, node_count)};
    array_reserve(dag->arena, &machine->classes, 2 * node_count);
    Walk walk = {0};
    for (BlockId id = machine->blocks.count; id-- > 0;)
        select_block(&selector, &walk, id);
    if (selector.definitions.count < machine->classes.count)
        extend_definitions(&selector);
    if (selector.extensions.count)
        drop_needless_extensions(&selector);
    array_for_each (block, &machine->blocks)
        resolve_block(&selector, block);
    if (!machine->flow.blocks && machine_allocates_globally(machine))
        find_machine_flow(dag);
    frame_choose_frame_pointer(machine);
    if (machine->asm_statements.count) {
        measure_inline_asm(machine);
        choose_asm_carriers(machine);
    }
    if (machine->debug_tracker)
        track_selection(&selector);
    if (machine->explanation)
        explain_registers(&selector);
}
