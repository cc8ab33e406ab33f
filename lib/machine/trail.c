// Naming the values that matter, and noting what the allocator does with them.
#include "machine/trail.h"
#include "support/sort.h"

VReg trail_resolve(const Trail *trail, VReg reg) {
    while (reg < trail->equals.count && trail->equals.items[reg] != NO_VREG)
        reg = trail->equals.items[reg];
    return reg;
}

void trail_replaced(MachineFunction *machine, VReg removed, VReg equal) {
    IndexArray *equals = &machine->trail->equals;
    while (equals->count <= removed)
        array_push(machine->arena, equals, NO_VREG);
    equal = trail_resolve(machine->trail, equal);
    if (equal != removed)
        equals->items[removed] = equal;
}

static Note *note_of(const MachineFunction *machine, const MachineInstruction *instruction) {
    return &machine->trail->notes.items[instruction->note];
}

Note *trail_add_note(MachineFunction *machine, MachineInstruction *instruction) {
    Trail *trail = machine->trail;
    if (trail->notes.count >> NOTE_BITS)
        machine_unsupported(machine, "debug information for so long a function");
    instruction->note = trail->notes.count & low_mask(NOTE_BITS);
    array_push(machine->arena, &trail->notes, (Note){0});
    return &array_last(&trail->notes);
}

// ---- Before allocation ----

static const RegisterClass *class_of(const MachineFunction *machine, VReg reg) {
    return &machine->tables->classes[machine->classes.items[reg]];
}

// A copy has the name of what it copies.
static void merge_copies(MachineFunction *machine) {
    array_for_each (block, &machine->blocks) {
        for_each_instruction (copy, block) {
            if (copy->opcode != MACHINE_COPY || copy->operands[1].kind != OPERAND_VIRTUAL)
                continue;
            VReg to = copy->operands[0].index, from = copy->operands[1].index;
            if (class_of(machine, to)->spill_size == class_of(machine, from)->spill_size &&
                units_overlap(class_of(machine, to)->units, class_of(machine, from)->units))
                trail_replaced(machine, to, from);
        }
    }
}

static void name_source(Trail *trail, Source *source) {
    if (source->kind == SOURCE_VIRTUAL) {
        source->kind = SOURCE_NAME;
        source->index = trail->names[source->index];
    }
    if (source->kind == SOURCE_NAME) {
        trail->name_sizes[source->index] = 1;
        trail->has_names = true;
    }
}

static void name_registers(MachineFunction *machine) {
    Trail *trail = machine->trail;
    uint32_t count = machine->classes.count;
    trail->names = arena_new(machine->arena, ValueName, count);
    trail->name_count = FIRST_VIRTUAL_NAME + count;
    trail->name_sizes = arena_zeroed(machine->arena, uint8_t, trail->name_count);
    for (VReg reg = 0; reg < count; reg++)
        trail->names[reg] = FIRST_VIRTUAL_NAME + reg;
    const MachineInstruction *first = machine->blocks.items[0].instructions;
    if (first->opcode == MACHINE_INCOMING)
        for_each_operand (operand, first)
            trail->names[operand->index] = operand->constraint;
    for (VReg reg = 0; reg < count; reg++)
        trail->names[reg] = trail->names[trail_resolve(trail, reg)];

    array_for_each (part, &trail->parts)
        name_source(trail, &part->source);
    array_for_each (argument, &trail->arguments)
        for (size_t i = 0; i < COUNT_OF(argument->sources); i++)
            name_source(trail, &argument->sources[i]);
    for (VReg reg = 0; reg < count; reg++) {
        uint8_t *size = &trail->name_sizes[trail->names[reg]];
        if (*size == 0)
            trail->names[reg] = NO_NAME;
        else if (trail_resolve(trail, reg) == reg)
            *size = class_of(machine, reg)->spill_size;
    }
}

static void note_results(MachineFunction *machine, MachineInstruction *instruction) {
    const ValueName *names = machine->trail->names;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_DEFINES) ||
            !names[operand->index])
            continue;
        Note *note = instruction->note ? note_of(machine, instruction)
                                       : trail_add_note(machine, instruction);
        if (!note->results)
            note->results = arena_new(machine->arena, Holding, instruction->operand_count - i);
        note->results[note->result_count++] = (Holding){i, names[operand->index]};
    }
}

void trail_before_allocation(MachineFunction *machine) {
    Trail *trail = machine->trail;
    trail->block_count = machine->blocks.count;
    trail->entry_lengths = arena_zeroed(machine->arena, uint32_t, trail->block_count);
    merge_copies(machine);
    name_registers(machine);
    if (!trail->has_names)
        return;
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            note_results(machine, instruction);
}

// ---- During it ----

// Whether the second register can stand in for the first.
static bool are_alike(const MachineFunction *machine, Register a, Register b) {
    for (unsigned class_id = 0; class_id < machine->tables->class_count; class_id++)
        if (machine_class_has(machine, (ClassId)class_id, a) &&
            machine_class_has(machine, (ClassId)class_id, b))
            return true;
    return false;
}

void trail_move(MachineFunction *machine, ClassId class_id, Place to, Place from) {
    Note *note = trail_add_note(machine, &array_last(&machine->emitted));
    note->to = to;
    note->from = from;
    if (is_slot(to) || is_slot(from) || are_alike(machine, (Register)from, (Register)to))
        note->move_size = machine->tables->classes[class_id].spill_size;
}

void trail_entry(MachineFunction *machine, BlockId block, Place place, VReg reg,
                 bool is_parameter) {
    Trail *trail = machine->trail;
    if (place != NOWHERE && trail->names[reg])
        array_push(machine->arena, &trail->entries,
                   (EntryHolding){block, {place, trail->names[reg]}, is_parameter});
}

// ---- After it ----

static void place_results(MachineFunction *machine, const MachineInstruction *instruction,
                          Note *note) {
    note->results = arena_copy(machine->arena, Holding, note->results, note->result_count);
    for (Holding *result = note->results; result != note->results + note->result_count; result++) {
        const MachineOperand *operand = &instruction->operands[result->place];
        bool is_placed = operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_SLOT;
        result->place = operand->index + (operand->kind == OPERAND_SLOT ? FIRST_SLOT_PLACE : 0);
        if (!is_placed || !(operand->role & ROLE_DEFINES))
            result->place = NOWHERE;
    }
}

// Moves and remade values belong with what follows them. So does what has been hoisted, since the
// program may never come to where it was. All that lies on an edge has `origin`.
static void find_origins(MachineFunction *machine, const MachineBlock *block, bool is_edge,
                         ValueId origin) {
    const Trail *trail = machine->trail;
    BlockId home = NO_BLOCK;
    bool has_strayed = false;
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        const MachineInstruction *instruction = &block->instructions[i];
        Note *note = note_of(machine, instruction);
        ValueId own = is_edge || note->to ||
                              (instruction->properties & PROPERTY_REMATERIALIZABLE) ||
                              !origin_is_instruction(instruction->origin)
                          ? NO_VALUE
                          : instruction->origin.value;
        if (own != NO_VALUE &&
            (home == NO_BLOCK || (instruction->properties & (PROPERTY_STORES | PROPERTY_CALLS))))
            home = trail->blocks[own];
        if (own != NO_VALUE && flow_dominates(&trail->function->flow, trail->blocks[own], home)) {
            origin = own;
            has_strayed = trail->blocks[own] != home;
        }
        note->origin = origin;
        note->position = origin == NO_VALUE
                             ? NO_POSITION
                             : trail->function->instructions.items[origin].debug_location;
        note->has_strayed = has_strayed || is_edge;
    }
}

static void renew_notes(MachineFunction *machine, BlockId id) {
    const Trail *trail = machine->trail;
    const MachineBlock *block = &machine->blocks.items[id];
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        MachineInstruction *instruction = &block->instructions[i];
        Note note = *note_of(machine, instruction);
        note.origin = NO_VALUE;
        note.position = NO_POSITION;
        note.block = id;
        note.opcode = instruction->opcode;
        note.is_past_entry = id >= trail->block_count || i >= trail->entry_lengths[id];
        if (note.result_count)
            place_results(machine, instruction, &note);
        *trail_add_note(machine, instruction) = note;
    }
}

static void sort_entries(MachineFunction *machine) {
    Trail *trail = machine->trail;
    uint32_t count = trail->entries.count;
    const EntryHolding *entries =
        arena_copy(machine->arena, EntryHolding, trail->entries.items, count);
    SortItem *order = arena_new(machine->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(entries[i].block, i);
    sort_items(order, count, machine->arena);
    for (uint32_t i = 0; i < count; i++)
        trail->entries.items[i] = entries[sort_value(order[i])];
}

void trail_after_allocation(MachineFunction *machine) {
    Trail *trail = machine->trail;
    const MachineBlock *blocks = machine->blocks.items;
    uint32_t count = 0;
    array_for_each (block, &machine->blocks)
        count += block->instruction_count;
    array_reserve(machine->arena, &trail->notes, count);
    trail->first_block_note = trail->notes.count;
    for (BlockId id = 0; id < machine->blocks.count; id++)
        renew_notes(machine, id);
    trail->end_block_note = trail->notes.count;
    for (BlockId id = 0; id < trail->block_count; id++) {
        if (blocks[id].instruction_count == 0)
            continue;
        find_origins(machine, &blocks[id], false, NO_VALUE);
        for_each_edge (edge, &blocks[id])
            if (edge->target >= trail->block_count)
                find_origins(machine, &blocks[edge->target], true,
                             note_of(machine, block_terminator(&blocks[id]))->origin);
    }
    sort_entries(machine);
}

// ---- Later passes ----

void trail_expanded(MachineFunction *machine, const MachineInstruction *instruction,
                    uint32_t first) {
    for (uint32_t i = first; i < machine->emitted.count; i++)
        if (machine->emitted.items[i].note)
            return;
    if (machine->emitted.count > first)
        array_last(&machine->emitted).note = instruction->note;
}

void trail_absorbed(MachineFunction *machine, const MachineInstruction *kept,
                    const MachineInstruction *removed) {
    Note *note = note_of(machine, kept);
    const Note *other = note_of(machine, removed);
    if (!note->absorbed && note->block == other->block &&
        note->is_past_entry == other->is_past_entry)
        note->absorbed = removed->note;
}

// What the two agree on, if they are in one scope.
static uint32_t merge_positions(MachineFunction *machine, uint32_t first, uint32_t second) {
    FunctionDebug *debug = machine->trail->function->debug;
    if (first == NO_POSITION || second == NO_POSITION)
        return NO_POSITION;
    SourcePosition merged = debug->positions.items[first], other = debug->positions.items[second];
    if (merged.scope != other.scope || merged.inlined_at != other.inlined_at)
        return NO_POSITION;
    merged.line = merged.line == other.line ? merged.line : 0;
    merged.column = merged.line && merged.column == other.column ? merged.column : 0;
    array_push(machine->arena, &debug->positions, merged);
    return debug->positions.count - 1;
}

static void merge_arguments(Trail *trail, Note *kept, const Note *removed) {
    if (kept->argument_count != removed->argument_count) {
        kept->argument_count = 0;
        return;
    }
    for (uint32_t i = 0; i < kept->argument_count; i++) {
        Argument *own = &trail->arguments.items[kept->first_argument + i];
        const Argument *other = &trail->arguments.items[removed->first_argument + i];
        for (size_t way = 0; way < COUNT_OF(own->sources); way++) {
            const Source *a = &own->sources[way], *b = &other->sources[way];
            if (own->reg != other->reg || own->extended_from != other->extended_from ||
                own->is_signed != other->is_signed || a->kind != b->kind || a->index != b->index ||
                a->offset != b->offset || a->symbol != b->symbol)
                own->sources[way].kind = SOURCE_NONE;
        }
    }
}

// A move is the same on any path, but a result is not.
void trail_merged(MachineFunction *machine, MachineInstruction *kept,
                  const MachineInstruction *removed) {
    Note note = *note_of(machine, kept);
    const Note *other = note_of(machine, removed);
    note.origin = NO_VALUE;
    note.position = merge_positions(machine, note.position, other->position);
    note.block = NO_BLOCK;
    note.is_shared = true;
    merge_arguments(machine->trail, &note, other);
    if (note.to != other->to || note.from != other->from || note.result_count ||
        other->result_count)
        note.opcode = MACHINE_DELETED; // so it is not what was noted
    note.result_count = 0;
    note.absorbed = NO_NOTE;
    *trail_add_note(machine, kept) = note;
}
