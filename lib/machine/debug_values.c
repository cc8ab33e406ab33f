// Numbering the tracked values, and annotating instructions with what the register allocator and
// later passes do to them. The header explains the whole scheme.
#include "machine/debug_values.h"
#include "support/sort.h"

enum { LEAST_VALUE_SIZE = 1 };

VReg follow_replacements(const DebugTracker *tracker, VReg reg) {
    while (reg < tracker->replacements.count && tracker->replacements.items[reg] != NO_VREG)
        reg = tracker->replacements.items[reg];
    return reg;
}

void track_replacement(MachineFunction *machine, VReg removed, VReg equal) {
    IndexArray *replacements = &machine->debug_tracker->replacements;
    while (replacements->count <= removed)
        array_push(machine->arena, replacements, NO_VREG);
    equal = follow_replacements(machine->debug_tracker, equal);
    if (equal != removed)
        replacements->items[removed] = equal;
}

static Annotation *annotation_of(const MachineFunction *machine,
                                 const MachineInstruction *instruction) {
    return &machine->debug_tracker->annotations.items[instruction->annotation];
}

Annotation *add_annotation(MachineFunction *machine, MachineInstruction *instruction) {
    DebugTracker *tracker = machine->debug_tracker;
    if (tracker->annotations.count >> ANNOTATION_BITS)
        machine_unsupported(machine, "debug information for so long a function");
    instruction->annotation = tracker->annotations.count & low_mask(ANNOTATION_BITS);
    array_push(machine->arena, &tracker->annotations, (Annotation){0});
    return &array_last(&tracker->annotations);
}

// ---- Before allocation ----

static const RegisterClass *class_of(const MachineFunction *machine, VReg reg) {
    return &machine->tables->classes[machine->classes.items[reg]];
}

// Makes the result of each copy the same value as its source, unless the copy changes the size or
// goes to another kind of register.
static void merge_copies(MachineFunction *machine) {
    array_for_each (block, &machine->blocks) {
        for_each_instruction (copy, block) {
            if (copy->opcode != MACHINE_COPY || copy->operands[1].kind != OPERAND_VIRTUAL)
                continue;
            VReg to = copy->operands[0].index, from = copy->operands[1].index;
            if (class_of(machine, to)->spill_size == class_of(machine, from)->spill_size &&
                units_overlap(class_of(machine, to)->units, class_of(machine, from)->units))
                track_replacement(machine, to, from);
        }
    }
}

// Rewrites a source in terms of machine values, and marks its value as tracked by giving it a size.
// The true size follows in number_registers.
static void number_source(DebugTracker *tracker, Source *source) {
    if (source->kind == SOURCE_VIRTUAL) {
        source->kind = SOURCE_MACHINE_VALUE;
        source->index = tracker->values_of[source->index];
    }
    if (source->kind == SOURCE_MACHINE_VALUE) {
        tracker->value_sizes[source->index] = LEAST_VALUE_SIZE;
        tracker->has_values = true;
    }
}

// Gives each virtual register its machine value number. An incoming argument has the number of the
// register in which it arrives, and a replaced register has that of its replacement. A register
// that no source mentions is not tracked.
static void number_registers(MachineFunction *machine) {
    DebugTracker *tracker = machine->debug_tracker;
    uint32_t count = machine->classes.count;
    tracker->values_of = arena_new(machine->arena, MachineValue, count);
    tracker->value_count = FIRST_VIRTUAL_VALUE + count;
    tracker->value_sizes = arena_zeroed(machine->arena, uint8_t, tracker->value_count);
    for (VReg reg = 0; reg < count; reg++)
        tracker->values_of[reg] = FIRST_VIRTUAL_VALUE + reg;
    const MachineInstruction *first = machine->blocks.items[0].instructions;
    if (first->opcode == MACHINE_INCOMING)
        for_each_operand (operand, first)
            tracker->values_of[operand->index] = operand->constraint;
    for (VReg reg = 0; reg < count; reg++)
        tracker->values_of[reg] = tracker->values_of[follow_replacements(tracker, reg)];

    array_for_each (part, &tracker->parts)
        number_source(tracker, &part->source);
    array_for_each (argument, &tracker->arguments)
        for (size_t i = 0; i < COUNT_OF(argument->sources); i++)
            number_source(tracker, &argument->sources[i]);
    for (VReg reg = 0; reg < count; reg++) {
        uint8_t *size = &tracker->value_sizes[tracker->values_of[reg]];
        if (*size == 0)
            tracker->values_of[reg] = NO_MACHINE_VALUE;
        else if (follow_replacements(tracker, reg) == reg)
            *size = class_of(machine, reg)->spill_size;
    }
}

// Lists the tracked values that the instruction defines, each with the index of its operand.
static void annotate_results(MachineFunction *machine, MachineInstruction *instruction) {
    const MachineValue *values_of = machine->debug_tracker->values_of;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_DEFINES) ||
            !values_of[operand->index])
            continue;
        Annotation *annotation = instruction->annotation ? annotation_of(machine, instruction)
                                                         : add_annotation(machine, instruction);
        if (!annotation->results)
            annotation->results =
                arena_new(machine->arena, PlacedValue, instruction->operand_count - i);
        annotation->results[annotation->result_count++] =
            (PlacedValue){i, values_of[operand->index]};
    }
}

void track_before_allocation(MachineFunction *machine) {
    DebugTracker *tracker = machine->debug_tracker;
    tracker->block_count = machine->blocks.count;
    tracker->edge_move_counts = arena_zeroed(machine->arena, uint32_t, tracker->block_count);
    merge_copies(machine);
    number_registers(machine);
    if (!tracker->has_values)
        return;
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            annotate_results(machine, instruction);
}

// ---- During allocation ----

// A value has the same representation in two registers only if some class contains both.
static bool share_a_class(const MachineFunction *machine, Register a, Register b) {
    for (unsigned class_id = 0; class_id < machine->tables->class_count; class_id++)
        if (machine_class_has(machine, (ClassId)class_id, a) &&
            machine_class_has(machine, (ClassId)class_id, b))
            return true;
    return false;
}

void track_move(MachineFunction *machine, ClassId class_id, Place to, Place from) {
    Annotation *annotation = add_annotation(machine, &array_last(&machine->emitted));
    annotation->to = to;
    annotation->from = from;
    if (is_slot(to) || is_slot(from) || share_a_class(machine, (Register)from, (Register)to))
        annotation->move_size = machine->tables->classes[class_id].spill_size;
}

void track_live_in(MachineFunction *machine, BlockId block, Place place, VReg reg,
                   bool is_parameter) {
    DebugTracker *tracker = machine->debug_tracker;
    if (place != NOWHERE && tracker->values_of[reg])
        array_push(machine->arena, &tracker->live_ins,
                   (LiveIn){block, {place, tracker->values_of[reg]}, is_parameter});
}

// ---- After allocation ----

// Replaces each result's operand index by the register or slot that the operand was given. The
// results are copied first, since the allocator may have duplicated the instruction, and the
// duplicates share them.
static void place_results(MachineFunction *machine, const MachineInstruction *instruction,
                          Annotation *annotation) {
    annotation->results =
        arena_copy(machine->arena, PlacedValue, annotation->results, annotation->result_count);
    for (PlacedValue *result = annotation->results;
         result != annotation->results + annotation->result_count; result++) {
        const MachineOperand *operand = &instruction->operands[result->place];
        bool is_placed = operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_SLOT;
        result->place = operand->index + (operand->kind == OPERAND_SLOT ? FIRST_SLOT_PLACE : 0);
        if (!is_placed || !(operand->role & ROLE_DEFINES))
            result->place = NOWHERE;
    }
}

// The IR instruction that a machine instruction counts as, or NO_VALUE. A move or a rematerialised
// value has none, since it merely prepares for the instruction after it.
static ValueId own_origin(const MachineInstruction *instruction, const Annotation *annotation) {
    bool only_prepares =
        annotation->to != NOWHERE || (instruction->properties & PROPERTY_REMATERIALIZABLE);
    return only_prepares || !origin_is_instruction(instruction->origin) ? NO_VALUE
                                                                        : instruction->origin.value;
}

// Decides for each instruction of the block which IR instruction's line and variables to show.
//
// The walk goes backwards, and an instruction with no usable origin takes that of the next one.
// `home` is the IR block that the code has reached, as told by the block's last instruction and by
// stores and calls, which no pass moves between blocks. An origin whose block does not dominate
// `home` was hoisted. It is not usable, because the program may never get there. An origin in a
// block that strictly dominates `home` was sunk, and is marked as displaced.
//
// `origin` serves until a better one is found, and for all of a block that was put on an edge.
static void find_origins(MachineFunction *machine, const MachineBlock *block, bool is_edge,
                         ValueId origin) {
    const DebugTracker *tracker = machine->debug_tracker;
    BlockId home = NO_BLOCK;
    bool is_displaced = false;
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        const MachineInstruction *instruction = &block->instructions[i];
        Annotation *annotation = annotation_of(machine, instruction);
        ValueId own = is_edge ? NO_VALUE : own_origin(instruction, annotation);
        if (own != NO_VALUE &&
            (home == NO_BLOCK || (instruction->properties & (PROPERTY_STORES | PROPERTY_CALLS))))
            home = tracker->blocks[own];
        if (own != NO_VALUE &&
            flow_dominates(&tracker->function->flow, tracker->blocks[own], home)) {
            origin = own;
            is_displaced = tracker->blocks[own] != home;
        }
        annotation->origin = origin;
        annotation->position = origin == NO_VALUE
                                   ? NO_POSITION
                                   : tracker->function->instructions.items[origin].debug_location;
        annotation->is_displaced = is_displaced || is_edge;
    }
}

// Gives each instruction of the block a fresh annotation of its own. These are consecutive, so they
// keep the block's order as allocated, whatever later passes do to the instructions.
static void renew_annotations(MachineFunction *machine, BlockId id) {
    const DebugTracker *tracker = machine->debug_tracker;
    const MachineBlock *block = &machine->blocks.items[id];
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        MachineInstruction *instruction = &block->instructions[i];
        Annotation annotation = *annotation_of(machine, instruction);
        annotation.origin = NO_VALUE;
        annotation.position = NO_POSITION;
        annotation.block = id;
        annotation.opcode = instruction->opcode;
        annotation.follows_edge_moves =
            id >= tracker->block_count || i >= tracker->edge_move_counts[id];
        if (annotation.result_count)
            place_results(machine, instruction, &annotation);
        *add_annotation(machine, instruction) = annotation;
    }
}

static void sort_live_ins(MachineFunction *machine) {
    DebugTracker *tracker = machine->debug_tracker;
    uint32_t count = tracker->live_ins.count;
    const LiveIn *live_ins = arena_copy(machine->arena, LiveIn, tracker->live_ins.items, count);
    SortItem *order = arena_new(machine->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(live_ins[i].block, i);
    sort_items(order, count, machine->arena);
    for (uint32_t i = 0; i < count; i++)
        tracker->live_ins.items[i] = live_ins[sort_value(order[i])];
}

void track_after_allocation(MachineFunction *machine) {
    DebugTracker *tracker = machine->debug_tracker;
    const MachineBlock *blocks = machine->blocks.items;
    uint32_t count = 0;
    array_for_each (block, &machine->blocks)
        count += block->instruction_count;
    array_reserve(machine->arena, &tracker->annotations, count);
    tracker->first_block_annotation = tracker->annotations.count;
    for (BlockId id = 0; id < machine->blocks.count; id++)
        renew_annotations(machine, id);
    tracker->end_block_annotation = tracker->annotations.count;
    for (BlockId id = 0; id < tracker->block_count; id++) {
        if (blocks[id].instruction_count == 0)
            continue;
        find_origins(machine, &blocks[id], false, NO_VALUE);
        for_each_edge (edge, &blocks[id])
            if (edge->target >= tracker->block_count)
                find_origins(machine, &blocks[edge->target], true,
                             annotation_of(machine, block_terminator(&blocks[id]))->origin);
    }
    sort_live_ins(machine);
}

// ---- Later passes ----

void track_expansion(MachineFunction *machine, const MachineInstruction *instruction,
                     uint32_t first) {
    for (uint32_t i = first; i < machine->emitted.count; i++)
        if (machine->emitted.items[i].annotation)
            return;
    if (machine->emitted.count > first)
        array_last(&machine->emitted).annotation = instruction->annotation;
}

void track_absorption(MachineFunction *machine, const MachineInstruction *kept,
                      const MachineInstruction *removed) {
    Annotation *annotation = annotation_of(machine, kept);
    const Annotation *other = annotation_of(machine, removed);
    if (!annotation->absorbed && annotation->block == other->block &&
        annotation->follows_edge_moves == other->follows_edge_moves)
        annotation->absorbed = removed->annotation;
}

// A position with only what the two agree on: a line or column that differs becomes 0. There is
// none if they are in different scopes.
static uint32_t merge_positions(MachineFunction *machine, uint32_t first, uint32_t second) {
    FunctionDebug *debug = machine->debug_tracker->function->debug;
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

// Forgets each description of an argument on which the two calls disagree.
static void merge_arguments(DebugTracker *tracker, Annotation *kept, const Annotation *removed) {
    if (kept->argument_count != removed->argument_count) {
        kept->argument_count = 0;
        return;
    }
    for (uint32_t i = 0; i < kept->argument_count; i++) {
        CallSiteArgument *own = &tracker->arguments.items[kept->first_argument + i];
        const CallSiteArgument *other = &tracker->arguments.items[removed->first_argument + i];
        for (size_t which = 0; which < COUNT_OF(own->sources); which++) {
            const Source *a = &own->sources[which], *b = &other->sources[which];
            if (own->reg != other->reg || own->extended_from != other->extended_from ||
                own->is_signed != other->is_signed || a->kind != b->kind || a->index != b->index ||
                a->offset != b->offset || a->symbol != b->symbol)
                own->sources[which].kind = SOURCE_NONE;
        }
    }
}

// The merged instruction keeps only what is true on both paths. A move between the same two places
// is still that move, but a result is a different value on each path, so results are dropped.
void track_merge(MachineFunction *machine, MachineInstruction *kept,
                 const MachineInstruction *removed) {
    Annotation annotation = *annotation_of(machine, kept);
    const Annotation *other = annotation_of(machine, removed);
    annotation.origin = NO_VALUE;
    annotation.position = merge_positions(machine, annotation.position, other->position);
    annotation.block = NO_BLOCK;
    annotation.is_merged = true;
    merge_arguments(machine->debug_tracker, &annotation, other);
    if (annotation.to != other->to || annotation.from != other->from || annotation.result_count ||
        other->result_count)
        annotation.opcode = MACHINE_DELETED; // matches no instruction, so its effect is unknown
    annotation.result_count = 0;
    annotation.absorbed = NO_ANNOTATION;
    *add_annotation(machine, kept) = annotation;
}
