// Tail recursion elimination, and marking the calls that may be jumps.
//
// A call in tail position can do without its caller's frame if the callee cannot reach an alloca or
// a byval parameter there. If it calls the function itself, it becomes a jump to the start, where
// phis stand for the parameters. Any other such call is marked `tail`, for the back end.
//
// `return n * f(n - 1)` counts too, since the operator is associative and commutative: an
// accumulator gathers the factors on the way down, and each return that is left multiplies by it.
#include "optimize/alias.h"
#include "optimize/program.h"

typedef struct TailCall {
    ValueId call;
    ValueId operation; // that combines its result with another value; or NO_VALUE
} TailCall;

typedef ARRAY(TailCall) TailCalls;

// ---- Finding the calls ----

static bool can_accumulate(const Editor *editor, ValueId id) {
    IrOpcode opcode = edit_at(editor, id)->opcode;
    const Type *type = edit_type(editor, id);
    return (opcode == IR_ADD || opcode == IR_MUL || (opcode >= IR_AND && opcode <= IR_XOR)) &&
           type->kind == TYPE_INTEGER && type->bits <= 64 &&
           edit_operand(editor, id, 0) != edit_operand(editor, id, 1);
}

// The block goes on to return `result`, which is NO_VALUE if the function returns nothing.
static void note_tail_call(const Editor *editor, BlockId block, ValueId result, TailCalls *calls) {
    TailCall found = {edit_link(editor, edit_block(editor, block)->last)->previous, NO_VALUE};
    if (found.call == NO_VALUE || (result != NO_VALUE && result != found.call))
        return;
    if (result != NO_VALUE && can_accumulate(editor, result)) {
        found = (TailCall){edit_link(editor, result)->previous, result};
        if (edit_operand(editor, result, 0) != found.call &&
            edit_operand(editor, result, 1) != found.call)
            return;
    }
    if (edit_is(editor, found.call, IR_CALL) && !intrinsic_of(editor, found.call))
        array_push(editor->arena, calls, found);
}

// A return may have a block of its own, which several jump to.
static TailCalls find_tail_calls(const Editor *editor) {
    TailCalls calls = {0};
    for (BlockId block = 0; block < editor->blocks.count; block++) {
        const EditBlock *at = edit_block(editor, block);
        if (at->last == NO_VALUE || !edit_is(editor, at->last, IR_RET))
            continue;
        ValueId result =
            edit_at(editor, at->last)->operand_count ? edit_operand(editor, at->last, 0) : NO_VALUE;
        note_tail_call(editor, block, result, &calls);
        if (edit_first_non_phi(editor, block) != at->last)
            continue;
        bool is_phi = edit_is(editor, result, IR_PHI) && edit_link(editor, result)->block == block;
        for (uint32_t i = 0; i < at->predecessors.count; i++) {
            BlockId from = at->predecessors.items[i].block;
            if (edit_block(editor, from)->successors.count == 1 &&
                edit_is(editor, edit_block(editor, from)->last, IR_BR))
                note_tail_call(editor, from, is_phi ? edit_operand(editor, result, i) : result,
                               &calls);
        }
    }
    return calls;
}

// ---- What the frame holds ----

typedef struct FrameUse {
    AliasAnalysis aliases; // found only if `has_objects`
    bool has_objects, escapes;
    bool can_loop; // one frame can serve for all the levels of a recursion
} FrameUse;

static bool is_in_frame(const Editor *editor, ValueId id) {
    return edit_is(editor, id, IR_ALLOCA) ||
           (edit_is(editor, id, IR_PARAMETER) &&
            (editor->function->global->parameter_attributes[id].flags & PARAMETER_BY_VALUE));
}

static void note_object(const Optimizer *optimizer, FrameUse *frame, ValueId id) {
    if (!frame->has_objects)
        frame->aliases = analyze_aliases(optimizer);
    frame->has_objects = true;
    frame->escapes |= address_escapes(&frame->aliases, id);
    frame->can_loop &= static_alloca_size(optimizer->editor, id) > 0;
}

static bool looks_at_frame(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_FRAMEADDRESS || intrinsic == INTRINSIC_RETURNADDRESS ||
           intrinsic == INTRINSIC_ADDRESSOFRETURNADDRESS || intrinsic == INTRINSIC_SPONENTRY ||
           intrinsic == INTRINSIC_STACKADDRESS || intrinsic == INTRINSIC_LOCALADDRESS ||
           intrinsic == INTRINSIC_EXPERIMENTAL_DEOPTIMIZE || intrinsic == INTRINSIC_STACKSAVE ||
           intrinsic == INTRINSIC_VA_START;
}

static FrameUse survey_frame(const Optimizer *optimizer) {
    const Editor *editor = optimizer->editor;
    const Global *global = editor->function->global;
    FrameUse frame = {.can_loop = !global->value_type->is_variadic &&
                                  has_known_body(optimizer->program->module, global)};
    for (ValueId id = 0; id < global->value_type->count; id++) {
        if (is_in_frame(editor, id))
            note_object(optimizer, &frame, id);
        frame.can_loop &= !(global->parameter_attributes[id].flags & PARAMETER_SWIFT_ERROR);
    }
    for (BlockId block = 0; block < editor->blocks.count; block++) {
        for_each_in_block (editor, id, block) {
            if (edit_is(editor, id, IR_ALLOCA))
                note_object(optimizer, &frame, id);
            frame.escapes |= looks_at_frame(intrinsic_of(editor, id));
        }
    }
    return frame;
}

// An object that does not escape may still be lent to a callee that keeps no pointer to it.
static bool needs_frame(const Editor *editor, const FrameUse *frame, ValueId call) {
    const CallSite *site = edit_at(editor, call)->call;
    const Constant *callee = value_constant(editor->function, edit_operand(editor, call, 0));
    if (site->forbids_tail_call || site->bundle_count || frame->escapes ||
        (callee && callee->kind == CONSTANT_INLINE_ASM))
        return true;
    for (uint32_t i = 1; frame->has_objects && i <= site->argument_count; i++) {
        MemoryRange range = range_at(&frame->aliases, edit_operand(editor, call, i), UNKNOWN_SIZE);
        if (range.kind == OBJECT_UNTRACED || is_in_frame(editor, range.object))
            return true;
    }
    return false;
}

// ---- Making the loop ----

static bool is_recursive(const Editor *editor, ValueId call) {
    const Global *global = editor->function->global;
    const CallSite *site = edit_at(editor, call)->call;
    return direct_callee(editor->function, edit_operand(editor, call, 0)) == global &&
           site->function_type == global->value_type && site->convention == global->convention;
}

static void use_phis(Editor *editor, ValueId id, const ValueId *phis, uint32_t count) {
    ValueId *operands = edit_operands(editor, id);
    for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++)
        if (operands[i] < count)
            operands[i] = phis[operands[i]];
    for_each_record (editor, index, id) {
        const DebugRecord *record = &editor->function->debug->records.items[index];
        for (uint32_t i = 0; i < record_operand_count(record); i++) {
            ValueId *operand = edit_record_operand(editor, record, i);
            if (*operand < count)
                *operand = phis[*operand];
        }
    }
}

// Leaves only the allocas in the entry block. The rest becomes a header, with a phi for each
// parameter.
static BlockId open_loop(Editor *editor, ValueId *phis, uint32_t count) {
    BlockId header = edit_split_block(editor, edit_block(editor, 0)->first);
    for_each_in_block (editor, id, header)
        if (edit_is(editor, id, IR_ALLOCA))
            edit_move_before(editor, id, edit_block(editor, 0)->last);
    for (ValueId parameter = count; parameter-- > 0;)
        phis[parameter] = edit_add_phi(editor, header, edit_type(editor, parameter));
    for (BlockId block = 1; block < editor->blocks.count; block++)
        for_each_in_block (editor, id, block)
            use_phis(editor, id, phis, count);
    for (ValueId parameter = 0; parameter < count; parameter++)
        edit_set_operand(editor, phis[parameter], 0, parameter);
    return header;
}

static ValueId add_accumulator(Editor *editor, BlockId header, ValueId operation) {
    IrOpcode opcode = edit_at(editor, operation)->opcode;
    const Type *type = edit_type(editor, operation);
    ValueId identity = edit_scalar(editor, type, opcode == IR_AND ? UINT64_MAX : opcode == IR_MUL);
    ValueId phi = edit_add_phi(editor, header, type);
    edit_set_operand(editor, phi, 0, identity);
    return phi;
}

// What the accumulator holds in the next iteration.
static ValueId accumulate(Editor *editor, ValueId accumulator, TailCall at) {
    if (at.operation == NO_VALUE)
        return accumulator;
    ValueId other =
        edit_operand(editor, at.operation, edit_operand(editor, at.operation, 0) == at.call);
    return edit_emit(editor, at.call, edit_at(editor, at.operation)->opcode,
                     edit_type(editor, other), accumulator, other);
}

// All the calls that have an operation have the same one, as `operation` has.
static void turn_into_loop(Editor *editor, const TailCalls *calls, ValueId operation) {
    uint32_t count = (uint32_t)editor->function->global->value_type->count;
    ValueId *phis = arena_new(editor->arena, ValueId, count);
    BlockId header = open_loop(editor, phis, count);
    ValueId accumulator =
        operation == NO_VALUE ? NO_VALUE : add_accumulator(editor, header, operation);
    array_for_each (at, calls) {
        BlockId block = edit_link(editor, at->call)->block;
        ValueId next = accumulate(editor, accumulator, *at);
        edit_end_at(editor, at->call);
        edit_at(editor, edit_block(editor, block)->last)->opcode = IR_BR;
        uint32_t index = edit_add_edge(editor, block, header);
        for (uint32_t i = 0; i < count; i++)
            edit_set_operand(editor, phis[i], index, edit_operand(editor, at->call, 1 + i));
        if (accumulator != NO_VALUE)
            edit_set_operand(editor, accumulator, index, next);
    }
    edit_find_flow(editor);
    for (BlockId block = 0; accumulator != NO_VALUE && block < editor->blocks.count; block++) {
        ValueId last = edit_block(editor, block)->last;
        if (edit_is(editor, last, IR_RET))
            edit_set_operand(editor, last, 0,
                             edit_emit(editor, last, edit_at(editor, operation)->opcode,
                                       edit_type(editor, accumulator), accumulator,
                                       edit_operand(editor, last, 0)));
    }
}

// ---- The pass ----

static bool allows_tail_calls(const Global *function) {
    const Text *disabled = attributes_find(function->attributes, "disable-tail-calls");
    return !function->collector.length && !(disabled && text_is(*disabled, "true"));
}

// An accumulator would come between such a call and its return.
static bool has_marked_call(const Editor *editor, const TailCalls *calls) {
    array_for_each (at, calls)
        if (at->operation == NO_VALUE && edit_at(editor, at->call)->call->tail != TAIL_NEVER)
            return true;
    return false;
}

static bool remove_recursion(Editor *editor, const FrameUse *frame, const TailCalls *calls) {
    TailCalls recursive = {0};
    ValueId operation = NO_VALUE;
    bool may_accumulate = !has_marked_call(editor, calls);
    array_for_each (at, calls) {
        if (!is_recursive(editor, at->call) || needs_frame(editor, frame, at->call))
            continue;
        if (may_accumulate && operation == NO_VALUE)
            operation = at->operation;
        if (at->operation == NO_VALUE ||
            (may_accumulate &&
             edit_at(editor, at->operation)->opcode == edit_at(editor, operation)->opcode))
            array_push(editor->arena, &recursive, *at);
    }
    if (recursive.count)
        turn_into_loop(editor, &recursive, operation);
    return recursive.count > 0;
}

// Marks are left for a later run if this one makes a loop. They give no other pass anything to do,
// so they do not count as a change.
bool eliminate_tail_recursion(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    TailCalls calls = find_tail_calls(editor);
    if (calls.count == 0 || !allows_tail_calls(editor->function->global))
        return false;
    FrameUse frame = survey_frame(optimizer);
    if (frame.can_loop && remove_recursion(editor, &frame, &calls))
        return true;
    array_for_each (at, &calls) {
        const CallSite *site = edit_at(editor, at->call)->call;
        if (at->operation != NO_VALUE || site->tail != TAIL_NEVER ||
            needs_frame(editor, &frame, at->call))
            continue;
        CallSite *marked = arena_copy(editor->lasting, CallSite, site, 1);
        marked->tail = TAIL_ALLOWED;
        edit_at(editor, at->call)->call = marked;
    }
    return false;
}
