// Finding which machine value each register and slot holds, at each point of the finished code.
//
// This is a forward data-flow analysis, like that of available expressions. Its state maps places
// to machine values. To replay an instruction is to apply its transfer function: the places that it
// overwrites lose their values, and then the moves and results in its annotation take effect. A
// place holds a value at the start of a block if it does so on every incoming edge, or if the
// allocator listed it as live-in. Blocks are replayed until nothing changes, and one more round, in
// the order of the layout, records the ranges.
//
// Liveness plays no part, so a value is still visible after its last use, until its place is
// overwritten. What an instruction overwrites is read from the instruction as it finally is, and
// not from its annotation. That is why passes after allocation cannot make the result wrong.
#include "debug/code.h"
#include "support/sort.h"

// Once this many places are live into a block, further slots are left out, to bound the work.
enum { MOST_LIVE_INS = 256 };

typedef struct PlaceState {
    MachineValue value; // that the place holds, or NO_MACHINE_VALUE
    uint32_t index;     // of the place in Replay.held
    ProgramPoint since; // when it got that value
    uint32_t stamp;     // equal to Replay.visit if the place is live into the current block
    BlockId unsure_in;  // an allocated block in which a store to this slot has gone missing
} PlaceState;

// A block as the register allocator left it. Later passes may have merged it with others, or
// deleted some of its instructions. An annotation survives if some instruction still carries it.
typedef struct AllocatedBlock {
    uint32_t first_annotation, end_annotation;
    uint32_t first_survivor;         // or NO_ANNOTATION
    uint32_t first_after_edge_moves; // the survivor at which the live-ins hold, or NO_ANNOTATION
    uint32_t first_live_in, end_live_in; // in DebugTracker.live_ins
} AllocatedBlock;

// What the analysis knows of a block of the finished code.
typedef struct BlockState {
    ARRAY(PlacedValue) live_ins; // what all the incoming edges that have been seen agree on
    bool is_reached;             // some incoming edge has been seen
    bool is_pending;             // `live_ins` has changed since the block was last replayed
} BlockState;

typedef struct ValueRange {
    MachineValue value;
    LocationRange located;
} ValueRange;

typedef struct Replay {
    DebugCode *code;
    const TargetTables *tables;
    AllocatedBlock *allocated;
    bool *survives; // for each annotation
    BlockState *blocks;

    // The current state, with indexes that find any part of it quickly.
    PlaceState *places;
    IndexArray held;            // the places that hold a value
    uint32_t *copies;           // for each machine value, how many places hold it
    UnitSet held_units;         // the units of the registers among `held`
    Register owners[MAX_UNITS]; // for each of those units, its register
    uint32_t visit;             // counts the blocks that have been replayed

    ProgramPoint now;
    bool is_last_round; // only that round records ranges
    ARRAY(ValueRange) location_ranges;
} Replay;

// ---- Places ----

// Makes the place hold nothing, which ends its location range.
static void release(Replay *replay, Place place) {
    PlaceState *state = &replay->places[place];
    if (!state->value)
        return;
    if (replay->is_last_round && state->since < replay->now)
        array_push(replay->code->arena, &replay->location_ranges,
                   (ValueRange){state->value, {{state->since, replay->now}, place}});
    Place last = replay->held.items[state->index] = array_pop(&replay->held);
    replay->places[last].index = state->index;
    replay->copies[state->value]--;
    state->value = NO_MACHINE_VALUE;
    if (!is_slot(place))
        replay->held_units =
            units_without(replay->held_units, replay->tables->registers[place].unit_set);
}

static void release_units(Replay *replay, UnitSet units) {
    for_each_unit (unit, units_common(units, replay->held_units))
        release(replay, replay->owners[unit]);
}

static void release_value(Replay *replay, MachineValue value) {
    for (uint32_t i = replay->held.count; replay->copies[value] && i-- > 0;)
        if (replay->places[replay->held.items[i]].value == value)
            release(replay, replay->held.items[i]);
}

static void release_slots(Replay *replay) {
    for (uint32_t i = replay->held.count; i-- > 0;)
        if (is_slot(replay->held.items[i]))
            release(replay, replay->held.items[i]);
}

// Makes the place hold the value from now on. Registers that overlap it lose theirs.
static void hold(Replay *replay, Place place, MachineValue value) {
    PlaceState *state = &replay->places[place];
    if (state->value == value)
        return;
    release(replay, place);
    if (!value)
        return;
    if (!is_slot(place)) {
        const RegisterInfo *reg = &replay->tables->registers[place];
        release_units(replay, reg->unit_set);
        replay->held_units = units_union(replay->held_units, reg->unit_set);
        for (unsigned i = 0; i < reg->unit_count; i++)
            replay->owners[reg->units[i]] = (Register)place;
    }
    state->value = value;
    state->since = replay->now;
    state->index = replay->held.count;
    array_push(replay->code->arena, &replay->held, place);
    replay->copies[value]++;
}

// Does what an annotation says, unless a store to that slot has gone missing in the annotation's
// block: the store could come before or after this point, so the slot's contents are unknown.
static void claim(Replay *replay, const Annotation *annotation, PlacedValue placed) {
    BlockId unsure_in = replay->places[placed.place].unsure_in;
    bool is_sure =
        unsure_in == NO_BLOCK || (unsure_in != annotation->block && !annotation->is_merged);
    hold(replay, placed.place, is_sure ? placed.value : NO_MACHINE_VALUE);
}

// ---- Annotations whose instructions have been deleted ----

static void doubt_slot(Replay *replay, Place place, BlockId block) {
    if (is_slot(place)) {
        release(replay, place);
        replay->places[place].unsure_in = block;
    }
}

// Distrusts each slot that a deleted instruction of the block wrote. Such a store has probably
// become part of another instruction, at an unknown point in the block.
static void doubt_lost_stores(Replay *replay, BlockId block) {
    const AllocatedBlock *allocated = &replay->allocated[block];
    for (uint32_t index = allocated->first_annotation; index < allocated->end_annotation; index++) {
        const Annotation *annotation = &replay->code->tracker->annotations.items[index];
        if (replay->survives[index])
            continue;
        doubt_slot(replay, annotation->to, block);
        for (uint32_t i = 0; i < annotation->result_count; i++)
            doubt_slot(replay, annotation->results[i].place, block);
    }
}

// Forgets the values defined by the deleted instructions just before the annotation `index`. The
// program has just computed them anew, so a place that still holds one has it from an earlier
// iteration of a loop.
static void forget_lost_results(Replay *replay, uint32_t index, const AllocatedBlock *allocated) {
    while (index-- > allocated->first_annotation && !replay->survives[index]) {
        const Annotation *annotation = &replay->code->tracker->annotations.items[index];
        for (uint32_t i = 0; i < annotation->result_count; i++)
            release_value(replay, annotation->results[i].value);
    }
}

// ---- Instructions ----

// Does what is due before an instruction that the allocator saw. At the start of its allocated
// block, that is to distrust lost stores and to apply the allocator's live-ins.
static void enter_annotation(Replay *replay, const MachineInstruction *instruction) {
    uint32_t index = instruction->annotation;
    const DebugTracker *tracker = replay->code->tracker;
    const Annotation *annotation = &tracker->annotations.items[index];
    const AllocatedBlock *allocated = &replay->allocated[annotation->block];
    if (index == allocated->first_survivor)
        doubt_lost_stores(replay, annotation->block);
    for (uint32_t i = allocated->first_live_in;
         index == allocated->first_after_edge_moves && i < allocated->end_live_in; i++) {
        const LiveIn *live_in = &tracker->live_ins.items[i];
        if (live_in->is_parameter)
            release_value(replay, live_in->placed.value);
        if (!is_predicated(replay->code, instruction))
            claim(replay, annotation, live_in->placed);
    }
    forget_lost_results(replay, index, allocated);
}

// Whether the instruction may overwrite a register before its end: it is a call, or it is printed
// as several instructions.
static bool is_sequence(const MachineFunction *machine, const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    unsigned code_unit = machine->isa->patch->code_unit;
    return (instruction->properties & PROPERTY_CALLS) ||
           (code_unit > 1 && info->size > code_unit) || info->has_several_steps;
}

// Whether the place is a register that overlaps `units`. A slot is given the benefit of the doubt.
static bool is_among(const Replay *replay, Place place, UnitSet units) {
    return is_slot(place) || units_overlap(replay->tables->registers[place].unit_set, units);
}

// The value that a move puts in its destination, or NO_MACHINE_VALUE if that is in doubt. The move
// must be wide enough for the value and must still read its source. If it is merged, or goes
// between registers, it must also have kept its opcode.
static MachineValue moved_value(const Replay *replay, const MachineInstruction *instruction,
                                const Annotation *annotation) {
    const DebugCode *code = replay->code;
    MachineValue value = replay->places[annotation->from].value;
    if (!value || annotation->move_size < code->tracker->value_sizes[value] ||
        ((annotation->is_merged || (!is_slot(annotation->to) && !is_slot(annotation->from))) &&
         instruction->opcode != annotation->opcode))
        return NO_MACHINE_VALUE;
    return is_among(replay, annotation->from, machine_units_read(code->machine, instruction))
               ? value
               : NO_MACHINE_VALUE;
}

// Ends the ranges of the places that the instruction overwrites, and advances `now` past it.
//
// Ranges normally end after the instruction. They end inside it if it is a sequence, and at its
// start if it is a pseudo-instruction, which may have no bytes. A tail call ends all ranges, since
// the callee takes over the frame. A merged store whose effect is unknown may have hit any slot.
static void overwrite(Replay *replay, const MachineInstruction *instruction, UnitSet written,
                      uint32_t address) {
    if (is_tail_call(instruction)) {
        replay->now = point_inside(address);
        release_units(replay, replay->held_units);
        release_slots(replay);
    } else if (units_overlap(written, replay->held_units)) {
        replay->now = instruction->opcode < FIRST_TARGET_OPCODE         ? point_at(address)
                      : is_sequence(replay->code->machine, instruction) ? point_inside(address)
                                                                        : point_at(address + 1);
        release_units(replay, written);
    }
    replay->now = point_at(address + 1);
    const Annotation *annotation = annotation_at(replay->code, instruction);
    if (annotation->is_merged && annotation->opcode != instruction->opcode &&
        (instruction->properties & (PROPERTY_STORES | PROPERTY_EFFECTS)) &&
        !(instruction->properties & PROPERTY_CALLS))
        release_slots(replay);
}

static void leave_by(Replay *replay, const MachineEdge *edge);

// Puts the annotation's moved value and its results in their places, provided that the instruction
// still writes them. A new result makes other copies of its value stale, unless it is
// rematerialised and so always the same. A predicated instruction may have done nothing, so its
// places become unknown.
static void apply_annotation(Replay *replay, const MachineInstruction *instruction,
                             const Annotation *annotation, MachineValue moved, UnitSet written) {
    if (!annotation->to && annotation->result_count == 0)
        return;
    bool is_sure = !is_predicated(replay->code, instruction);
    if (annotation->to && is_among(replay, annotation->to, written))
        claim(replay, annotation,
              (PlacedValue){annotation->to, is_sure ? moved : NO_MACHINE_VALUE});
    for (const PlacedValue *result = annotation->results;
         result != annotation->results + annotation->result_count; result++) {
        if (!(instruction->properties & PROPERTY_REMATERIALIZABLE))
            release_value(replay, result->value);
        if (is_among(replay, result->place, written))
            claim(replay, annotation,
                  (PlacedValue){result->place, is_sure ? result->value : NO_MACHINE_VALUE});
    }
}

// The transfer function of one instruction. The sources of moves are read before anything is
// overwritten. An edge that leaves from the middle of the block, such as a call's to its landing
// pad, sees the clobbers but not the results.
static void replay_instruction(Replay *replay, const MachineBlock *block,
                               const MachineInstruction *instruction, uint32_t address) {
    const Annotation *annotation = annotation_at(replay->code, instruction);
    const Annotation *absorbed = &replay->code->tracker->annotations.items[annotation->absorbed];
    replay->now = point_at(address);
    if (annotation->block != NO_BLOCK)
        enter_annotation(replay, instruction);
    MachineValue moved = moved_value(replay, instruction, annotation);
    MachineValue also_moved = moved_value(replay, instruction, absorbed);
    UnitSet written = machine_units_written(replay->code->machine, instruction);
    overwrite(replay, instruction, written, address);
    for (uint32_t i = 1; (instruction->flags & MACHINE_LEAVES_BLOCK) && i < block->edge_count; i++)
        leave_by(replay, &block->edges[i]);
    apply_annotation(replay, instruction, annotation, moved, written);
    apply_annotation(replay, instruction, absorbed, also_moved, written);
}

// ---- Blocks ----

// The meet operator: passes the current state along an edge. The first edge into a block sets its
// live-ins, and each later one removes those with which it disagrees.
static void leave_by(Replay *replay, const MachineEdge *edge) {
    BlockState *target = &replay->blocks[edge->target];
    if (replay->is_last_round)
        return;
    if (!target->is_reached) {
        target->is_reached = target->is_pending = true;
        array_reserve(replay->code->arena, &target->live_ins,
                      MIN(replay->held.count, MOST_LIVE_INS));
        for (uint32_t i = replay->held.count; i-- > 0;) {
            Place place = replay->held.items[i];
            if (!is_slot(place) || target->live_ins.count < MOST_LIVE_INS)
                array_push(replay->code->arena, &target->live_ins,
                           (PlacedValue){place, replay->places[place].value});
            else
                note_limit(LIMIT_DEBUG_WORK);
        }
        return;
    }
    uint32_t kept = 0;
    array_for_each (placed, &target->live_ins)
        if (replay->places[placed->place].value == placed->value)
            target->live_ins.items[kept++] = *placed;
    target->is_pending |= kept < target->live_ins.count;
    target->live_ins.count = kept;
}

// Sets the state to the block's live-ins, and replays its instructions. A place that already holds
// the right value is left alone, so its range runs on from the previous block.
static void replay_block(Replay *replay, BlockId id) {
    const MachineBlock *block = &replay->code->machine->blocks.items[id];
    uint32_t address = replay->code->block_starts[id];
    replay->now = point_at(address);
    replay->visit++;
    array_for_each (placed, &replay->blocks[id].live_ins) {
        hold(replay, placed->place, placed->value);
        replay->places[placed->place].stamp = replay->visit;
    }
    for (uint32_t i = replay->held.count; i-- > 0;)
        if (replay->places[replay->held.items[i]].stamp != replay->visit)
            release(replay, replay->held.items[i]);
    for_each_instruction (instruction, block)
        replay_instruction(replay, block, instruction, address++);
    for_each_edge (edge, block)
        if (edge->kind != EDGE_UNWIND)
            leave_by(replay, edge);
}

// Iterates to a fixed point, in reverse postorder. If the budget runs out first, the live-ins
// cannot be trusted, so they are all dropped.
static void solve_blocks(Replay *replay) {
    DebugCode *code = replay->code;
    const MachineFunction *machine = code->machine;
    FlowGraph flow = machine_find_dominators(machine);
    replay->blocks[0].is_reached = replay->blocks[0].is_pending = true;
    for (bool has_changed = true; has_changed && spend(code, flow.order_count);) {
        has_changed = false;
        for (uint32_t i = 0; i < flow.order_count; i++) {
            BlockId id = flow.order[i];
            if (!replay->blocks[id].is_pending)
                continue;
            replay->blocks[id].is_pending = false;
            has_changed = true;
            spend(code, machine->blocks.items[id].instruction_count + replay->held.count);
            replay_block(replay, id);
        }
    }
    for (BlockId id = 1; code->work_left <= 0 && id < machine->blocks.count; id++)
        replay->blocks[id].live_ins.count = 0;
}

// ---- The function ----

// Finds which annotations survive in the finished code, and fills in each AllocatedBlock.
static void survey_annotations(Replay *replay) {
    const DebugCode *code = replay->code;
    const DebugTracker *tracker = code->tracker;
    replay->allocated = arena_zeroed(code->arena, AllocatedBlock, code->machine->blocks.count);
    replay->survives = arena_zeroed(code->arena, bool, tracker->annotations.count);
    array_for_each (address, &code->addresses)
        if (address->instruction)
            replay->survives[address->instruction->annotation] = true;
    for (uint32_t index = tracker->end_block_annotation;
         index-- > tracker->first_block_annotation;) {
        const Annotation *annotation = &tracker->annotations.items[index];
        AllocatedBlock *allocated = &replay->allocated[annotation->block];
        allocated->first_annotation = index;
        allocated->end_annotation = MAX(allocated->end_annotation, index + 1);
        if (replay->survives[index])
            allocated->first_survivor = index;
        if (replay->survives[index] && annotation->follows_edge_moves)
            allocated->first_after_edge_moves = index;
    }
    array_for_each (address, &code->addresses)
        if (address->instruction)
            replay->survives[annotation_at(code, address->instruction)->absorbed] = true;
    for (uint32_t index = tracker->live_ins.count; index-- > 0;) {
        AllocatedBlock *allocated = &replay->allocated[tracker->live_ins.items[index].block];
        allocated->first_live_in = index;
        allocated->end_live_in = MAX(allocated->end_live_in, index + 1);
    }
}

// Solves the data-flow problem, starting from the registers that hold arguments on entry. Then it
// replays the blocks in the order of the layout to record the ranges.
static void replay_function(Replay *replay) {
    const DebugCode *code = replay->code;
    const MachineFunction *machine = code->machine;
    uint32_t place_count = FIRST_SLOT_PLACE + machine->frame.slots.count;
    replay->places = arena_new(code->arena, PlaceState, place_count);
    for (Place place = 0; place < place_count; place++)
        replay->places[place] = (PlaceState){.unsure_in = NO_BLOCK};
    replay->blocks = arena_zeroed(code->arena, BlockState, machine->blocks.count);
    replay->copies = arena_zeroed(code->arena, uint32_t, code->tracker->value_count);
    survey_annotations(replay);
    for (Place reg = 1; reg < machine->tables->register_count; reg++)
        if (code->tracker->value_sizes[reg])
            array_push(code->arena, &replay->blocks[0].live_ins, (PlacedValue){reg, reg});
    solve_blocks(replay);

    while (replay->held.count)
        release(replay, array_last(&replay->held));
    replay->is_last_round = true;
    replay->now = 0;
    array_for_each (placed, &replay->blocks[0].live_ins)
        hold(replay, placed->place, placed->value);
    array_for_each (id, &machine->layout)
        replay_block(replay, *id);
    replay->now = point_at(code->addresses.count - 1);
    while (replay->held.count)
        release(replay, array_last(&replay->held));
}

// Gives FRAME_VALUE its ranges, which are all of the code but the insides of tail calls. A debugger
// shows a frame for a function that has made a tail call, but its slots belong to the callee by
// then.
static void add_frame_ranges(Replay *replay) {
    const DebugCode *code = replay->code;
    ProgramPoint start = 0;
    for (uint32_t i = 1; i < code->addresses.count; i++) {
        const MachineInstruction *instruction = code->addresses.items[i].instruction;
        ProgramPoint end = instruction ? point_inside(i) : point_at(i);
        if ((instruction && !is_tail_call(instruction)) || start == end)
            continue;
        array_push(code->arena, &replay->location_ranges,
                   (ValueRange){FRAME_VALUE, {{start, end}, FIRST_SLOT_PLACE}});
        start = end + 1;
    }
}

// Sorts the ranges by value and then by start, and trims them so that they do not overlap. Where a
// value is in several places, the place that had it first is used for as long as it keeps it.
static void index_ranges(const Replay *replay) {
    DebugCode *code = replay->code;
    uint32_t count = replay->location_ranges.count, kept = 0;
    const ValueRange *location_ranges = replay->location_ranges.items;
    SortItem *order = arena_new(code->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(location_ranges[i].located.range.start, i);
    sort_items(order, count, code->arena);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(location_ranges[sort_value(order[i])].value, sort_value(order[i]));
    sort_items(order, count, code->arena);

    code->location_ranges = arena_new(code->arena, LocationRange, count);
    code->location_ranges_of = arena_zeroed(code->arena, Span, code->tracker->value_count);
    for (uint32_t i = 0; i < count; i++) {
        Span *span = &code->location_ranges_of[sort_key(order[i])];
        LocationRange located = location_ranges[sort_value(order[i])].located;
        if (span->end)
            located.range.start =
                MAX(located.range.start, code->location_ranges[kept - 1].range.end);
        else
            span->first = kept;
        if (located.range.start < located.range.end) {
            code->location_ranges[kept++] = located;
            span->end = kept;
        }
    }
}

void find_location_ranges(DebugCode *code) {
    Replay replay = {.code = code, .tables = code->machine->tables};
    if (code->tracker->has_values)
        replay_function(&replay);
    add_frame_ranges(&replay);
    index_ranges(&replay);
}

Place find_place(const DebugCode *code, MachineValue value, ProgramPoint point,
                 ProgramPoint *until) {
    uint32_t low = code->location_ranges_of[value].first,
             high = code->location_ranges_of[value].end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (code->location_ranges[middle].range.end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == code->location_ranges_of[value].end)
        return NOWHERE;
    const LocationRange *located = &code->location_ranges[low];
    bool has_begun = located->range.start <= point;
    *until = MIN(*until, has_begun ? located->range.end : located->range.start);
    return has_begun ? located->place : NOWHERE;
}
