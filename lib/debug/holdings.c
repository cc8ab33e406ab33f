// What each register and slot holds, at each point of the finished code.
//
// The allocator's notes are replayed along every edge until nothing changes. A place holds a value
// at the start of a block if it does on each way in, or if the allocator said so. A value stays
// after its last use, until its place is overwritten. What an instruction overwrites is read from
// the instruction itself, whatever has become of it since it was noted.
#include "debug/code.h"
#include "support/sort.h"

// Slots beyond this many holdings are forgotten from one block to the next.
enum { MOST_HOLDINGS = 256 };

typedef struct PlaceState {
    ValueName name;
    uint32_t index; // in Replay.held
    CodePoint since;
    uint32_t stamp;    // of the latest visit to a block that starts with this holding
    BlockId unsure_in; // an allocated block in which a store to this slot has gone missing
} PlaceState;

// A block as it was allocated.
typedef struct NotedBlock {
    uint32_t first_note, end_note;
    uint32_t first_survivor, first_past_entry; // notes, or NO_NOTE
    uint32_t first_entry, end_entry;           // in Trail.entries
} NotedBlock;

typedef struct BlockState {
    ARRAY(Holding) holdings; // on entry
    bool is_reached, is_pending;
} BlockState;

typedef struct NamedStay {
    ValueName name;
    Stay stay;
} NamedStay;

typedef struct Replay {
    DebugCode *code;
    const TargetTables *tables;
    NotedBlock *noted;
    bool *survives; // for each note
    BlockState *blocks;

    PlaceState *places;
    IndexArray held;
    uint32_t *copies; // of each name
    UnitSet held_units;
    Register owners[MAX_UNITS];
    uint32_t visit;

    CodePoint now;
    bool is_last_round; // which lists the stays
    ARRAY(NamedStay) stays;
} Replay;

// ---- Places ----

static void release(Replay *replay, Place place) {
    PlaceState *state = &replay->places[place];
    if (!state->name)
        return;
    if (replay->is_last_round && state->since < replay->now)
        array_push(replay->code->arena, &replay->stays,
                   (NamedStay){state->name, {{state->since, replay->now}, place}});
    Place last = replay->held.items[state->index] = array_pop(&replay->held);
    replay->places[last].index = state->index;
    replay->copies[state->name]--;
    state->name = NO_NAME;
    if (!is_slot(place))
        replay->held_units =
            units_without(replay->held_units, replay->tables->registers[place].unit_set);
}

static void release_units(Replay *replay, UnitSet units) {
    for_each_unit (unit, units_common(units, replay->held_units))
        release(replay, replay->owners[unit]);
}

static void release_name(Replay *replay, ValueName name) {
    for (uint32_t i = replay->held.count; replay->copies[name] && i-- > 0;)
        if (replay->places[replay->held.items[i]].name == name)
            release(replay, replay->held.items[i]);
}

static void release_slots(Replay *replay) {
    for (uint32_t i = replay->held.count; i-- > 0;)
        if (is_slot(replay->held.items[i]))
            release(replay, replay->held.items[i]);
}

static void hold(Replay *replay, Place place, ValueName name) {
    PlaceState *state = &replay->places[place];
    if (state->name == name)
        return;
    release(replay, place);
    if (!name)
        return;
    if (!is_slot(place)) {
        const RegisterInfo *reg = &replay->tables->registers[place];
        release_units(replay, reg->unit_set);
        replay->held_units = units_union(replay->held_units, reg->unit_set);
        for (unsigned i = 0; i < reg->unit_count; i++)
            replay->owners[reg->units[i]] = (Register)place;
    }
    state->name = name;
    state->since = replay->now;
    state->index = replay->held.count;
    array_push(replay->code->arena, &replay->held, place);
    replay->copies[name]++;
}

static void claim(Replay *replay, const Note *note, Holding holding) {
    BlockId unsure_in = replay->places[holding.place].unsure_in;
    bool is_sure = unsure_in == NO_BLOCK || (unsure_in != note->block && !note->is_shared);
    hold(replay, holding.place, is_sure ? holding.name : NO_NAME);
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
    const NotedBlock *noted = &replay->noted[block];
    for (uint32_t index = noted->first_note; index < noted->end_note; index++) {
        const Note *note = &replay->code->trail->notes.items[index];
        if (replay->survives[index])
            continue;
        doubt_slot(replay, note->to, block);
        for (uint32_t i = 0; i < note->result_count; i++)
            doubt_slot(replay, note->results[i].place, block);
    }
}

// Any place that has such a result has it from an earlier iteration.
static void forget_lost_results(Replay *replay, uint32_t index, const NotedBlock *noted) {
    while (index-- > noted->first_note && !replay->survives[index]) {
        const Note *note = &replay->code->trail->notes.items[index];
        for (uint32_t i = 0; i < note->result_count; i++)
            release_name(replay, note->results[i].name);
    }
}

// ---- Instructions ----

static void begin_note(Replay *replay, const MachineInstruction *instruction) {
    uint32_t index = instruction->note;
    const Trail *trail = replay->code->trail;
    const Note *note = &trail->notes.items[index];
    const NotedBlock *noted = &replay->noted[note->block];
    if (index == noted->first_survivor)
        doubt_lost_stores(replay, note->block);
    for (uint32_t i = noted->first_entry; index == noted->first_past_entry && i < noted->end_entry;
         i++) {
        const EntryHolding *entry = &trail->entries.items[i];
        if (entry->is_parameter)
            release_name(replay, entry->holding.name);
        if (!is_predicated(replay->code, instruction))
            claim(replay, note, entry->holding);
    }
    forget_lost_results(replay, index, noted);
}

// Whether it may overwrite a register before its end.
static bool is_sequence(const MachineFunction *machine, const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    unsigned code_unit = machine->target->patch->code_unit;
    return (instruction->properties & PROPERTY_CALLS) ||
           (code_unit > 1 && info->size > code_unit) || info->has_several_steps;
}

static bool is_among(const Replay *replay, Place place, UnitSet units) {
    return is_slot(place) || units_overlap(replay->tables->registers[place].unit_set, units);
}

// What a move leaves in its destination, if it is still the move that was noted.
static ValueName moved_name(const Replay *replay, const MachineInstruction *instruction,
                            const Note *note) {
    const DebugCode *code = replay->code;
    ValueName name = replay->places[note->from].name;
    if (!name || note->move_size < code->trail->name_sizes[name] ||
        ((note->is_shared || (!is_slot(note->to) && !is_slot(note->from))) &&
         instruction->opcode != note->opcode))
        return NO_NAME;
    return is_among(replay, note->from, machine_units_read(code->machine, instruction)) ? name
                                                                                        : NO_NAME;
}

static void overwrite(Replay *replay, const MachineInstruction *instruction, UnitSet written,
                      CodePoint start) {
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
    const Note *note = note_at(replay->code, instruction);
    if (note->is_shared && note->opcode != instruction->opcode &&
        (instruction->properties & (PROPERTY_STORES | PROPERTY_EFFECTS)) &&
        !(instruction->properties & PROPERTY_CALLS))
        release_slots(replay);
}

static void leave_by(Replay *replay, const MachineEdge *edge);

// A predicated instruction may have done nothing, so it only casts doubt.
static void end_note(Replay *replay, const MachineInstruction *instruction, const Note *note,
                     ValueName moved, UnitSet written) {
    if (!note->to && note->result_count == 0)
        return;
    bool is_sure = !is_predicated(replay->code, instruction);
    if (note->to && is_among(replay, note->to, written))
        claim(replay, note, (Holding){note->to, is_sure ? moved : NO_NAME});
    for (const Holding *result = note->results; result != note->results + note->result_count;
         result++) {
        if (!(instruction->properties & PROPERTY_REMATERIALIZABLE))
            release_name(replay, result->name);
        if (is_among(replay, result->place, written))
            claim(replay, note, (Holding){result->place, is_sure ? result->name : NO_NAME});
    }
}

static void replay_instruction(Replay *replay, const MachineBlock *block,
                               const MachineInstruction *instruction, CodePoint start) {
    const Note *note = note_at(replay->code, instruction);
    const Note *absorbed = &replay->code->trail->notes.items[note->absorbed];
    replay->now = start;
    if (note->block != NO_BLOCK)
        begin_note(replay, instruction);
    ValueName moved = moved_name(replay, instruction, note);
    ValueName also_moved = moved_name(replay, instruction, absorbed);
    UnitSet written = machine_units_written(replay->code->machine, instruction);
    overwrite(replay, instruction, written, start);
    for (uint32_t i = 1; (instruction->flags & MACHINE_LEAVES_BLOCK) && i < block->edge_count; i++)
        leave_by(replay, &block->edges[i]);
    end_note(replay, instruction, note, moved, written);
    end_note(replay, instruction, absorbed, also_moved, written);
}

// ---- Blocks ----

static void leave_by(Replay *replay, const MachineEdge *edge) {
    BlockState *target = &replay->blocks[edge->target];
    if (replay->is_last_round)
        return;
    if (!target->is_reached) {
        target->is_reached = target->is_pending = true;
        array_reserve(replay->code->arena, &target->holdings,
                      MIN(replay->held.count, MOST_HOLDINGS));
        for (uint32_t i = replay->held.count; i-- > 0;) {
            Place place = replay->held.items[i];
            if (!is_slot(place) || target->holdings.count < MOST_HOLDINGS)
                array_push(replay->code->arena, &target->holdings,
                           (Holding){place, replay->places[place].name});
        }
        return;
    }
    uint32_t kept = 0;
    array_for_each (holding, &target->holdings)
        if (replay->places[holding->place].name == holding->name)
            target->holdings.items[kept++] = *holding;
    target->is_pending |= kept < target->holdings.count;
    target->holdings.count = kept;
}

static void replay_block(Replay *replay, BlockId id) {
    const MachineBlock *block = &replay->code->machine->blocks.items[id];
    CodePoint point = replay->now = 2 * replay->code->first_stops[id];
    replay->visit++;
    array_for_each (holding, &replay->blocks[id].holdings) {
        hold(replay, holding->place, holding->name);
        replay->places[holding->place].stamp = replay->visit;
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
        replay->blocks[id].holdings.count = 0;
}

// ---- The whole ----

static void survey_notes(Replay *replay) {
    const DebugCode *code = replay->code;
    const Trail *trail = code->trail;
    replay->noted = arena_zeroed(code->arena, NotedBlock, code->machine->blocks.count);
    replay->survives = arena_zeroed(code->arena, bool, trail->notes.count);
    array_for_each (stop, &code->stops)
        if (stop->instruction)
            replay->survives[stop->instruction->note] = true;
    for (uint32_t index = trail->end_block_note; index-- > trail->first_block_note;) {
        const Note *note = &trail->notes.items[index];
        NotedBlock *noted = &replay->noted[note->block];
        noted->first_note = index;
        noted->end_note = MAX(noted->end_note, index + 1);
        if (replay->survives[index])
            noted->first_survivor = index;
        if (replay->survives[index] && note->is_past_entry)
            noted->first_past_entry = index;
    }
    array_for_each (stop, &code->stops)
        if (stop->instruction)
            replay->survives[note_at(code, stop->instruction)->absorbed] = true;
    for (uint32_t index = trail->entries.count; index-- > 0;) {
        NotedBlock *noted = &replay->noted[trail->entries.items[index].block];
        noted->first_entry = index;
        noted->end_entry = MAX(noted->end_entry, index + 1);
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
    replay->copies = arena_zeroed(code->arena, uint32_t, code->trail->name_count);
    survey_notes(replay);
    for (Place reg = 1; reg < machine->tables->register_count; reg++)
        if (code->trail->name_sizes[reg])
            array_push(code->arena, &replay->blocks[0].holdings, (Holding){reg, reg});
    settle_blocks(replay);

    while (replay->held.count)
        release(replay, array_last(&replay->held));
    replay->is_last_round = true;
    replay->now = 0;
    array_for_each (holding, &replay->blocks[0].holdings)
        hold(replay, holding->place, holding->name);
    array_for_each (id, &machine->layout)
        replay_block(replay, *id);
    replay->now = 2 * (code->stops.count - 1);
    while (replay->held.count)
        release(replay, array_last(&replay->held));
}

// The frame is there except within a tail call, for which a debugger shows a frame all the same.
static void add_frame_stays(Replay *replay) {
    const DebugCode *code = replay->code;
    CodePoint start = 0;
    for (uint32_t i = 1; i < code->stops.count; i++) {
        const MachineInstruction *instruction = code->stops.items[i].instruction;
        CodePoint end = 2 * i + (instruction != NULL);
        if ((instruction && !is_tail_call(instruction)) || start == end)
            continue;
        array_push(code->arena, &replay->stays,
                   (NamedStay){FRAME_NAME, {{start, end}, FIRST_SLOT_PLACE}});
        start = end + 1;
    }
}

// Where a value is in several places, the one that had it first serves for as long as it lasts.
static void index_stays(const Replay *replay) {
    DebugCode *code = replay->code;
    uint32_t count = replay->stays.count, kept = 0;
    const NamedStay *stays = replay->stays.items;
    SortItem *order = arena_new(code->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(stays[i].stay.range.start, i);
    sort_items(order, count, code->arena);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(stays[sort_value(order[i])].name, sort_value(order[i]));
    sort_items(order, count, code->arena);

    code->stays = arena_new(code->arena, Stay, count);
    code->stays_of = arena_zeroed(code->arena, Span, code->trail->name_count);
    for (uint32_t i = 0; i < count; i++) {
        Span *span = &code->stays_of[sort_key(order[i])];
        Stay stay = stays[sort_value(order[i])].stay;
        if (span->end)
            stay.range.start = MAX(stay.range.start, code->stays[kept - 1].range.end);
        else
            span->first = kept;
        if (stay.range.start < stay.range.end) {
            code->stays[kept++] = stay;
            span->end = kept;
        }
    }
}

void find_stays(DebugCode *code) {
    Replay replay = {.code = code, .tables = code->machine->tables};
    if (code->trail->has_names)
        replay_function(&replay);
    add_frame_stays(&replay);
    index_stays(&replay);
}

Place find_place(const DebugCode *code, ValueName name, CodePoint point, CodePoint *until) {
    uint32_t low = code->stays_of[name].first, high = code->stays_of[name].end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (code->stays[middle].range.end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == code->stays_of[name].end)
        return NOWHERE;
    const Stay *stay = &code->stays[low];
    bool has_begun = stay->range.start <= point;
    *until = MIN(*until, has_begun ? stay->range.end : stay->range.start);
    return has_begun ? stay->place : NOWHERE;
}
