// Tidying the control-flow graph: branches that decide nothing become jumps, empty blocks are
// passed by, and a block that has one way in joins the block before it.
#include "optimize/effects.h"

enum {
    MOST_SEARCHED_EDGES = 64, // of a block, for the one that leads to an empty block
    // To pass by a block gives each phi of its successor an operand for each of its predecessors.
    // One of those two counts must be at most this.
    MOST_SPREAD = 16,
};

// ---- Terminators ----

static bool has_one_successor(const Editor *editor, BlockId id) {
    const EditBlock *block = edit_block(editor, id);
    Successor first = block->successors.items[0];
    return edit_block(editor, first.block)
               ->predecessors.items[first.predecessor_index]
               .edge_count == block->successors.count;
}

// The call stays where it is, and a jump to the normal successor follows it.
static void turn_invoke_into_call(Editor *editor, BlockId block) {
    ValueId invoke = edit_block(editor, block)->last;
    edit_append(editor, edit_create(editor, *edit_at(editor, invoke), NULL), block);
    edit_keep_edge(editor, block, 0);
    edit_at(editor, invoke)->opcode = IR_CALL;
}

// Whether a landing pad does nothing but go on unwinding. Lifetimes end then in any case.
static bool only_resumes(const Editor *editor, BlockId block) {
    enum { MOST_STEPS = 16 };
    ValueId pad = edit_first_non_phi(editor, block), id = edit_link(editor, pad)->next;
    for (unsigned steps = 0; steps < MOST_STEPS && edit_at(editor, pad)->operand_count == 0;
         steps++) {
        IrOpcode opcode = edit_at(editor, id)->opcode;
        if (opcode == IR_RESUME)
            return edit_operand(editor, id, 0) == pad;
        if (!marks_lifetime(intrinsic_of(editor, id)))
            return false;
        id = edit_link(editor, id)->next;
    }
    return false;
}

static bool never_returns(const Editor *editor, ValueId call) {
    const Global *callee = direct_callee(editor->function, edit_operand(editor, call, 0));
    return (edit_at(editor, call)->call->attributes->flags |
            (callee ? callee->attributes->flags : 0)) &
           FUNCTION_NO_RETURN;
}

// What -optimize-ir may conclude from the attributes of calls.
static bool simplify_calls(const Optimizer *optimizer, BlockId block) {
    Editor *editor = optimizer->editor;
    ValueId last = edit_block(editor, block)->last;
    for (ValueId id = edit_block(editor, block)->first; id != last;
         id = edit_link(editor, id)->next) {
        ValueId next = edit_link(editor, id)->next;
        if (edit_is(editor, id, IR_CALL) && never_returns(editor, id) &&
            !edit_is(editor, next, IR_UNREACHABLE) &&
            edit_at(editor, id)->call->tail == TAIL_NEVER) {
            edit_end_at(editor, next);
            return true;
        }
    }
    if (!edit_is(editor, last, IR_INVOKE) || edit_at(editor, last)->call->bundle_count ||
        edit_type(editor, last)->kind == TYPE_TOKEN ||
        ((effects_of(optimizer, last) & EFFECT_UNWINDS) &&
         !only_resumes(editor, edit_successor(editor, block, 1))))
        return false;
    turn_invoke_into_call(editor, block);
    return true;
}

static bool simplify_branch(const Optimizer *optimizer, BlockId block) {
    Editor *editor = optimizer->editor;
    ValueId last = edit_block(editor, block)->last;
    if ((!edit_is(editor, last, IR_BR) && !edit_is(editor, last, IR_SWITCH)) ||
        edit_at(editor, last)->operand_count == 0)
        return false;
    uint32_t kept = has_one_successor(editor, block) ? 0 : UINT32_MAX;
    bool may_assume = optimizer->program && !optimizer->compilation->options->traps_unreachable;
    for (uint32_t edge = 0; may_assume && edit_is(editor, last, IR_BR) && edge < 2; edge++)
        if (edit_is(editor, edit_block(editor, edit_successor(editor, block, edge))->first,
                    IR_UNREACHABLE))
            kept = 1 - edge;
    if (kept != UINT32_MAX)
        edit_keep_edge(editor, block, kept);
    return kept != UINT32_MAX;
}

// ---- Blocks ----

static bool ends_in_jump(const Editor *editor, BlockId block) {
    return edit_is(editor, edit_block(editor, block)->last, IR_BR) &&
           edit_block(editor, block)->successors.count == 1;
}

static bool can_merge_successor(const Editor *editor, BlockId block) {
    BlockId next = ends_in_jump(editor, block) ? edit_successor(editor, block, 0) : block;
    return next != block && edit_lone_predecessor(editor, next) == block &&
           !edit_block(editor, next)->is_address_taken;
}

// Whether the block has only a jump, and phis that nothing uses but those of its successor.
static bool only_forwards(const Editor *editor, BlockId block, const uint32_t *use_counts) {
    const EditBlock *at = edit_block(editor, block);
    if (block == 0 || at->is_address_taken || !ends_in_jump(editor, block) ||
        edit_first_non_phi(editor, block) != at->last)
        return false;
    Successor next = at->successors.items[0];
    uint32_t uses = 0, phi_count = 0;
    for_each_phi (editor, phi, block)
        uses += use_counts[phi];
    for_each_phi (editor, phi, next.block) {
        ValueId operand = edit_operand(editor, phi, next.predecessor_index);
        uses -= !value_is_constant(operand) && edit_link(editor, operand)->block == block;
        phi_count++;
    }
    return next.block != block && uses == 0 &&
           MIN(phi_count, at->predecessors.count) <= MOST_SPREAD;
}

// What a phi of an empty block's successor gets by way of that block's predecessor `index`.
static ValueId value_through(const Editor *editor, ValueId phi, BlockId block, uint32_t index) {
    ValueId value =
        edit_operand(editor, phi, edit_block(editor, block)->successors.items[0].predecessor_index);
    return !value_is_constant(value) && edit_link(editor, value)->block == block
               ? edit_operand(editor, value, index)
               : value;
}

// Leads the edges of one predecessor past an empty block. If that already has an edge to the
// block's successor, the phis there must get the same values by both.
static bool pass_by(Editor *editor, BlockId block, uint32_t index, IndexArray *values,
                    uint32_t *use_counts) {
    BlockId from = edit_block(editor, block)->predecessors.items[index].block,
            next = edit_successor(editor, block, 0);
    const EditBlock *source = edit_block(editor, from);
    IrOpcode opcode = edit_at(editor, source->last)->opcode;
    if (opcode == IR_INDIRECTBR || opcode == IR_CALLBR ||
        source->successors.count > MOST_SEARCHED_EDGES)
        return false;
    values->count = 0;
    for_each_phi (editor, phi, next) {
        array_push(editor->arena, values, value_through(editor, phi, block, index));
        array_for_each (edge, &source->successors)
            if (edge->block == next &&
                edit_operand(editor, phi, edge->predecessor_index) != array_last(values))
                return false;
    }
    uint32_t new_index = 0, count = 0;
    for (uint32_t edge = 0; edge < source->successors.count; edge++)
        if (source->successors.items[edge].block == block)
            new_index = edit_redirect_edge(editor, from, edge, next);
    for_each_phi (editor, phi, next) {
        ValueId value = values->items[count++];
        edit_set_operand(editor, phi, new_index, value);
        if (!value_is_constant(value))
            use_counts[value]++;
    }
    return true;
}

// Going from the last predecessor to the first, none moves before it has had its turn.
static bool pass_by_empty_block(Editor *editor, BlockId block, IndexArray *values,
                                uint32_t *use_counts) {
    bool has_changed = false;
    for (uint32_t index = edit_block(editor, block)->predecessors.count; index-- > 0;)
        has_changed |= pass_by(editor, block, index, values, use_counts);
    if (has_changed)
        edit_forget_records(editor, block, edit_successor(editor, block, 0));
    if (edit_block(editor, block)->predecessors.count == 0)
        edit_remove_block(editor, block);
    return has_changed;
}

// ---- The pass ----

// Blocks are merged only right after the unreachable ones have gone, since a phi in a cycle that
// nothing enters could be its own operand.
static bool merge_blocks(Editor *editor) {
    const FlowGraph *flow = edit_find_flow(editor);
    bool has_changed = false;
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId block = flow->order[position];
        while (edit_block(editor, block)->first != NO_VALUE && can_merge_successor(editor, block)) {
            edit_merge_successor(editor, block);
            has_changed = true;
        }
    }
    return has_changed;
}

// Successors go first, so that the edges into a run of empty blocks each move only once.
static bool pass_by_empty_blocks(Editor *editor) {
    const FlowGraph *flow = edit_find_flow(editor);
    uint32_t *use_counts = count_uses(editor);
    IndexArray values = {0};
    bool has_changed = false;
    for (uint32_t position = flow->order_count; position-- > 0;)
        if (only_forwards(editor, flow->order[position], use_counts))
            has_changed |= pass_by_empty_block(editor, flow->order[position], &values, use_counts);
    return has_changed;
}

static bool simplify_terminators(const Optimizer *optimizer) {
    bool has_changed = false;
    for (BlockId block = 0; block < optimizer->editor->blocks.count; block++) {
        if (edit_block(optimizer->editor, block)->first == NO_VALUE)
            continue;
        has_changed |= optimizer->program && simplify_calls(optimizer, block);
        has_changed |= simplify_branch(optimizer, block);
    }
    return has_changed;
}

bool simplify_control_flow(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    bool has_changed = simplify_terminators(optimizer);
    has_changed |= merge_blocks(editor);
    if (!pass_by_empty_blocks(editor))
        return has_changed;
    simplify_terminators(optimizer);
    merge_blocks(editor);
    return true;
}
