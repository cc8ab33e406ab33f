// Describing the pads of funclets, and building their blocks.
//
// No code can go on an edge to a pad, so each phi of a pad has a slot. An invoke or a cleanupret
// stores to the slots of the pad that it unwinds to. A dispatch has no code either, so they also
// store for every pad that it leads to. A catch or a cleanup loads its phis as it starts, and the
// phis of a dispatch are loaded in each block that uses them.
#include "lower/instructions/funclets.h"

#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"
#include "machine/funclets.h"
#include "machine/hardening.h"

// The edges that leave a dispatch or a funclet have no probabilities that matter.
static const float ANY_PROBABILITY = 1;

struct FuncletBuilder {
    Pad **pads;         // of each IR block, or NULL
    Pad **tokens;       // the pad that each instruction makes, or NULL
    const Pad **homes;  // a funclet that each IR block belongs to, or NULL
    BlockId *shortcuts; // of each IR block: see skip_idle_dispatches
    NodeId *phi_slots;  // of each instruction, once it has one
    bool *is_in_memory; // of each instruction: it is a phi of a dispatch
    bool has_phis;      // in any pad
    BlockId caller;     // the dispatch that stands for it, or NO_BLOCK
};

static _Noreturn void refuse(const Builder *builder, Origin origin, const char *what) {
    machine_fail_at(builder->dag->machine, origin, "%s is not supported", what);
}

static BlockId successor_of(const Function *function, const Block *block, uint32_t index) {
    return function->successors.items[block->first_successor + index].block;
}

// ---- Describing the pads ----

static Pad *new_pad(Builder *builder, PadKind kind, BlockId block, Origin origin) {
    Funclets *funclets = builder->dag->machine->funclets;
    Pad *pad = arena_new(builder->dag->arena, Pad, 1);
    *pad = (Pad){.landing = {.pad = pad},
                 .kind = kind,
                 .origin = origin,
                 .block = NO_BLOCK,
                 .number = funclets->pads.count};
    array_push(builder->dag->arena, &funclets->pads, pad);
    builder->dag->graph.blocks.items[block].landing_pad = &pad->landing;
    builder->dag->graph.blocks.items[block].is_cold = true;
    return pad;
}

// The pad that the instruction's first operand names, or NULL for `none`.
static Pad *named_pad(const Builder *builder, const Instruction *instruction) {
    ValueId token = operand_id(builder, instruction, 0);
    return value_is_constant(token) ? NULL : builder->funclets->tokens[token];
}

// A pad is dominated by the one that it lies within, so the order of the flow has that one first.
static void describe_pad(Builder *builder, BlockId id, const Instruction *first) {
    FuncletBuilder *funclets = builder->funclets;
    Origin origin = instruction_origin(builder->function, first);
    PadKind kind = first->opcode == IR_CATCHSWITCH ? PAD_DISPATCH
                   : first->opcode == IR_CATCHPAD  ? PAD_CATCH
                                                   : PAD_CLEANUP;
    Pad *pad = new_pad(builder, kind, id, origin);
    funclets->pads[id] = funclets->tokens[origin.value] = pad;
    pad->parent = named_pad(builder, first);
    bool is_funclet = kind == PAD_CLEANUP ||
                      (kind == PAD_CATCH && builder->dag->machine->funclets->catches_by_type);
    funclets->homes[id] = pad->funclet = is_funclet    ? pad
                                         : pad->parent ? pad->parent->funclet
                                                       : NULL;
    for (ValueId phi = builder->function->blocks.items[id].first_instruction; phi < origin.value;
         phi++) {
        if (type_is_large(builder->function->instructions.items[phi].type))
            refuse(builder, (Origin){phi}, "a phi of so large an aggregate in a funclet's pad");
        funclets->is_in_memory[phi] = kind == PAD_DISPATCH;
        funclets->has_phis = true;
    }
}

// Notes where the block's terminator leads: for a pad that it leaves, and for the homes of blocks.
static void follow_terminator(Builder *builder, BlockId id) {
    FuncletBuilder *funclets = builder->funclets;
    const Function *function = builder->function;
    const Block *block = &function->blocks.items[id];
    const Instruction *last = &function->instructions.items[block->end_instruction - 1];
    const Pad *home = last->opcode == IR_CATCHRET ? named_pad(builder, last)->parent->funclet
                                                  : funclets->homes[id];
    if (last->opcode == IR_CALLBR && last->type->leaf_count)
        refuse(builder, instruction_origin(function, last),
               "a 'callbr' with results in a function with funclets");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId target = successor_of(function, block, i);
        Pad *pad = funclets->pads[target];
        if (!pad && home)
            funclets->homes[target] = home;
        else if (pad && pad->kind == PAD_CATCH)
            array_push(builder->dag->arena, &funclets->pads[id]->handlers, pad);
        else if (last->opcode == IR_CATCHSWITCH)
            funclets->pads[id]->unwinds_to = pad;
        else if (last->opcode == IR_CLEANUPRET)
            named_pad(builder, last)->unwinds_to = pad;
    }
}

static void refuse_cycles(const Builder *builder) {
    const Funclets *funclets = builder->dag->machine->funclets;
    uint32_t *reached_from = arena_indices(builder->dag->arena, funclets->pads.count);
    for (uint32_t first = 0; first < funclets->pads.count; first++) {
        const Pad *pad = funclets->pads.items[first];
        for (; pad && reached_from[pad->number] == UINT32_MAX; pad = pad->unwinds_to)
            reached_from[pad->number] = first;
        if (pad && reached_from[pad->number] == first)
            machine_fail_at(builder->dag->machine, pad->origin,
                            "this pad unwinds, in the end, to itself");
    }
}

// A dispatch is idle if none of its successors has a phi. Its shortcut starts as its last
// successor, which is where it unwinds to, if anywhere. Any other block is its own shortcut.
static BlockId first_shortcut(const Builder *builder, BlockId id) {
    const Function *function = builder->function;
    const Pad *pad = builder->funclets->pads[id];
    if (!pad || pad->kind != PAD_DISPATCH)
        return id;
    const Block *block = &function->blocks.items[id];
    BlockId next = id;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        next = successor_of(function, block, i);
        if (function->instructions.items[function->blocks.items[next].first_instruction].opcode ==
            IR_PHI)
            return id;
    }
    return next;
}

// Whether the personality is __CxxFrameHandler3. Fails unless it is that or __C_specific_handler.
static bool catches_by_type(const MachineFunction *machine) {
    Text name = machine_personality(machine)->name;
    if (machine->target->platform->unwind_format != UNWIND_SEH)
        fail_at(machine->arena->failure, machine->global->location,
                "funclet exceptions are not supported on %s; use 'landingpad'",
                machine->target->name);
    if (!is_funclet_personality(name))
        fail_at(machine->arena->failure, machine->global->location,
                "funclets are not supported with this personality, only with __CxxFrameHandler3 "
                "and __C_specific_handler");
    return text_is(name, "__CxxFrameHandler3");
}

void prepare_funclets(Builder *builder) {
    MachineFunction *machine = builder->dag->machine;
    const Function *function = builder->function;
    Arena *arena = machine->arena;
    uint32_t block_count = function->blocks.count, value_count = function->instructions.count;
    machine->funclets = arena_zeroed(arena, Funclets, 1);
    machine->funclets->catches_by_type = catches_by_type(machine);
    if (uses_sjlj(machine))
        refuse(builder, WHOLE_FUNCTION, "-exception-model=sjlj in a function with funclets");
    if (function->global->collector.length)
        refuse(builder, WHOLE_FUNCTION, "a collector in a function with funclets");
    builder->funclets = arena_new(arena, FuncletBuilder, 1);
    *builder->funclets = (FuncletBuilder){.pads = arena_zeroed(arena, Pad *, block_count),
                                          .tokens = arena_zeroed(arena, Pad *, value_count),
                                          .homes = arena_zeroed(arena, const Pad *, block_count),
                                          .phi_slots = arena_zeroed(arena, NodeId, value_count),
                                          .is_in_memory = arena_zeroed(arena, bool, value_count),
                                          .caller = NO_BLOCK};
    const FlowGraph *flow = &function->flow;
    for (uint32_t position = 0; position < flow->order_count; position++) {
        const Instruction *first = block_first_non_phi(function, flow->order[position]);
        if (ir_opcode_is_pad(first->opcode))
            describe_pad(builder, flow->order[position], first);
    }
    for (uint32_t position = 0; position < flow->order_count; position++)
        follow_terminator(builder, flow->order[position]);
    refuse_cycles(builder);
    builder->funclets->shortcuts = arena_new(arena, BlockId, block_count);
    for (BlockId id = 0; id < block_count; id++)
        builder->funclets->shortcuts[id] = first_shortcut(builder, id);
}

// The slots are reached from the frame pointer, as they are when the stack pointer moves.
void finish_funclets(Builder *builder) {
    Dag *dag = builder->dag;
    MachineFunction *machine = dag->machine;
    const Hardening *hardening = machine_hardening(machine);
    if (builder->funclets->caller != NO_BLOCK) {
        dag_begin_block(dag, builder->funclets->caller);
        dag_add(dag, (Node){.opcode = OP_UNREACHABLE});
    }
    if (hardening->call_alignment > hardening->module_alignment)
        refuse(builder, WHOLE_FUNCTION, "alignstack on a function with funclets");
    machine->frame.has_dynamic_size = machine->frame.keeps_frame_pointer = true;
}

// ---- Phis ----

static Access slot_of_phi(Builder *builder, ValueId phi) {
    const Type *type = builder->function->instructions.items[phi].type;
    uint32_t alignment =
        MIN(type->alignment, machine_hardening(builder->dag->machine)->slot_alignment);
    NodeId *slot = &builder->funclets->phi_slots[phi];
    if (!*slot)
        *slot = dag_temporary(builder->dag, MAX(type->size, 1), alignment);
    return access_aligned(*slot, alignment);
}

static void load_phi(Builder *builder, ValueId phi) {
    const Instruction *instruction = &builder->function->instructions.items[phi];
    NodeId *nodes = arena_new(builder->dag->arena, NodeId, instruction->type->leaf_count);
    load_leaves(builder, instruction->type, slot_of_phi(builder, phi), nodes);
    builder_define(builder, instruction, nodes);
}

static void fetch_if_in_memory(Builder *builder, ValueId value) {
    if (!value_is_constant(value) && builder->funclets->is_in_memory[value])
        load_phi(builder, value);
}

// The phis of a block are a run of its first instructions. This gives the end of that run.
static ValueId end_of_phis(const Function *function, BlockId id) {
    return instruction_origin(function, block_first_non_phi(function, id)).value;
}

static ValueId incoming_value(const Builder *builder, ValueId phi, Successor edge) {
    return operand_id(builder, &builder->function->instructions.items[phi], edge.predecessor_index);
}

// Loads the phis of dispatches that the block's instructions and ordinary edges use.
static void fetch_operands(Builder *builder, ValueId first) {
    const Function *function = builder->function;
    const Block *block = builder->block;
    for (const Instruction *user = &function->instructions.items[first];
         user != function->instructions.items + block->end_instruction; user++)
        for (uint32_t i = 0; user->opcode != IR_PHI && i < user->operand_count; i++)
            fetch_if_in_memory(builder, operand_id(builder, user, i));
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Successor edge = *builder_successor(builder, i);
        for (ValueId phi = function->blocks.items[edge.block].first_instruction;
             !builder->funclets->pads[edge.block] &&
             function->instructions.items[phi].opcode == IR_PHI;
             phi++)
            fetch_if_in_memory(builder, incoming_value(builder, phi, edge));
    }
}

// Stores what the edge passes to the phis of a pad, all at once. An invoke stores although it may
// not unwind. That spoils nothing unless the dispatch has been passed before and its phis are still
// in use, and then it dominates the invoke.
static void store_phis(Builder *builder, Successor edge) {
    const Function *function = builder->function;
    ValueId first = function->blocks.items[edge.block].first_instruction;
    ValueId end = end_of_phis(function, edge.block);
    if (first != end && builder->funclets->is_in_memory[first] &&
        flow_dominates(&function->flow, edge.block,
                       (BlockId)(builder->block - function->blocks.items)))
        refuse(builder, (Origin){first}, "a phi in a 'catchswitch' that heads a loop");
    IndexArray nodes = {0};
    for (ValueId phi = first; phi < end; phi++) {
        fetch_if_in_memory(builder, incoming_value(builder, phi, edge));
        build_leaves(builder, incoming_value(builder, phi, edge), &nodes);
    }
    for (uint32_t phi = first, done = 0; phi < end; phi++) {
        const Type *type = function->instructions.items[phi].type;
        if (type->leaf_count)
            store_leaves(builder, type, slot_of_phi(builder, phi), nodes.items + done);
        done += type->leaf_count;
    }
}

// The first pad from this one on that is not an idle dispatch. Path compression keeps each invoke
// from walking the whole of a long chain.
static BlockId skip_idle_dispatches(FuncletBuilder *funclets, BlockId id) {
    BlockId *shortcuts = funclets->shortcuts, end = id;
    while (shortcuts[end] != end)
        end = shortcuts[end];
    for (BlockId next; id != end; id = next) {
        next = shortcuts[id];
        shortcuts[id] = end;
    }
    return end;
}

Destination build_unwind_destination(Builder *builder, uint32_t index) {
    const Function *function = builder->function;
    FuncletBuilder *funclets = builder->funclets;
    Successor edge = *builder_successor(builder, index);
    Destination destination = {edge.block, 0, 0};
    if (!funclets->has_phis)
        return destination;
    store_phis(builder, edge);
    for (BlockId id = skip_idle_dispatches(funclets, edge.block);
         funclets->pads[id]->kind == PAD_DISPATCH;
         id = skip_idle_dispatches(funclets, edge.block)) {
        const Block *dispatch = &function->blocks.items[id];
        for (uint32_t i = 0; i < dispatch->successor_count; i++)
            store_phis(builder, edge = function->successors.items[dispatch->first_successor + i]);
    }
    return destination;
}

// ---- Blocks ----

// The global that an argument of a catchpad names, or NULL for `null`.
static const Global *selector_of(const Builder *builder, const Instruction *catchpad) {
    const Constant *constant = value_constant(builder->function, operand_id(builder, catchpad, 1));
    const Global *global = constant ? constant_base_global(constant) : NULL;
    if (!global && !(constant && constant_is_zero(constant)))
        dag_unsupported(builder->dag, "a 'catchpad' that selects by anything but a global or null");
    return global;
}

// Under __CxxFrameHandler3 the arguments are a type, flags, and where the exception is to go.
static void describe_typed_catch(Builder *builder, Pad *pad, const Instruction *catchpad) {
    Dag *dag = builder->dag;
    const Constant *flags = value_constant(builder->function, operand_id(builder, catchpad, 2));
    ValueId object = operand_id(builder, catchpad, 3);
    if (!flags || flags->kind != CONSTANT_SCALAR || !type_is_integer(flags->type, 32) ||
        value_type(builder->function, object)->kind != TYPE_POINTER)
        dag_unsupported(dag, "a 'catchpad' whose flags are not an i32 literal, or whose object is "
                             "not a pointer");
    pad->type_flags = (uint32_t)flags->bits;
    const Node *place = dag_at(dag, build_value(builder, object));
    if (place->opcode == OP_SLOT && place->value >= FIRST_PLACED_SLOT)
        pad->object = operand_slot((SlotId)place->value, place->offset);
    else if (!value_is_constant(object))
        dag_unsupported(dag, "catching into anything but a fixed alloca that is aligned to no more "
                             "than the stack");
}

// Under __C_specific_handler the one argument is a filter, and the exception's code arrives in a
// register. That is the token's node.
static void build_catch(Builder *builder, Pad *pad, const Instruction *catchpad) {
    Dag *dag = builder->dag;
    bool is_typed = dag->machine->funclets->catches_by_type;
    if (catchpad->operand_count != (is_typed ? 4 : 2))
        machine_fail_at(dag->machine, dag->origin, "this personality needs a 'catchpad' with %s",
                        is_typed ? "three arguments" : "one argument");
    pad->selector = selector_of(builder, catchpad);
    if (is_typed)
        describe_typed_catch(builder, pad, catchpad);
    else
        *builder_value_of(builder, catchpad) =
            dag_incoming(dag, VT_I32, dag->abi->exception_pointer);
}

// The personality takes -2 to mean that it has unwound none of the frame.
static void mark_no_progress(Dag *dag) {
    enum { NO_PROGRESS = -2 };
    SlotId slot = dag->machine->funclets->progress_slot = frame_add_slot(dag->machine, 8, 8);
    dag_store(dag, (Access){dag_slot(dag, slot, 0), 3, NODE_VOLATILE},
              dag_constant(dag, VT_I64, NO_PROGRESS));
}

ValueId enter_funclet_block(Builder *builder) {
    Dag *dag = builder->dag;
    const Function *function = builder->function;
    BlockId id = (BlockId)(builder->block - function->blocks.items);
    Pad *pad = builder->funclets->pads[id];
    ValueId next = builder->block->first_instruction;
    dag->machine->frame.has_dynamic_size = false;
    if (id == 0 && dag->machine->funclets->catches_by_type)
        mark_no_progress(dag);
    if (pad && pad->kind == PAD_DISPATCH)
        return pad->origin.value;
    if (pad) {
        dag->machine->origin = dag->origin = pad->origin;
        if (pad->kind == PAD_CATCH)
            build_catch(builder, pad, &function->instructions.items[pad->origin.value]);
        for (; next < pad->origin.value; next++)
            load_phi(builder, next);
        next++;
    }
    if (builder->funclets->has_phis)
        fetch_operands(builder, next);
    return next;
}

// A funclet's frame pointer is its function's, so it has none to restore its stack pointer from.
void leave_funclet_block(Builder *builder) {
    const Pad *home = builder->funclets->homes[builder->block - builder->function->blocks.items];
    if (home && builder->dag->machine->frame.has_dynamic_size)
        refuse(builder, home->origin,
               "moving the stack pointer in a funclet, for an alloca or a call that pops,");
}

// ---- Terminators ----

static void leave_to_runtime(Dag *dag, BlockId next) {
    dag_add(dag, (Node){.opcode = OP_UNREACHABLE});
    dag_add_edge(dag, next, EDGE_COMPUTED, ANY_PROBABILITY);
}

static void build_catch_return(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    const Pad *handler = named_pad(builder, instruction);
    if (handler->funclet == handler) {
        BlockId continuation = dag_new_block(dag);
        new_pad(builder, PAD_CONTINUATION, continuation, dag->origin)->funclet =
            handler->parent->funclet;
        leave_to_runtime(dag, continuation);
        dag_begin_block(dag, continuation);
    }
    build_jump(builder, build_destination(builder, 0));
}

static BlockId dispatch_of_caller(Builder *builder) {
    FuncletBuilder *funclets = builder->funclets;
    if (funclets->caller == NO_BLOCK) {
        funclets->caller = dag_new_block(builder->dag);
        new_pad(builder, PAD_DISPATCH, funclets->caller, WHOLE_FUNCTION);
    }
    return funclets->caller;
}

void build_funclet_terminator(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    uint32_t count = builder->block->successor_count;
    if (instruction->opcode == IR_CATCHRET) {
        build_catch_return(builder, instruction);
    } else if (instruction->opcode == IR_CLEANUPRET) {
        leave_to_runtime(dag, count ? build_unwind_destination(builder, 0).block
                                    : dispatch_of_caller(builder));
    } else {
        leave_to_runtime(dag, builder_successor(builder, 0)->block);
        for (uint32_t i = 1; i < count; i++)
            dag_add_edge(dag, builder_successor(builder, i)->block, EDGE_COMPUTED, ANY_PROBABILITY);
    }
}
