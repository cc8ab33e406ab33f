// What each register and slot holds, at each point of the finished code.
//
// The allocator's notes are replayed along every edge until nothing changes. A place holds a value
// at the start of a block if it does on each way in, or if the allocator said so. A value stays
// after its last use, until its place is overwritten. What an instruction overwrites is read from
// the instruction itself, whatever has become of it since it was noted.
#include "debug/code.h"
#include "support/sort.h"

// Slots beyond this many holdings are forgotten from one block to the next.
enum { MOST_LIVE_INS = 256 };

typedef struct PlaceState {
    MachineValue value;
    uint32_t index; // in Replay.held
    ProgramPoint since;
    uint32_t stamp;    // of the latest visit to a block that starts with this holding
    BlockId unsure_in; // an allocated block in which a store to this slot has gone missing
} PlaceState;

// A block as it was allocated.
typedef struct AllocatedBlock {
    uint32_t first_annotation, end_annotation;
    uint32_t first_survivor, first_after_edge_moves; // notes, or NO_ANNOTATION
    uint32_t first_live_in, end_live_in;             // in DebugTracker.entries
} AllocatedBlock;

typedef struct BlockState {
    ARRAY(PlacedValue) live_ins; // on entry
    bool is_reached, is_pending;
} BlockState;

typedef struct ValueRange {
    MachineValue value;
    LocationRange located;
} ValueRange;

typedef struct Replay {
    DebugCode *code;
    const TargetTables *tables;
    AllocatedBlock *allocated;
    bool *survives; // for each note
    BlockState *blocks;

    PlaceState *places;
    IndexArray held;
    uint32_t *copies; // of each name
    UnitSet held_units;
    Register owners[MAX_UNITS];
    uint32_t visit;

    ProgramPoint now;
    bool is_last_round; // which lists the stays
    ARRAY(ValueRange) location_ranges;
} Replay;

// ---- Places ----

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

static void claim(Replay *replay, const Annotation *annotation, PlacedValue placed) {
    BlockId unsure_in = replay->places[placed.place].unsure_in;
    bool is_sure =
        unsure_in == NO_BLOCK || (unsure_in != annotation->block && !annotation->is_merged);
    hold(replay, placed.place, is_sure ? placed.value : NO_MACHINE_VALUE);
}

// ---- Notes that have lost their instructions ----

static void doubt_slot(Replay *replay, Place place, BlockId block) {
    if (is_slot(place)) {
        release(replay, place);
        replay->places[place].unsure_in = block;
    }
}

// Such a store has become part of another instruction, somewhere in its block.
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

// Any place that has such a result has it from an earlier iteration.
static void forget_lost_results(Replay *replay, uint32_t index, const AllocatedBlock *allocated) {
    while (index-- > allocated->first_annotation && !replay->survives[index]) {
        const Annotation *annotation = &replay->code->tracker->annotations.items[index];
        for (uint32_t i = 0; i < annotation->result_count; i++)
            release_value(replay, annotation->results[i].value);
    }
}

// ---- Instructions ----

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

// Whether it may overwrite a register before its end.
static bool is_sequence(const MachineFunction *machine, const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    unsigned code_unit = machine->isa->patch->code_unit;
    return (instruction->properties & PROPERTY_CALLS) ||
           (code_unit > 1 && info->size > code_unit) || info->has_several_steps;
}

static bool is_among(const Replay *replay, Place place, UnitSet units) {
    return is_slot(place) || units_overlap(replay->tables->registers[place].unit_set, units);
}

// What a move leaves in its destination, if it is still the move that was noted.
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

static void overwrite(Replay *replay, const MachineInstruction *instruction, UnitSet written,
                      ProgramPoint start) {
    if (is_tail_call(instruction)) {
        replay->now = start + 1;
        release_units(replay, replay->held_units);
        release_slots(replay);
    } else if (units_overlap(written, replay->held_units)) {
        replay->now = instruction->opcode < FIRST_TARGET_OPCODE         ? start // it may be empty
                      : is_sequence(replay->code->machine, instruction) ? start + 1
                                                                        : start + 2;
        release_units(replay, written);
    }
    replay->now = start + 2;
    const Annotation *annotation = annotation_at(replay->code, instruction);
    if (annotation->is_merged && annotation->opcode != instruction->opcode &&
        (instruction->properties & (PROPERTY_STORES | PROPERTY_EFFECTS)) &&
        !(instruction->properties & PROPERTY_CALLS))
        release_slots(replay);
}

static void leave_by(Replay *replay, const MachineEdge *edge);

// A predicated instruction may have done nothing, so it only casts doubt.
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

static void replay_instruction(Replay *replay, const MachineBlock *block,
                               const MachineInstruction *instruction, ProgramPoint start) {
    const Annotation *annotation = annotation_at(replay->code, instruction);
    const Annotation *absorbed = &replay->code->tracker->annotations.items[annotation->absorbed];
    replay->now = start;
    if (annotation->block != NO_BLOCK)
        enter_annotation(replay, instruction);
    MachineValue moved = moved_value(replay, instruction, annotation);
    MachineValue also_moved = moved_value(replay, instruction, absorbed);
    UnitSet written = machine_units_written(replay->code->machine, instruction);
    overwrite(replay, instruction, written, start);
    for (uint32_t i = 1; (instruction->flags & MACHINE_LEAVES_BLOCK) && i < block->edge_count; i++)
        leave_by(replay, &block->edges[i]);
    apply_annotation(replay, instruction, annotation, moved, written);
    apply_annotation(replay, instruction, absorbed, also_moved, written);
}

// ---- Blocks ----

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

static void replay_block(Replay *replay, BlockId id) {
    const MachineBlock *block = &replay->code->machine->blocks.items[id];
    ProgramPoint point = replay->now = 2 * replay->code->block_starts[id];
    replay->visit++;
    array_for_each (placed, &replay->blocks[id].live_ins) {
        hold(replay, placed->place, placed->value);
        replay->places[placed->place].stamp = replay->visit;
    }
    for (uint32_t i = replay->held.count; i-- > 0;)
        if (replay->places[replay->held.items[i]].stamp != replay->visit)
            release(replay, replay->held.items[i]);
    for_each_instruction (instruction, block) {
        replay_instruction(replay, block, instruction, point);
        point += 2;
    }
    for_each_edge (edge, block)
        if (edge->kind != EDGE_UNWIND)
            leave_by(replay, edge);
}

// If that takes too long, nothing is taken to last from one block to the next.
static void settle_blocks(Replay *replay) {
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

// ---- The whole ----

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
    settle_blocks(replay);

    while (replay->held.count)
        release(replay, array_last(&replay->held));
    replay->is_last_round = true;
    replay->now = 0;
    array_for_each (placed, &replay->blocks[0].live_ins)
        hold(replay, placed->place, placed->value);
    array_for_each (id, &machine->layout)
        replay_block(replay, *id);
    replay->now = 2 * (code->addresses.count - 1);
    while (replay->held.count)
        release(replay, array_last(&replay->held));
}

// The frame is there except within a tail call, for which a debugger shows a frame all the same.
static void add_frame_ranges(Replay *replay) {
    const DebugCode *code = replay->code;
    ProgramPoint start = 0;
    for (uint32_t i = 1; i < code->addresses.count; i++) {
        const MachineInstruction *instruction = code->addresses.items[i].instruction;
        ProgramPoint end = 2 * i + (instruction != NULL);
        if ((instruction && !is_tail_call(instruction)) || start == end)
            continue;
        array_push(code->arena, &replay->location_ranges,
                   (ValueRange){FRAME_VALUE, {{start, end}, FIRST_SLOT_PLACE}});
        start = end + 1;
    }
}

// Where a value is in several places, the one that had it first serves for as long as it lasts.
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
