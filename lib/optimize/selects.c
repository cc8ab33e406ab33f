// If-conversion on the IR: a branch whose two ways only compute a few values becomes selects.
//
//     triangle:  head -> side -> join, and head -> join        diamond:  head -> two sides -> join
//
// The sides' instructions move into the head, where they always run. They may then give poison on
// the way that is not taken, but a select does not pass on what it does not choose.
#include "optimize/effects.h"

enum {
    LARGEST_SIDES = 3, // together, by size_of_block
    MOST_SELECTS = 3,
    LEAST_PREDICTABLE_ODDS = 20, // a branch that goes one way this much more often is cheaper
};

// Where a way out of the head leads, past a side block if it has one.
static Successor way_to_join(const Editor *editor, BlockId head, uint32_t edge, BlockId *side) {
    Successor first = edit_block(editor, head)->successors.items[edge];
    const EditBlock *block = edit_block(editor, first.block);
    bool is_side = edit_lone_predecessor(editor, first.block) == head && !block->is_address_taken &&
                   edit_is(editor, block->last, IR_BR) && block->successors.count == 1;
    *side = is_side ? first.block : NO_BLOCK;
    return is_side ? block->successors.items[0] : first;
}

// Gives more than LARGEST_SIDES if the side cannot run unconditionally.
static unsigned cost_of_side(const Optimizer *optimizer, BlockId side) {
    const Editor *editor = optimizer->editor;
    unsigned size = side == NO_BLOCK ? 0 : size_of_block(editor, side, LARGEST_SIDES);
    if (side == NO_BLOCK || size > LARGEST_SIDES)
        return size;
    for_each_in_block (editor, id, side) {
        IrOpcode opcode = edit_at(editor, id)->opcode;
        bool is_slow =
            (opcode >= IR_UDIV && opcode <= IR_SREM) || opcode == IR_FDIV || opcode == IR_CALL;
        if (opcode != IR_BR && (is_slow || !can_speculate(optimizer, id)))
            return LARGEST_SIDES + 1;
    }
    return size;
}

static bool has_few_differences(const Editor *editor, const Successor *ways) {
    unsigned count = 0;
    for_each_phi (editor, phi, ways[0].block) {
        if (edit_operand(editor, phi, ways[0].predecessor_index) ==
            edit_operand(editor, phi, ways[1].predecessor_index))
            continue;
        if (++count > MOST_SELECTS || type_is_aggregate(edit_type(editor, phi)))
            return false;
    }
    return true;
}

static bool is_predictable(const EditBlock *head) {
    return head->weights && MAX(head->weights[0], head->weights[1]) / LEAST_PREDICTABLE_ODDS >
                                MIN(head->weights[0], head->weights[1]);
}

static bool convert_branch(const Optimizer *optimizer, BlockId head) {
    Editor *editor = optimizer->editor;
    ValueId branch = edit_block(editor, head)->last;
    if (branch == NO_VALUE || !edit_is(editor, branch, IR_BR) ||
        edit_block(editor, head)->successors.count != 2)
        return false;
    BlockId sides[2];
    Successor ways[2] = {way_to_join(editor, head, 0, &sides[0]),
                         way_to_join(editor, head, 1, &sides[1])};
    if (ways[0].block != ways[1].block || sides[0] == sides[1] || ways[0].block == head ||
        is_predictable(edit_block(editor, head)) ||
        cost_of_side(optimizer, sides[0]) + cost_of_side(optimizer, sides[1]) > LARGEST_SIDES ||
        !has_few_differences(editor, ways))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        if (sides[i] == NO_BLOCK)
            continue;
        edit_forget_records(editor, sides[i], ways[0].block);
        for_each_in_block (editor, id, sides[i])
            if (!edit_is(editor, id, IR_BR))
                edit_move_before(editor, id, branch);
    }
    for_each_phi (editor, phi, ways[0].block) {
        ValueId if_true = edit_operand(editor, phi, ways[0].predecessor_index),
                if_false = edit_operand(editor, phi, ways[1].predecessor_index);
        if (if_true != if_false)
            edit_set_operand(editor, phi, ways[0].predecessor_index,
                             edit_emit(editor, branch, IR_SELECT, edit_type(editor, phi),
                                       edit_operand(editor, branch, 0), if_true, if_false));
    }
    edit_keep_edge(editor, head, 0);
    if (sides[1] != NO_BLOCK)
        edit_remove_block(editor, sides[1]);
    if (sides[0] != NO_BLOCK)
        edit_merge_successor(editor, head);
    if (edit_lone_predecessor(editor, ways[0].block) == head &&
        !edit_block(editor, ways[0].block)->is_address_taken)
        edit_merge_successor(editor, head);
    return true;
}

// What an inner branch becomes may be the side of an outer one, which a second round converts.
bool convert_branches_to_selects(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    bool has_changed = false;
    for (unsigned round = 0; round < 2; round++) {
        const FlowGraph *flow = edit_find_flow(editor);
        for (uint32_t position = 0; position < flow->order_count; position++)
            while (convert_branch(optimizer, flow->order[position]))
                has_changed = true;
        if (!has_changed)
            break;
    }
    return has_changed;
}
