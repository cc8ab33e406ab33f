// Opening a function for editing, and adding, moving and erasing its instructions.
#include "ir/rewrite/editor.h"

// ---- Constants ----

// Only the kinds that are quick to compare are shared. Any other has a ValueId for each use.
static bool is_shared(const Constant *constant) {
    const Constant *lane = constant->kind == CONSTANT_SPLAT ? constant->elements[0] : constant;
    return lane->kind == CONSTANT_SCALAR || lane->kind == CONSTANT_ZERO ||
           lane->kind == CONSTANT_UNDEFINED || lane->kind == CONSTANT_GLOBAL;
}

static uint32_t hash_constant(const Constant *constant) {
    uint64_t hash = (uintptr_t)constant->type;
    if (constant->kind == CONSTANT_SPLAT)
        constant = constant->elements[0];
    if (constant->kind == CONSTANT_GLOBAL)
        hash = hash_word(hash_word(hash, constant->global->number), (uint64_t)constant->offset);
    for (uint32_t i = 0; constant->kind == CONSTANT_SCALAR && 64 * i < constant->type->bits; i++)
        hash = hash_word(hash, constant_words(constant)[i]);
    return (uint32_t)(hash_word(hash, hash >> 32) >> 32);
}

// The slot of an equal constant, or else the empty one where it belongs.
static ValueId *find_slot(const Editor *editor, const Constant *constant) {
    for (uint32_t at = hash_constant(constant);; at++) {
        ValueId *slot = &editor->constant_slots[at & editor->constant_mask];
        if (*slot == NO_VALUE)
            return slot;
        const Constant *known = value_constant(editor->function, *slot);
        if (known->kind == constant->kind && constant_equal(known, constant))
            return slot;
    }
}

// Keeps the table under half full, even if every constant of the function were in it.
static void make_room_for_constant(Editor *editor) {
    uint32_t wanted = 2 * editor->function->constants.count + 16, old_mask = editor->constant_mask;
    if (wanted <= old_mask)
        return;
    const ValueId *old = editor->constant_slots;
    editor->constant_mask = (uint32_t)round_up_to_power_of_two(wanted + 1) - 1;
    editor->constant_slots = arena_indices(editor->arena, editor->constant_mask + (size_t)1);
    for (uint32_t i = 0; old && i <= old_mask; i++)
        if (old[i] != NO_VALUE)
            *find_slot(editor, value_constant(editor->function, old[i])) = old[i];
}

static ValueId add_constant(Editor *editor, const Constant *constant) {
    array_push(editor->arena, &editor->function->constants, constant);
    return (editor->function->constants.count - 1) | CONSTANT_VALUE;
}

// A constant that `is_temporary` is copied if it is new.
static ValueId share_constant(Editor *editor, const Constant *constant, bool is_temporary) {
    make_room_for_constant(editor);
    ValueId *slot = find_slot(editor, constant);
    if (*slot == NO_VALUE)
        *slot = add_constant(
            editor, is_temporary ? arena_copy(editor->lasting, Constant, constant, 1) : constant);
    return *slot;
}

ValueId edit_constant(Editor *editor, const Constant *constant) {
    return is_shared(constant) ? share_constant(editor, constant, false)
                               : add_constant(editor, constant);
}

ValueId edit_scalar(Editor *editor, const Type *type, uint64_t bits) {
    Folder folder = edit_folder(editor);
    if (type->bits > 64)
        return edit_constant(editor, constant_scalar(&folder, type, bits));
    Constant scalar = {type, CONSTANT_SCALAR, .location = folder.location,
                       .bits = bits & low_mask(type->bits)};
    return share_constant(editor, &scalar, true);
}

ValueId edit_zero(Editor *editor, const Type *type) {
    Folder folder = edit_folder(editor);
    return edit_constant(editor, constant_zero(&folder, type));
}

ValueId edit_undefined(Editor *editor, const Type *type) {
    Constant undefined = {type, CONSTANT_UNDEFINED, .location = editor->function->global->location};
    return share_constant(editor, &undefined, true);
}

// ---- Opening ----

static const Link unlinked = {NO_VALUE, NO_VALUE, NO_BLOCK, NO_VALUE, .last_record = NO_RECORD};

// A reader gives each use of a constant a ValueId of its own.
static void share_operands(Editor *editor) {
    make_room_for_constant(editor);
    array_for_each (operand, &editor->function->operands) {
        const Constant *constant =
            *operand == NO_VALUE ? NULL : value_constant(editor->function, *operand);
        if (!constant || !is_shared(constant))
            continue;
        ValueId *slot = find_slot(editor, constant);
        if (*slot == NO_VALUE)
            *slot = *operand;
        *operand = *slot;
    }
}

static void open_block(Editor *editor, BlockId id) {
    const Function *function = editor->function;
    const Block *block = &function->blocks.items[id];
    EditBlock *open = edit_block(editor, id);
    *open = (EditBlock){
        block->first_instruction,
        block->end_instruction - 1,
        .successors = {function->successors.items + block->first_successor, block->successor_count,
                       block->successor_count},
        .predecessors = {arena_new(editor->arena, Predecessor, block->predecessor_count),
                         block->predecessor_count, block->predecessor_count},
        block->weights,
        block->name,
        block->number,
        block->is_address_taken};
    for (uint32_t k = 0; k < block->predecessor_count; k++)
        open->predecessors.items[k] =
            (Predecessor){function->predecessors.items[block->first_predecessor + k], 0, 0};
    for (ValueId value = open->first; value <= open->last; value++)
        *edit_link(editor, value) = (Link){
            value - 1, value + 1, id, NO_VALUE, block->predecessor_count, .last_record = NO_RECORD};
    edit_link(editor, open->first)->previous = edit_link(editor, open->last)->next = NO_VALUE;
    editor->next_block_number = MAX(editor->next_block_number, block->number + 1);
}

static void count_edges(Editor *editor, const EditBlock *block) {
    for (uint32_t index = 0; index < block->successors.count; index++) {
        Successor edge = block->successors.items[index];
        Predecessor *from =
            &edit_block(editor, edge.block)->predecessors.items[edge.predecessor_index];
        if (from->edge_count++ == 0)
            from->first_edge = index;
    }
}

// Puts each record in the ring of the instruction that it precedes.
static void open_records(Editor *editor, const FunctionDebug *debug) {
    for (uint32_t record = 0; record < debug->records.count; record++) {
        uint32_t *last = &edit_link(editor, debug->records.items[record].before)->last_record;
        array_push(editor->arena, &editor->next_records, record);
        if (*last != NO_RECORD)
            SWAP(editor->next_records.items[*last], editor->next_records.items[record]);
        *last = record;
    }
    array_for_each (store, &debug->stores)
        edit_link(editor, store->instruction)->assignment = store->assignment;
}

Editor *edit_open(Function *function, TypeTable *types, Arena *arena, Arena *lasting) {
    Editor *editor = arena_new(arena, Editor, 1);
    *editor = (Editor){function, types, arena, .lasting = lasting};
    array_reserve(arena, &editor->links,
                  function->instructions.count + function->instructions.count / 4);
    array_reserve(arena, &editor->blocks, function->blocks.count);
    editor->links.count = function->instructions.count;
    editor->blocks.count = function->blocks.count;
    for (ValueId parameter = 0; parameter < function->blocks.items[0].first_instruction;
         parameter++) {
        *edit_link(editor, parameter) = unlinked;
        edit_link(editor, parameter)->block = 0;
    }
    for (BlockId id = 0; id < function->blocks.count; id++)
        open_block(editor, id);
    array_for_each (block, &editor->blocks)
        count_edges(editor, block);
    share_operands(editor);
    if (function->debug)
        open_records(editor, function->debug);
    return editor;
}

// ---- Instructions ----

// Each value on the way is pointed at the end, as in a union-find, so no chain is followed twice.
ValueId edit_follow_replacements(const Editor *editor, ValueId value) {
    ValueId end = value;
    while (!value_is_constant(end) && edit_link(editor, end)->replacement != NO_VALUE)
        end = edit_link(editor, end)->replacement;
    while (value != end) {
        ValueId next = edit_link(editor, value)->replacement;
        edit_link(editor, value)->replacement = end;
        value = next;
    }
    return end;
}

ValueId edit_create(Editor *editor, Instruction instruction, const ValueId *operands) {
    Function *function = editor->function;
    instruction.first_operand = function->operands.count;
    array_reserve(editor->arena, &function->operands, instruction.operand_count);
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        function->operands.items[function->operands.count++] = operands ? operands[i] : NO_VALUE;
    array_push(editor->arena, &function->instructions, instruction);
    array_push(editor->arena, &editor->links, unlinked);
    array_last(&editor->links).capacity = instruction.operand_count;
    return function->instructions.count - 1;
}

static void link_between(Editor *editor, ValueId id, BlockId block, ValueId previous,
                         ValueId next) {
    Link *link = edit_link(editor, id);
    link->block = block;
    link->previous = previous;
    link->next = next;
    *(previous == NO_VALUE ? &edit_block(editor, block)->first
                           : &edit_link(editor, previous)->next) = id;
    *(next == NO_VALUE ? &edit_block(editor, block)->last : &edit_link(editor, next)->previous) =
        id;
}

void edit_insert_before(Editor *editor, ValueId id, ValueId before) {
    link_between(editor, id, edit_link(editor, before)->block, edit_link(editor, before)->previous,
                 before);
}

void edit_append(Editor *editor, ValueId id, BlockId block) {
    link_between(editor, id, block, edit_block(editor, block)->last, NO_VALUE);
}

ValueId edit_emit_with(Editor *editor, ValueId before, Instruction instruction,
                       const ValueId *operands) {
    instruction.location = edit_at(editor, before)->location;
    instruction.debug_location = edit_at(editor, before)->debug_location;
    ValueId id = edit_create(editor, instruction, operands);
    edit_insert_before(editor, id, before);
    edit_move_records(editor, before, id);
    return id;
}

ValueId edit_add_phi(Editor *editor, BlockId block, const Type *type) {
    ValueId first = edit_block(editor, block)->first;
    ValueId phi = edit_create(
        editor,
        (Instruction){type, .operand_count = edit_block(editor, block)->predecessors.count,
                      .location = edit_at(editor, first)->location, .debug_location = NO_POSITION,
                      .opcode = IR_PHI},
        NULL);
    edit_insert_before(editor, phi, first);
    return phi;
}

void edit_erase(Editor *editor, ValueId id) {
    Link *link = edit_link(editor, id);
    if (link->last_record != NO_RECORD)
        edit_move_records(editor, id, link->next);
    *(link->previous == NO_VALUE ? &edit_block(editor, link->block)->first
                                 : &edit_link(editor, link->previous)->next) = link->next;
    edit_link(editor, link->next)->previous = link->previous;
    link->block = NO_BLOCK;
}

void edit_replace(Editor *editor, ValueId id, ValueId value) {
    assert(edit_resolve(editor, value) != id && edit_type(editor, value) == edit_type(editor, id));
    edit_link(editor, id)->replacement = value;
    edit_erase(editor, id);
}

// A call keeps its line, since a backtrace needs one, and so does what is inlined there.
void edit_move_before(Editor *editor, ValueId id, ValueId before) {
    if (edit_link(editor, id)->block != edit_link(editor, before)->block &&
        !edit_is(editor, id, IR_CALL))
        edit_at(editor, id)->debug_location = NO_POSITION;
    edit_erase(editor, id);
    edit_insert_before(editor, id, before);
}
