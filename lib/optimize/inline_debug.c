// The debug information of inlined code. Each position keeps its line and its scope in the callee,
// and says at which call that was inlined, so a debugger still shows the callee as a frame.
#include "optimize/inline.h"
#include "support/limits.h"

// Debug information must not change what is inlined, so it has limits of its own. Without them, it
// could grow with each level of calls, even if the code did not.
enum {
    DEEPEST_INLINED_CALL = 64,         // code that lies deeper is shown at the line of the call
    RECORDS_FOR_EACH_INSTRUCTION = 16, // a callee with more, beyond a least number, keeps none
    LEAST_RECORDS = 64,
};

static DebugId add_location(Program *program, SourcePosition position, Location location) {
    const DebugField fields[] = {{FIELD_LINE, HOLDS_NUMBER, .number = position.line},
                                 {FIELD_COLUMN, HOLDS_NUMBER, .number = position.column},
                                 {FIELD_SCOPE, HOLDS_NODE, .node = position.scope},
                                 {FIELD_INLINED_AT, HOLDS_NODE, .node = position.inlined_at}};
    DebugInfo *info = (DebugInfo *)program->module->debug; // the module is not frozen yet
    array_push(
        program->arena, &info->nodes,
        (DebugNode){DEBUG_LOCATION, location, COUNT_OF(fields),
                    .fields = arena_copy(program->arena, DebugField, fields, COUNT_OF(fields))});
    return info->nodes.count - 1;
}

// Without lines of its own, or a line for the call, the copy is all on the line of the call.
void start_inlined_debug(Inliner *inliner) {
    const Editor *editor = inliner->editor;
    const FunctionDebug *outer = editor->function->debug, *inner = inliner->callee->debug;
    const Instruction *call = edit_at(editor, inliner->call);
    if (!outer || !outer->subprogram || !inner->subprogram || call->debug_location == NO_POSITION)
        return;
    inliner->inlined_at = add_location(
        inliner->optimizer->program, outer->positions.items[call->debug_location], call->location);
    inliner->positions = arena_indices(editor->arena, inner->positions.count);
}

// What the callee had inlined itself has a chain of calls, which ends in the callee. The copy of
// that chain goes on to this call. Each link is copied once for each call that is inlined.
static DebugId copy_chain(const Inliner *inliner, DebugId first) {
    Program *program = inliner->optimizer->program;
    const DebugInfo *info = program->module->debug;
    IndexArray chain = {0};
    DebugId copy = inliner->inlined_at;
    while (program->location_copies.count < info->nodes.count)
        array_push(program->arena, &program->location_copies, (LocationCopy){0});
    for (DebugId id = first; id; id = node_position(&info->nodes.items[id]).inlined_at) {
        if (program->location_copies.items[id].call == inliner->inlined_at) {
            copy = program->location_copies.items[id].copy;
            break;
        }
        require_acyclic(info, id, chain.count, program->arena);
        array_push(inliner->editor->arena, &chain, id);
    }
    while (chain.count) {
        DebugId id = array_pop(&chain);
        SourcePosition position = node_position(&info->nodes.items[id]);
        position.inlined_at = copy;
        copy = add_location(program, position, info->nodes.items[id].location);
        program->location_copies.items[id] = (LocationCopy){copy, inliner->inlined_at};
    }
    return copy;
}

static bool lies_too_deep(const Inliner *inliner, uint32_t position) {
    const DebugInfo *info = inliner->optimizer->program->module->debug;
    DebugId id = inliner->callee->debug->positions.items[position].inlined_at;
    for (unsigned depth = 1; id && depth < DEEPEST_INLINED_CALL; depth++)
        id = node_position(&info->nodes.items[id]).inlined_at;
    return id;
}

uint32_t inlined_position(Inliner *inliner, uint32_t position) {
    const Editor *editor = inliner->editor;
    if (!inliner->inlined_at)
        return edit_at(editor, inliner->call)->debug_location;
    if (position == NO_POSITION)
        return position;
    if (inliner->positions[position] == NO_POSITION && lies_too_deep(inliner, position)) {
        note_limit(LIMIT_DEBUG_INLINING);
        inliner->positions[position] = edit_at(editor, inliner->call)->debug_location;
    } else if (inliner->positions[position] == NO_POSITION) {
        SourcePosition copy = inliner->callee->debug->positions.items[position];
        copy.inlined_at = copy_chain(inliner, copy.inlined_at);
        inliner->positions[position] = add_position(editor->function, copy, editor->arena);
    }
    return inliner->positions[position];
}

// A static alloca has left for the caller's entry, so its records go to the next that has not.
void copy_inlined_records(Inliner *inliner) {
    const Function *callee = inliner->callee;
    Editor *editor = inliner->editor;
    IndexArray operands = {0};
    ValueId before = 0;
    if (!inliner->inlined_at)
        return;
    if (callee->debug->records.count >
        LEAST_RECORDS + RECORDS_FOR_EACH_INSTRUCTION * (uint64_t)callee->instructions.count) {
        note_limit(LIMIT_DEBUG_INLINING);
        return;
    }
    array_for_each (old, &callee->debug->records) {
        DebugRecord record = *old;
        operands.count = 0;
        for (uint32_t i = 0; i < record_operand_count(old); i++) {
            ValueId value =
                callee->debug->operands
                    .items[i < old->operand_count ? old->first_operand + i : old->address];
            array_push(editor->arena, &operands,
                       value == NO_VALUE ? value : inlined_value(inliner, value));
        }
        for (before = MAX(before, old->before); is_static_alloca(callee, before);)
            before++;
        record.position = inlined_position(inliner, old->position);
        if (record.position != NO_POSITION &&
            record.position != edit_at(editor, inliner->call)->debug_location)
            edit_add_record(editor, inliner->values[before], record, operands.items);
    }
    array_for_each (store, &callee->debug->stores)
        edit_link(editor, inliner->values[store->instruction])->assignment = store->assignment;
}
