// Jump threading. If a short block ends in a branch whose way is known when it is entered from one
// of its predecessors, that predecessor gets a copy of the block that ends in a jump.
//
// This is how `while (a && b)` and an inlined function that returns true or false become plain
// branches: the front end joins the outcomes in a phi of constants, and then tests the phi.
#include "ir/rewrite/duplicate.h"
#include "optimize/fold.h"

enum {
    LARGEST_COPY = 8, // by size_of_block, not counting a switch
    DEEPEST_CONDITION = 4,
    MOST_SEARCHED_EDGES = 64, // of the block, and of a predecessor
};

// The value, if it is a number whenever the block is entered from its predecessor `index`.
static bool evaluate_on_edge(const Editor *editor, ValueId value, BlockId block, uint32_t index,
                             unsigned depth, uint64_t *result) {
    uint64_t operands[3] = {0};
    if (value_is_constant(value) || edit_link(editor, value)->block != block)
        return is_number(editor, value, result);
    const Instruction *instruction = edit_at(editor, value);
    if (instruction->opcode == IR_PHI)
        return is_number(editor, edit_operand(editor, value, index), result);
    if (depth == DEEPEST_CONDITION || instruction->opcode > IR_SELECT)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!evaluate_on_edge(editor, edit_operand(editor, value, i), block, index, depth + 1,
                              &operands[i]))
            return false;
    return evaluate_instruction(editor->function, instruction, operands, result);
}

// A copy of a loop's header would be a second way into the loop.
static bool is_candidate(const Editor *editor, const FlowGraph *flow, BlockId id) {
    const EditBlock *block = edit_block(editor, id);
    bool is_switch = edit_is(editor, block->last, IR_SWITCH);
    if (!edit_is(editor, block->first, IR_PHI) || block->predecessors.count < 2 ||
        block->successors.count < 2 || block->successors.count > MOST_SEARCHED_EDGES ||
        (!is_switch && !edit_is(editor, block->last, IR_BR)))
        return false;
    for (uint32_t i = flow->first_predecessor[id]; i < flow->first_predecessor[id + 1]; i++)
        if (flow->blocks[flow->predecessors[i]].position >= flow->blocks[id].position)
            return false;
    unsigned limit = LARGEST_COPY + (is_switch ? block->successors.count : 0);
    return size_of_block(editor, id, limit) <= limit && block_can_be_duplicated(editor, id);
}

// The predecessors that take the same way out share a copy.
static bool thread_through(Duplicator *duplicator, BlockId block) {
    Editor *editor = duplicator->editor;
    ValueId last = edit_block(editor, block)->last, condition = edit_operand(editor, last, 0);
    BlockId copies[MOST_SEARCHED_EDGES] = {0};
    bool has_changed = false;
    for (uint32_t index = edit_block(editor, block)->predecessors.count; index-- > 0;) {
        BlockId from = edit_block(editor, block)->predecessors.items[index].block;
        IrOpcode opcode = edit_at(editor, edit_block(editor, from)->last)->opcode;
        uint64_t number;
        if (opcode == IR_INDIRECTBR || opcode == IR_CALLBR ||
            edit_block(editor, from)->successors.count > MOST_SEARCHED_EDGES ||
            !evaluate_on_edge(editor, condition, block, index, 0, &number))
            continue;
        uint32_t taken =
            edge_taken(editor, last, edit_scalar(editor, edit_type(editor, condition), number));
        if (!copies[taken]) {
            copies[taken] = duplicate_block(duplicator, block);
            edit_keep_edge(editor, copies[taken], taken);
        }
        for (uint32_t edge = 0; edge < edit_block(editor, from)->successors.count; edge++)
            if (edit_successor(editor, from, edge) == block)
                redirect_to_copy(duplicator, from, edge, copies[taken]);
        has_changed = true;
    }
    return has_changed;
}

bool thread_jumps(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    const FlowGraph *flow = edit_find_flow(editor);
    Duplicator duplicator = {.editor = editor};
    bool has_changed = false;
    for (uint32_t position = 1; position < flow->order_count; position++)
        if (is_candidate(editor, flow, flow->order[position]))
            has_changed |= thread_through(&duplicator, flow->order[position]);
    repair_ssa(&duplicator);
    return has_changed;
}
