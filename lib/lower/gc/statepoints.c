// Statepoints, with their gc.result and gc.relocate, and the other calls that carry deopt state.
//
// A statepoint records the pairs that its relocates name, wherever those are. So the function is
// surveyed for them when the first is built.
#include "ir/passes/references.h"
#include "lower/gc/stack_maps.h"
#include "lower/intrinsics/intrinsics.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"

#define NONE UINT32_MAX

// What is known of an instruction.
struct StatepointNote {
    ValueId statepoint; // whose token it is: itself, or the invoke that unwinds to it
    ValueId next;       // of a statepoint, its first relocate; of a relocate, the one after
    NodeId *results;    // of a statepoint
    NodeId relocated;   // of a relocate: its value, perhaps still in a carrier
    bool is_in_carrier;
};

// The operands of gc.relocate.
enum { RELOCATE_TOKEN = 1, RELOCATE_BASE, RELOCATE_DERIVED };

// ---- The survey ----

static bool calls(const Function *function, const Instruction *instruction, Intrinsic intrinsic) {
    const Global *callee =
        ir_opcode_is_call(instruction->opcode) ? call_direct_callee(function, instruction) : NULL;
    return callee && callee->intrinsic == intrinsic;
}

static ValueId landing_pad_of(const Function *function, const Block *block) {
    BlockId pad = function->successors.items[block->first_successor + 1].block;
    ValueId first = function->blocks.items[pad].first_instruction;
    while (function->instructions.items[first].opcode == IR_PHI)
        first++;
    return first;
}

// NONE if an optimiser has left the token undefined.
static ValueId statepoint_of(const Builder *builder, const Instruction *projection) {
    ValueId token = operand_id(builder, projection, RELOCATE_TOKEN);
    return value_is_constant(token) || !builder->statepoint_notes
               ? NONE
               : builder->statepoint_notes[token].statepoint;
}

// Links each statepoint to its relocates, including those that name it by way of a landing pad.
static void survey(Builder *builder) {
    const Function *function = builder->function;
    const Instruction *instructions = function->instructions.items;
    StatepointNote *notes = builder->statepoint_notes =
        arena_new(builder->dag->arena, StatepointNote, function->instructions.count);
    for (ValueId id = 0; id < function->instructions.count; id++)
        notes[id] = (StatepointNote){.statepoint = id, .next = NONE};
    array_for_each (block, &function->blocks)
        if (instructions[block->end_instruction - 1].opcode == IR_INVOKE)
            notes[landing_pad_of(function, block)].statepoint = block->end_instruction - 1;
    for (ValueId id = function->instructions.count; id-- > 0;) {
        if (!calls(function, &instructions[id], INTRINSIC_EXPERIMENTAL_GC_RELOCATE))
            continue;
        ValueId statepoint = statepoint_of(builder, &instructions[id]);
        if (statepoint != NONE) {
            notes[id].next = notes[statepoint].next;
            notes[statepoint].next = id;
        }
    }
}

// ---- Recording ----

typedef struct Pair {
    uint32_t base, derived; // values of the map
} Pair;

typedef struct Statepoint {
    Recorder recorder;
    StatepointNote *notes;
    ValueId first_relocate;
    unsigned registers_left; // for references
    ARRAY(Pair) pairs;
    bool *is_derived; // for each value of the map: whether it is the second of a pair
} Statepoint;

static bool is_alloca(const Builder *builder, ValueId value) {
    return !value_is_constant(value) &&
           builder->function->instructions.items[value].opcode == IR_ALLOCA;
}

static ValueId relocated_value(const Statepoint *statepoint, ValueId relocate, uint32_t operand) {
    const Builder *builder = statepoint->recorder.builder;
    const Instruction *instruction = &builder->function->instructions.items[relocate];
    const Constant *index =
        value_constant(builder->function, operand_id(builder, instruction, operand));
    return statepoint->recorder.site.gc_live.items[index->bits];
}

static uint32_t record_reference(Statepoint *statepoint, ValueId value) {
    Recorder *recorder = &statepoint->recorder;
    bool takes_register = statepoint->registers_left && !value_is_constant(value) &&
                          value_type(recorder->builder->function, value)->kind == TYPE_POINTER;
    uint32_t known = recorder->site.map->values.count;
    uint32_t index = record_value_once(
        recorder, value,
        (MapValue){.placement = takes_register ? PLACED_ANYWHERE : PLACED_ON_STACK,
                   .is_relocated = true});
    statepoint->registers_left -= takes_register && index == known;
    return index;
}

// A place is the second of one pair at most, so that it is moved only once.
static void add_pair(Statepoint *statepoint, uint32_t base, uint32_t derived) {
    if (!statepoint->is_derived[derived])
        array_push(statepoint->recorder.builder->dag->arena, &statepoint->pairs,
                   (Pair){base, derived});
    statepoint->is_derived[derived] = true;
}

// Until the call is built, a relocate's note holds the index of its value in the map. What points
// into an alloca never moves, and has none.
static void record_relocates(Statepoint *statepoint) {
    for (ValueId id = statepoint->first_relocate; id != NONE; id = statepoint->notes[id].next) {
        ValueId base = relocated_value(statepoint, id, RELOCATE_BASE);
        statepoint->notes[id].relocated = NONE;
        if (is_alloca(statepoint->recorder.builder, base))
            continue;
        uint32_t derived =
            record_reference(statepoint, relocated_value(statepoint, id, RELOCATE_DERIVED));
        add_pair(statepoint, record_reference(statepoint, base), derived);
        statepoint->notes[id].relocated = derived;
    }
}

// A reference among the state is also recorded as a pair, so that the collector updates it.
static void record_deopt_state(Statepoint *statepoint) {
    Recorder *recorder = &statepoint->recorder;
    const Builder *builder = recorder->builder;
    const MachineFunction *machine = builder->dag->machine;
    bool in_registers = machine->compilation->options->deopt_values_in_registers;
    for (uint32_t i = 0; i < recorder->site.state.count; i++) {
        ValueId value = recorder->site.state.items[i];
        uint32_t index;
        if (machine->global->collector.length && !value_is_constant(value) &&
            !is_alloca(builder, value) && type_is_reference(value_type(builder->function, value))) {
            index = record_reference(statepoint, value);
            add_pair(statepoint, index, index);
        } else {
            index = record_value_once(
                recorder, value,
                (MapValue){.placement = in_registers ? PLACED_ANYWHERE : PLACED_ON_STACK});
        }
        record_location(recorder, index);
    }
}

// Pairs that move a base come last, so a collector that goes in order still finds each base where
// it was.
static void record_pairs(Statepoint *statepoint) {
    Recorder *recorder = &statepoint->recorder;
    for (int moves_base = 0; moves_base <= 1; moves_base++) {
        array_for_each (pair, &statepoint->pairs) {
            if ((pair->base == pair->derived) != moves_base)
                continue;
            record_location(recorder, pair->base);
            record_location(recorder, pair->derived);
        }
    }
    recorder->site.map->pair_count = statepoint->pairs.count;
}

// Records each root slot of the "gc-live" bundle once. The collector updates those in place.
static void record_allocas(Recorder *recorder) {
    Builder *builder = recorder->builder;
    bool *is_listed = arena_zeroed(builder->dag->arena, bool, recorder->known_mask + 1);
    for (uint32_t i = 0; i < recorder->site.gc_live.count; i++) {
        ValueId value = recorder->site.gc_live.items[i];
        if (!is_root_slot(builder->function, value))
            continue;
        if (!dag_is(builder->dag, build_value(builder, value), OP_SLOT))
            dag_unsupported(builder->dag,
                            "a dynamic or over-aligned alloca in a \"gc-live\" bundle");
        uint32_t index =
            record_value_once(recorder, value, (MapValue){.placement = PLACED_ANYWHERE});
        if (!is_listed[index])
            record_location(recorder, index);
        is_listed[index] = true;
    }
}

// A landing pad sees only what the call itself defines, so after an invoke each relocate takes its
// value out of the carrier.
static void define_relocates(Statepoint *statepoint) {
    const Recorder *recorder = &statepoint->recorder;
    Builder *builder = recorder->builder;
    for (ValueId id = statepoint->first_relocate; id != NONE; id = statepoint->notes[id].next) {
        StatepointNote *note = &statepoint->notes[id];
        NodeId output = note->relocated == NONE ? NO_NODE : recorder->outputs[note->relocated];
        note->is_in_carrier = output && recorder->site.call->is_invoke;
        note->relocated = output;
        if (output && !note->is_in_carrier)
            note->relocated = value_from_carrier(
                builder->dag,
                dag_type_for(builder->dag, builder->function->instructions.items[id].type), output);
        else if (!output)
            note->relocated =
                build_value(builder, relocated_value(statepoint, id, RELOCATE_DERIVED));
    }
}

// Gathers the record, builds the call, and gives each relocate its value.
void build_statepoint(Builder *builder, const Instruction *instruction, NodeId *results) {
    Dag *dag = builder->dag;
    const Options *options = dag->machine->compilation->options;
    if (!builder->statepoint_notes)
        survey(builder);
    ValueId id = (ValueId)(instruction - builder->function->instructions.items);
    bool may_use_registers =
        options->allows_reference_registers != CHOICE_NO &&
        (instruction->opcode != IR_INVOKE || options->references_in_landing_pads);
    Statepoint statepoint = {.recorder = recorder_begin(builder, instruction),
                             .notes = builder->statepoint_notes,
                             .first_relocate = builder->statepoint_notes[id].next,
                             .registers_left = may_use_registers ? options->reference_registers : 0,
                             .is_derived =
                                 arena_zeroed(dag->arena, bool, instruction->operand_count)};
    record_relocates(&statepoint);
    record_deopt_state(&statepoint);
    record_pairs(&statepoint);
    record_allocas(&statepoint.recorder);
    recorder_finish(&statepoint.recorder, results);
    define_relocates(&statepoint);
    statepoint.notes[id].results = results;
}

void record_remaining_frame(Builder *builder, const Instruction *instruction,
                            CallDescription *call) {
    if (safepoint_at(builder->function, instruction) != SAFEPOINT_UNRECORDED)
        return;
    Arena *arena = builder->dag->machine->arena;
    StackMap map = {statepoint_request(instruction, arena->failure).id, MAP_STATEPOINT,
                    .convention = instruction->call->convention};
    call->stack_map = arena_copy(arena, StackMap, &map, 1);
}

// ---- The intrinsics ----

NodeId intrinsic_statepoint(const IntrinsicCall *call) {
    enum { CALLEE_ARGUMENT = 2 };
    const Type *result =
        call->instruction->call->argument_attributes[CALLEE_ARGUMENT].type->element;
    build_statepoint(call->builder, call->instruction,
                     arena_new(call->dag->arena, NodeId, MIN(result->leaf_count, MAX_LEAVES) + 1));
    return NO_NODE;
}

NodeId intrinsic_statepoint_result(const IntrinsicCall *call) {
    ValueId statepoint = statepoint_of(call->builder, call->instruction);
    const Type *type = call->instruction->type;
    const Leaf *leaves = builder_find_leaves(call->builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        call->results[i] = statepoint == NONE
                               ? dag_undefined(call->dag, leaves[i].type)
                               : call->builder->statepoint_notes[statepoint].results[i];
    return call->results[0];
}

NodeId intrinsic_relocate(const IntrinsicCall *call) {
    const Builder *builder = call->builder;
    if (statepoint_of(builder, call->instruction) == NONE)
        return dag_constant(call->dag, call->type, 0);
    const StatepointNote *note =
        &builder->statepoint_notes[call->instruction - builder->function->instructions.items];
    return note->is_in_carrier ? value_from_carrier(call->dag, call->type, note->relocated)
                               : note->relocated;
}

// The runtime never returns to this frame, so the `ret` that follows is left out.
NodeId intrinsic_deoptimize(const IntrinsicCall *call) {
    build_statepoint(call->builder, call->instruction, call->results);
    dag_add(call->dag, (Node){.opcode = OP_TRAP});
    dag_add(call->dag, (Node){.opcode = OP_UNREACHABLE});
    call->dag->graph.blocks.items[call->dag->block].is_cold = true;
    call->builder->block_has_ended = true;
    return NO_NODE;
}
