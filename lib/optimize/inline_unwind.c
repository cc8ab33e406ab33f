// Inlining at an invoke. An exception that would have left the callee must now reach the invoke's
// landing pad, in one of three ways:
//
//   - A call in the copy becomes an invoke, with that pad.
//   - A landing pad in the copy gets that pad's clauses after its own, so that the unwinder stops
//     there for whatever either of them handles.
//   - A `resume` in the copy jumps into the pad's block, just past the `landingpad`.
#include "optimize/inline.h"

// The operand that the invoke's edge gives each phi of the pad serves for the new edge too.
static void turn_call_into_invoke(Editor *editor, ValueId call, Successor pad) {
    BlockId block = edit_link(editor, call)->block;
    edit_split_block(editor, edit_link(editor, call)->next);
    ValueId jump = edit_block(editor, block)->last;
    Instruction *invoke = edit_at(editor, jump);
    *invoke = *edit_at(editor, call);
    invoke->opcode = IR_INVOKE;
    edit_replace(editor, call, jump);
    edit_copy_incoming(editor, pad.block, edit_add_edge(editor, block, pad.block),
                       pad.predecessor_index);
}

// Only some intrinsics may be invoked, and the others never unwind.
static bool may_unwind(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    Intrinsic intrinsic = intrinsic_of(editor, id);
    return edit_is(editor, id, IR_CALL) &&
           (!intrinsic || intrinsic == INTRINSIC_EXPERIMENTAL_PATCHPOINT) &&
           (effects_of(optimizer, id) & EFFECT_UNWINDS);
}

// A clause that the inner pad has already would never be reached, and is left out. So a deep nest
// of calls under the same handlers does not pile them up.
static void add_clauses(Editor *editor, ValueId inner, ValueId outer) {
    IndexArray clauses = {0};
    for (uint32_t i = 0; i < edit_at(editor, inner)->operand_count; i++)
        array_push(editor->arena, &clauses, edit_operand(editor, inner, i));
    for (uint32_t i = 0, own = clauses.count; i < edit_at(editor, outer)->operand_count; i++) {
        uint32_t at = 0;
        while (at < own && clauses.items[at] != edit_operand(editor, outer, i))
            at++;
        if (at == own)
            array_push(editor->arena, &clauses, edit_operand(editor, outer, i));
    }
    Instruction joined = *edit_at(editor, inner);
    joined.operand_count = clauses.count;
    joined.flags |= edit_at(editor, outer)->flags & INSTRUCTION_CLEANUP;
    edit_replace(editor, inner, edit_emit_with(editor, inner, joined, clauses.items));
}

// Cuts the pad's block after its `landingpad`. The second half gets a phi for that and for each phi
// before it, in the same order, and their users get those instead. With no lists of users, that is
// done by replacing each value and making it anew.
static BlockId open_pad(Editor *editor, BlockId pad) {
    ValueId landing = edit_first_non_phi(editor, pad);
    BlockId body = edit_split_block(editor, edit_link(editor, landing)->next);
    for (ValueId id = landing, previous; id != NO_VALUE; id = previous) {
        previous = edit_link(editor, id)->previous;
        Instruction instruction = *edit_at(editor, id);
        ValueId twin = edit_create(editor, (Instruction){0}, NULL),
                phi = edit_add_phi(editor, body, instruction.type);
        *edit_at(editor, twin) = instruction;
        edit_link(editor, twin)->capacity = edit_link(editor, id)->capacity;
        edit_insert_before(editor, twin, id);
        edit_set_operand(editor, phi, 0, twin);
        edit_replace(editor, id, phi);
    }
    return body;
}

static void resume_at(Editor *editor, BlockId block, Successor pad, BlockId body) {
    uint32_t index = edit_add_edge(editor, block, body);
    ValueId own = edit_block(editor, pad.block)->first;
    for_each_phi (editor, phi, body) {
        bool is_exception = edit_is(editor, own, IR_LANDINGPAD);
        edit_set_operand(editor, phi, index,
                         is_exception ? edit_operand(editor, edit_block(editor, block)->last, 0)
                                      : edit_operand(editor, own, pad.predecessor_index));
        own = edit_link(editor, own)->next;
    }
    edit_keep_edge(editor, block, 0);
}

void forward_unwinding(Inliner *inliner, BlockId invoke_block) {
    Editor *editor = inliner->editor;
    Successor pad = edit_block(editor, invoke_block)->successors.items[1];
    BlockId body = NO_BLOCK;
    for (BlockId block = inliner->first_block, end = editor->blocks.count; block < end; block++) {
        if (edit_is(editor, edit_first_non_phi(editor, block), IR_LANDINGPAD))
            add_clauses(editor, edit_first_non_phi(editor, block),
                        edit_first_non_phi(editor, pad.block));
        if (edit_is(editor, edit_block(editor, block)->last, IR_RESUME)) {
            body = body == NO_BLOCK ? open_pad(editor, pad.block) : body;
            resume_at(editor, block, pad, body);
        }
        for (ValueId id = edit_block(editor, block)->last, previous; id != NO_VALUE;
             id = previous) {
            previous = edit_link(editor, id)->previous;
            if (may_unwind(inliner->optimizer, id))
                turn_call_into_invoke(editor, id, pad);
        }
    }
}
