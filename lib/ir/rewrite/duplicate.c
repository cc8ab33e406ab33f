// Duplicating blocks, and restoring SSA form afterwards. A value and its copies are the assignments
// of one variable.
#include "ir/rewrite/duplicate.h"

#include "ir/rewrite/ssa.h"

// Inline assembly may define a label. A patchable site or a record has an identity, and a token can
// pass through no phi.
static bool call_can_be_duplicated(const Editor *editor, ValueId id) {
    const CallSite *site = edit_at(editor, id)->call;
    const Constant *callee = value_constant(editor->function, edit_operand(editor, id, 0));
    const Global *global = callee && callee->kind == CONSTANT_GLOBAL ? callee->global : NULL;
    const FunctionAttributes *own =
        global && global->attributes ? global->attributes : site->attributes;
    if (((site->attributes->flags | own->flags) &
         (FUNCTION_STAYS_APART | FUNCTION_RETURNS_TWICE)) ||
        ((site->attributes->hints | own->hints) & HINT_CONVERGENT) || site->bundle_count)
        return false;
    if (global && global->intrinsic >= INTRINSIC_LOCALESCAPE &&
        global->intrinsic <= INTRINSIC_GCROOT)
        return global->intrinsic == INTRINSIC_EH_TYPEID_FOR;
    return !callee || callee->kind != CONSTANT_INLINE_ASM;
}

// An invoke's result exists only on one of its edges, which an assignment cannot express.
bool block_can_be_duplicated(const Editor *editor, BlockId block) {
    for_each_in_block (editor, id, block) {
        const Instruction *instruction = edit_at(editor, id);
        switch (instruction->opcode) {
        case IR_ALLOCA:
        case IR_LANDINGPAD:
        case IR_INDIRECTBR:
        case IR_CALLBR: return false;
        case IR_INVOKE:
        case IR_CALL:
            if (!call_can_be_duplicated(editor, id) || instruction->type->kind == TYPE_TOKEN ||
                (instruction->opcode == IR_INVOKE && instruction->type->kind != TYPE_VOID))
                return false;
            break;
        default: break;
        }
    }
    return !edit_block(editor, block)->is_address_taken;
}

// ---- Copying ----

static void cover_all_values(Duplicator *duplicator) {
    while (duplicator->originals.count < duplicator->editor->links.count) {
        array_push(duplicator->editor->arena, &duplicator->originals, NO_VALUE);
        array_push(duplicator->editor->arena, &duplicator->latest, NO_VALUE);
    }
}

// Within a block, a copy uses the copies before it. Other operands wait for the repair.
static void push_operand(Duplicator *duplicator, ValueId value, BlockId block) {
    const Editor *editor = duplicator->editor;
    bool is_copied = !value_is_constant(value) && edit_link(editor, value)->block == block &&
                     duplicator->latest.items[value] != NO_VALUE;
    array_push(editor->arena, &duplicator->operands,
               is_copied ? duplicator->latest.items[value] : value);
}

static void copy_records(Duplicator *duplicator, ValueId id, ValueId copy) {
    Editor *editor = duplicator->editor;
    for_each_record (editor, index, id) {
        DebugRecord record = editor->function->debug->records.items[index];
        duplicator->operands.count = 0;
        for (uint32_t i = 0; i < record_operand_count(&record); i++)
            push_operand(duplicator, *edit_record_operand(editor, &record, i),
                         edit_link(editor, id)->block);
        if (record.kind != DBG_LABEL)
            edit_add_record(editor, copy, record, duplicator->operands.items);
    }
}

static void copy_instruction(Duplicator *duplicator, ValueId id, BlockId to) {
    Editor *editor = duplicator->editor;
    Instruction instruction = *edit_at(editor, id);
    if (instruction.opcode == IR_PHI)
        instruction.operand_count = 0;
    duplicator->operands.count = 0;
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        push_operand(duplicator, edit_operand(editor, id, i), edit_link(editor, id)->block);
    ValueId copy = edit_create(editor, instruction, duplicator->operands.items);
    edit_append(editor, copy, to);
    edit_link(editor, copy)->assignment = edit_link(editor, id)->assignment;
    copy_records(duplicator, id, copy);
    cover_all_values(duplicator);
    duplicator->latest.items[id] = copy;
    if (instruction.type->kind == TYPE_VOID)
        return;
    if (duplicator->originals.items[id] == NO_VALUE)
        duplicator->originals.items[id] = id;
    duplicator->originals.items[copy] = duplicator->originals.items[id];
}

BlockId duplicate_block(Duplicator *duplicator, BlockId block) {
    Editor *editor = duplicator->editor;
    BlockId copy = edit_add_block(editor);
    cover_all_values(duplicator);
    for_each_in_block (editor, id, block)
        copy_instruction(duplicator, id, copy);
    edit_block(editor, copy)->weights = edit_block(editor, block)->weights;
    for (uint32_t edge = 0; edge < edit_block(editor, block)->successors.count; edge++) {
        Successor old = edit_block(editor, block)->successors.items[edge];
        edit_copy_incoming(editor, old.block, edit_add_edge(editor, copy, old.block),
                           old.predecessor_index);
    }
    return copy;
}

void redirect_to_copy(Duplicator *duplicator, BlockId from, uint32_t edge, BlockId copy) {
    Editor *editor = duplicator->editor;
    Successor old = edit_block(editor, from)->successors.items[edge];
    duplicator->operands.count = 0;
    for_each_phi (editor, phi, old.block)
        array_push(editor->arena, &duplicator->operands,
                   edit_operand(editor, phi, old.predecessor_index));
    uint32_t index = edit_redirect_edge(editor, from, edge, copy), next = 0;
    for_each_phi (editor, phi, copy)
        edit_set_operand(editor, phi, index, duplicator->operands.items[next++]);
}

// ---- Repairing ----

typedef struct Repairer {
    SsaRenamer renamer;
    Editor *editor;
    const IndexArray *originals;
    SsaVariable *variables; // of each original
} Repairer;

// Only a value that has copies stands for a variable.
static SsaVariable variable_of(const SsaRenamer *renamer, ValueId value) {
    const Repairer *repairer = (const Repairer *)renamer;
    bool has_copies = !value_is_constant(value) && value < repairer->originals->count &&
                      repairer->originals->items[value] != NO_VALUE;
    return has_copies ? repairer->variables[repairer->originals->items[value]] : NO_VARIABLE;
}

// A block has at most one of a variable's assignments, and its own uses already name that one.
static ValueId assigned_before(const SsaRenamer *renamer, ValueId value, BlockId block) {
    const Editor *editor = ((const Repairer *)renamer)->editor;
    return edit_link(editor, value)->block == block ? value : NO_VALUE;
}

// The original dominated all its uses, so every path to a use runs through it or a copy. The
// variable is therefore confined to the nearest block that dominates all of those.
static void assign_copies(const Repairer *repairer) {
    Editor *editor = repairer->editor;
    const SsaRenamer *renamer = &repairer->renamer;
    const IndexArray *originals = repairer->originals;
    BlockId *homes = arena_indices(editor->arena, originals->count);
    for (ValueId id = 0; id < originals->count; id++) {
        BlockId block = edit_link(editor, id)->block;
        if (originals->items[id] == id)
            repairer->variables[id] = ssa_add_variable(renamer->ssa, edit_type(editor, id));
        if (originals->items[id] == NO_VALUE || block == NO_BLOCK)
            continue;
        BlockId *home = &homes[originals->items[id]];
        *home = flow_common_dominator(&editor->flow, *home, block);
        ssa_confine(renamer->ssa, variable_of(renamer, id), *home);
        ssa_assign(renamer->ssa, variable_of(renamer, id), block, id);
    }
}

void repair_ssa(Duplicator *duplicator) {
    Editor *editor = duplicator->editor;
    const IndexArray *originals = &duplicator->originals;
    if (originals->count == 0)
        return;
    Repairer repairer = {{ssa_start(editor), variable_of, assigned_before},
                         editor,
                         originals,
                         arena_new(editor->arena, SsaVariable, originals->count)};
    assign_copies(&repairer);
    for (BlockId block = 0; block < editor->blocks.count; block++)
        for_each_in_block (editor, id, block)
            ssa_rename_operands(&repairer.renamer, id);
    ssa_finish(repairer.renamer.ssa);
    for (BlockId block = 0; editor->function->debug && block < editor->blocks.count; block++)
        for_each_in_block (editor, id, block)
            ssa_rename_records(&repairer.renamer, id);
    duplicator->originals.count = duplicator->latest.count = 0;
}
