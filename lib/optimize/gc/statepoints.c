// The steps of -insert-statepoints in their order, and the small analyses that they share.
#include "optimize/gc/statepoints.h"

#include "optimize/program.h"

bool gets_statepoints(const Options *options, const Global *function) {
    return options->inserts_statepoints && uses_statepoints(function);
}

// Such a callee is where a front end does what is unsafe, such as making a reference of an integer.
// A poll in one of its loops would let a collection see what it has only half done.
bool must_stay_without_safepoints(const Module *module, const Function *callee,
                                  const CallSite *site) {
    if (function_may_collect(callee->global) && !says_it_never_collects(site->attributes))
        return false;
    array_for_each (instruction, &callee->instructions) {
        IrOpcode opcode = instruction->opcode;
        if (opcode == IR_ALLOCA || safepoint_at(callee, instruction) ||
            ((opcode == IR_INTTOPTR || opcode == IR_ADDRSPACECAST) &&
             type_is_reference(instruction->type)))
            return true;
    }
    return module->poll_function && flow_has_cycle(&callee->flow);
}

Intrinsic intrinsic_at(const Editor *editor, ValueId id) {
    if (value_is_constant(id) || !ir_opcode_is_call(edit_at(editor, id)->opcode))
        return INTRINSIC_NONE;
    const Global *callee = direct_callee(editor->function, edit_operand(editor, id, 0));
    return callee ? callee->intrinsic : INTRINSIC_NONE;
}

// ---- Marks ----

// Each value's run of `users` is filled from its end, so that first_user ends up at its start.
static void find_users(Inserter *inserter) {
    const Editor *editor = inserter->editor;
    const uint32_t *counts = count_uses(editor);
    uint32_t count = inserter->value_count = editor->links.count, total = 0;
    inserter->first_user = arena_new(editor->arena, uint32_t, count + 1);
    for (ValueId id = 0; id < count; id++)
        inserter->first_user[id] = total += counts[id];
    inserter->first_user[count] = total;
    inserter->users = arena_new(editor->arena, ValueId, total);
    for_each_in_flow (editor, id)
        for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++)
            if (!value_is_constant(edit_operand(editor, id, i)))
                inserter->users[--inserter->first_user[edit_operand(editor, id, i)]] = id;
    inserter->marks = arena_zeroed(editor->arena, uint8_t, count);
}

void spread_mark(Inserter *inserter, Mark mark, bool (*inherits)(const Editor *, ValueId user)) {
    const Editor *editor = inserter->editor;
    IndexArray work = {0};
    for (ValueId id = 0; id < inserter->value_count; id++)
        if (has_mark(inserter, id, mark))
            array_push(editor->arena, &work, id);
    while (work.count) {
        ValueId id = array_pop(&work);
        for (uint32_t at = inserter->first_user[id]; at < inserter->first_user[id + 1]; at++) {
            ValueId user = inserter->users[at];
            if (!has_mark(inserter, user, mark) && inherits(editor, user)) {
                inserter->marks[user] |= mark;
                array_push(editor->arena, &work, user);
            }
        }
    }
}

// ---- The pass ----

// Promotion does not know of the edges by which setjmp returns again. The allocas of a function
// that calls it stay in memory, where they are roots.
bool insert_statepoints(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Inserter inserter = {optimizer, .editor = editor};
    if (can_optimize(editor->function, editor->arena))
        promote_allocas(optimizer);
    add_polls(&inserter);
    make_statepoints(&inserter);
    split_aggregates(editor);
    sink_constant_offsets(editor);
    find_users(&inserter);
    mark_derived_pointers(&inserter);
    if (inserter.sites.count == 0)
        return true;
    find_roots(&inserter);
    find_live_values(&inserter, DERIVED_POINTERS);
    find_bases(&inserter);
    find_live_values(&inserter, BASE_POINTERS);
    relocate_live_values(&inserter);
    return true;
}
