// Polls: calls of the runtime that let it stop a thread which would otherwise run on in a loop.
//
// Every cycle of the flow graph, even an irreducible one, has an edge that does not lead forward in
// reverse postorder. A poll goes at the end of each block that has such an edge. One also goes
// before each guaranteed tail call, since those can make a loop of several functions.
#include "optimize/gc/statepoints.h"

static const Global *find_global(const Module *module, const char *option, const char *name,
                                 Failure *failure) {
    array_for_each (global, &module->globals)
        if (text_equal((*global)->name, text_from(name)))
            return *global;
    fail_at(failure, NO_LOCATION, "-%s=%s names nothing that this module declares", option, name);
}

static bool has_statepoint_collector(const Module *module) {
    array_for_each (global, &module->globals)
        if ((*global)->is_definition && uses_statepoints(*global))
            return true;
    return false;
}

void prepare_polls(Module *module, const Options *options, Failure *failure) {
    if (options->poll_flag && !options->poll_function)
        fail_at(failure, NO_LOCATION, "-gc-poll-flag needs -gc-poll");
    if (options->poll_function && !options->inserts_statepoints)
        fail_at(failure, NO_LOCATION, "-gc-poll needs -insert-statepoints");
    if (!options->poll_function || !has_statepoint_collector(module))
        return;
    const Global *poll = module->poll_function =
        find_global(module, "gc-poll", options->poll_function, failure);
    if (poll->kind != GLOBAL_FUNCTION || poll->value_type->count ||
        poll->value_type->element->kind != TYPE_VOID || !function_may_collect(poll))
        fail_at(failure, poll->location,
                "-gc-poll needs a function of type void () that may collect");
    if (!options->poll_flag)
        return;
    const Global *flag = module->poll_flag =
        find_global(module, "gc-poll-flag", options->poll_flag, failure);
    if (flag->kind != GLOBAL_VARIABLE || flag->value_type->kind != TYPE_INTEGER)
        fail_at(failure, flag->location, "-gc-poll-flag needs a variable that holds an integer");
}

static ValueId address_of(Editor *editor, const Global *global) {
    Constant address = {global->pointer_type, CONSTANT_GLOBAL, .location = global->location,
                        .global = global};
    return edit_constant(editor, arena_copy(editor->lasting, Constant, &address, 1));
}

// Makes a block that runs just before the instruction if the flag is set, and gives its jump.
static ValueId branch_on_flag(Editor *editor, ValueId before, const Global *flag) {
    static const uint32_t seldom_taken[] = {2000, 1};
    const Type *type = flag->value_type;
    ValueId value = emit_load(editor, before, type, address_of(editor, flag), 0,
                              floor_log2(flag->alignment ? flag->alignment : type->alignment));
    edit_at(editor, value)->flags |= INSTRUCTION_VOLATILE;
    ValueId is_clear = edit_emit(editor, before, IR_ICMP, edit_integer_type(editor, 1), value,
                                 edit_zero(editor, type));
    edit_at(editor, is_clear)->variant = INT_EQ;
    BlockId head = edit_link(editor, before)->block, rest = edit_split_block(editor, before),
            polling = edit_add_block(editor);
    ValueId jump = edit_block(editor, head)->last;
    Instruction branch = *edit_at(editor, jump);
    branch.operand_count = 1;
    ValueId conditional = edit_create(editor, branch, &is_clear);
    *edit_at(editor, jump) = *edit_at(editor, conditional);
    edit_add_edge(editor, head, polling);
    edit_block(editor, head)->weights = seldom_taken;
    edit_append_jump(editor, polling, rest, before);
    return edit_block(editor, polling)->last;
}

// A poll has no landing pad to go to, so it must not throw.
static void emit_poll(Editor *editor, ValueId before, const Module *module) {
    static const FunctionAttributes attributes = {.flags = FUNCTION_NO_UNWIND};
    const Global *poll = module->poll_function;
    CallSite site = {poll->value_type, &attributes, .convention = poll->convention};
    if (module->poll_flag)
        before = branch_on_flag(editor, before, module->poll_flag);
    ValueId call =
        edit_emit(editor, before, IR_CALL, poll->value_type->element, address_of(editor, poll));
    edit_at(editor, call)->call = arena_copy(editor->lasting, CallSite, &site, 1);
}

static bool ends_in_back_edge(const Editor *editor, ValueId id) {
    BlockId block = edit_link(editor, id)->block;
    if (id != edit_block(editor, block)->last)
        return false;
    array_for_each (edge, &edit_block(editor, block)->successors)
        if (editor->flow.blocks[edge->block].position <= editor->flow.blocks[block].position)
            return true;
    return false;
}

// The callers of a function that never collects have no record of their frames, so it cannot poll.
void add_polls(Inserter *inserter) {
    Editor *editor = inserter->editor;
    const Module *module = inserter->optimizer->compilation->module;
    const Global *global = editor->function->global;
    if (!module->poll_function || global == module->poll_function || !function_may_collect(global))
        return;
    IndexArray places = {0};
    edit_find_flow(editor);
    for_each_in_flow (editor, id)
        if (ends_in_back_edge(editor, id) || is_guaranteed_jump(editor, id))
            array_push(editor->arena, &places, id);
    array_for_each (place, &places)
        emit_poll(editor, *place, module);
}
