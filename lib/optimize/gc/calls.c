// Turning the calls that may collect into statepoints, with a place after each for its relocates.
#include "optimize/gc/statepoints.h"

#include "target/abi_common.h"

// ---- The intrinsics. The module is frozen and need not declare them, so these are not in it. ----

static const Type *function_type(const Editor *editor, Type type) {
    type.kind = TYPE_FUNCTION;
    return type_intern(editor->types, &type, editor->function->global->location);
}

// One declaration serves for all the types of an intrinsic, since each call gives its own.
static void declare(const Editor *editor, Callee *callee, const char *name, const Type *type) {
    static const FunctionAttributes attributes;
    static const ParameterAttributes plain[STATEPOINT_FIRST_ARGUMENT];
    if (callee->site && callee->site->function_type == type)
        return;
    CallSite site = {type, &attributes, .argument_attributes = plain,
                     .argument_count = (uint32_t)type->count};
    callee->site = arena_copy(editor->lasting, CallSite, &site, 1);
    if (callee->address)
        return;
    const Type *pointer = editor->types->simple[TYPE_POINTER];
    Global global = {.name = text_from(name),
                     .location = NO_LOCATION,
                     .kind = GLOBAL_FUNCTION,
                     .value_type = type,
                     .pointer_type = pointer,
                     .attributes = &attributes,
                     .intrinsic = intrinsic_find(text_from(name)),
                     .parameter_attributes = plain};
    Constant address = {pointer, CONSTANT_GLOBAL, .location = NO_LOCATION,
                        .global = arena_copy(editor->lasting, Global, &global, 1)};
    callee->address = arena_copy(editor->lasting, Constant, &address, 1);
}

static ValueId i32_constant(Editor *editor, uint64_t number) {
    return edit_scalar(editor, edit_integer_type(editor, 32), number);
}

ValueId place_after(const Editor *editor, ValueId id) {
    if (edit_is(editor, id, IR_PARAMETER))
        return edit_block(editor, 0)->first;
    BlockId block = edit_link(editor, id)->block;
    return edit_is(editor, id, IR_INVOKE)
               ? edit_block(editor, edit_successor(editor, block, 0))->first
               : edit_link(editor, id)->next;
}

// A gc.result or gc.relocate, right after its token and with the same line. The first two operands
// are left for this function to fill in.
static ValueId emit_projection(Editor *editor, const Callee *callee, ValueId token,
                               ValueId *operands) {
    const CallSite *site = callee->site;
    operands[0] = edit_constant(editor, callee->address);
    operands[1] = token;
    ValueId id = edit_create(editor,
                             (Instruction){site->function_type->element, .call = site,
                                           .operand_count = 1 + site->argument_count,
                                           .location = edit_at(editor, token)->location,
                                           .debug_location = edit_at(editor, token)->debug_location,
                                           .opcode = IR_CALL},
                             operands);
    edit_insert_before(editor, id, place_after(editor, token));
    return id;
}

ValueId emit_relocate(Inserter *inserter, ValueId token, const Type *type, uint32_t base,
                      uint32_t derived) {
    Editor *editor = inserter->editor;
    const Type *index = edit_integer_type(editor, 32);
    const Type *const parameters[] = {edit_type(editor, token), index, index};
    declare(editor, &inserter->relocate, "llvm.experimental.gc.relocate",
            function_type(editor, (Type){.count = 3, .element = type, .members = parameters}));
    return emit_projection(
        editor, &inserter->relocate, token,
        (ValueId[]){0, 0, i32_constant(editor, base), i32_constant(editor, derived)});
}

static ValueId emit_result(Inserter *inserter, ValueId token, const Type *type) {
    Editor *editor = inserter->editor;
    const Type *parameter = edit_type(editor, token);
    declare(editor, &inserter->result, "llvm.experimental.gc.result",
            function_type(editor, (Type){.count = 1, .element = type, .members = &parameter}));
    return emit_projection(editor, &inserter->result, token, (ValueId[]){0, 0});
}

ValueId relocated_operand(const Editor *editor, ValueId relocate, uint32_t which) {
    ValueId token = edit_operand(editor, relocate, RELOCATE_TOKEN);
    if (edit_is(editor, token, IR_LANDINGPAD))
        token = edit_block(editor, edit_lone_predecessor(editor, edit_link(editor, token)->block))
                    ->last;
    uint64_t index = value_constant(editor->function, edit_operand(editor, relocate, which))->bits;
    const OperandBundle *live = call_find_bundle(edit_at(editor, token)->call, "gc-live");
    return edit_operand(editor, token, live->first_operand + (uint32_t)index);
}

// ---- Tail calls ----

// Whether the call's value, or nothing, is returned at once: here, or in the next block.
static bool is_returned(const Editor *editor, ValueId call) {
    ValueId next = edit_link(editor, call)->next, result = call;
    if (edit_is(editor, next, IR_BR) && edit_at(editor, next)->operand_count == 0) {
        Successor edge = edit_block(editor, edit_link(editor, call)->block)->successors.items[0];
        for_each_phi (editor, phi, edge.block)
            if (edit_operand(editor, phi, edge.predecessor_index) == call)
                result = phi;
        next = edit_first_non_phi(editor, edge.block);
    }
    if (!edit_is(editor, next, IR_RET))
        return false;
    ValueId returned =
        edit_at(editor, next)->operand_count ? edit_operand(editor, next, 0) : result;
    return returned == result || is_undefined(editor, returned);
}

// Such a call leaves no frame to describe. Any other `tail` is only a hint, and the frame that
// might remain needs its record.
bool is_guaranteed_jump(const Editor *editor, ValueId id) {
    if (!edit_is(editor, id, IR_CALL))
        return false;
    const CallSite *site = edit_at(editor, id)->call;
    Convention convention = site->convention;
    return site->tail == TAIL_REQUIRED ||
           (site->tail == TAIL_ALLOWED && convention == editor->function->global->convention &&
            (convention_guarantees_tail_calls(convention) || convention == CONVENTION_GHC) &&
            !call_has_state(site) && is_returned(editor, id));
}

// Gives a tail call a `ret` of its own, so that no later step puts anything between the two.
static void return_at_once(Editor *editor, ValueId call) {
    ValueId next = edit_link(editor, call)->next;
    if (!edit_is(editor, next, IR_BR))
        return;
    const Type *type = editor->function->global->value_type->element;
    ValueId result = type == edit_type(editor, call) ? call : edit_undefined(editor, type);
    Instruction ret = *edit_at(editor, next);
    ret.opcode = IR_RET;
    ret.operand_count = type->kind != TYPE_VOID;
    ValueId made = edit_create(editor, ret, &result);
    edit_end_at(editor, next);
    *edit_at(editor, edit_link(editor, call)->next) = *edit_at(editor, made);
}

// ---- Invokes ----

static void remove_lone_phis(Editor *editor, BlockId block) {
    for_each_phi (editor, phi, block)
        edit_replace(editor, phi, edit_operand(editor, phi, 0));
}

// Gives each invoke that unwinds to the block a copy of its `landingpad`, in a block of its own.
// The token of a shared pad has no users, so it needs no phi.
static void unshare_pad(Editor *editor, BlockId pad) {
    ValueId landing = edit_first_non_phi(editor, pad);
    const Type *type = edit_type(editor, landing);
    ValueId joined = type->kind == TYPE_TOKEN ? NO_VALUE : edit_add_phi(editor, pad, type);
    uint32_t count = edit_block(editor, pad)->predecessors.count;
    const Predecessor *invokers =
        arena_copy(editor->arena, Predecessor, edit_block(editor, pad)->predecessors.items, count);
    const ValueId *clauses = arena_copy(editor->arena, ValueId, edit_operands(editor, landing),
                                        edit_at(editor, landing)->operand_count);
    for (uint32_t i = 0; i < count; i++) {
        BlockId own = edit_split_edge(editor, invokers[i].block, 1);
        ValueId copy = edit_create(editor, *edit_at(editor, landing), clauses);
        edit_insert_before(editor, copy, edit_block(editor, own)->first);
        if (joined != NO_VALUE)
            edit_set_operand(editor, joined,
                             edit_block(editor, own)->successors.items[0].predecessor_index, copy);
    }
    edit_replace(editor, landing, joined == NO_VALUE ? edit_zero(editor, type) : joined);
}

// Sees to it that an edge of the invoke leads to a block that has no phis and no other way in.
static void isolate_edge(Editor *editor, ValueId invoke, uint32_t edge) {
    BlockId from = edit_link(editor, invoke)->block, to = edit_successor(editor, from, edge);
    if (edit_lone_predecessor(editor, to) == from)
        remove_lone_phis(editor, to);
    else if (edge == 0)
        edit_split_edge(editor, from, edge);
    else
        unshare_pad(editor, to);
}

// ---- Statepoints ----

// The call's arguments and bundles, moved to their places among a statepoint's operands.
static const CallSite *wrap_site(const Inserter *inserter, const CallSite *old) {
    enum { CALLEE_ARGUMENT = 2, LEADING = STATEPOINT_FIRST_ARGUMENT - 1, ADDED = LEADING + 2 };
    Arena *arena = inserter->editor->lasting;
    CallSite *site = arena_copy(arena, CallSite, old, 1);
    site->function_type = inserter->statepoint.site->function_type;
    site->result_attributes = (ParameterAttributes){0};
    site->tail = TAIL_NEVER;
    site->argument_count += ADDED;
    ParameterAttributes *attributes =
        arena_zeroed(arena, ParameterAttributes, site->argument_count);
    attributes[CALLEE_ARGUMENT].type = old->function_type;
    for (uint32_t i = 0; i < old->argument_count; i++)
        attributes[LEADING + i] = old->argument_attributes[i];
    site->argument_attributes = attributes;
    OperandBundle *bundles = arena_new(arena, OperandBundle, old->bundle_count);
    for (uint32_t i = 0; i < old->bundle_count; i++) {
        bundles[i] = old->bundles[i];
        bundles[i].first_operand += ADDED;
    }
    site->bundles = bundles;
    return site;
}

static void declare_statepoint(Inserter *inserter, const Type *callee) {
    const Editor *editor = inserter->editor;
    const Type *word = edit_integer_type(editor, 32);
    const Type *const parameters[] = {edit_integer_type(editor, 64), word, callee, word, word};
    declare(editor, &inserter->statepoint, "llvm.experimental.gc.statepoint",
            function_type(editor, (Type){.is_variadic = true,
                                         .count = COUNT_OF(parameters),
                                         .element = editor->types->simple[TYPE_TOKEN],
                                         .members = parameters}));
}

// Puts a statepoint in the place of the call, whose users get its gc.result.
static void wrap_call(Inserter *inserter, ValueId id) {
    Editor *editor = inserter->editor;
    Instruction call = *edit_at(editor, id), wrapped = call;
    StatepointRequest request = statepoint_request(&call, editor->arena->failure);
    ValueId callee = edit_operand(editor, id, 0);
    uint32_t count = call.call->argument_count;
    declare_statepoint(inserter, edit_type(editor, callee));
    wrapped.type = editor->types->simple[TYPE_TOKEN];
    wrapped.call = wrap_site(inserter, call.call);
    wrapped.operand_count += wrapped.call->argument_count - count;
    wrapped.flags = 0;
    const ValueId leading[STATEPOINT_FIRST_ARGUMENT] = {
        edit_constant(editor, inserter->statepoint.address),
        edit_scalar(editor, edit_integer_type(editor, 64), request.id),
        i32_constant(editor, MIN(request.patch_size, INT32_MAX)),
        callee,
        i32_constant(editor, count),
        i32_constant(editor, call_find_bundle(call.call, "gc-transition") != NULL)};
    ValueId token = edit_create(editor, wrapped, NULL);
    uint32_t at = 0;
    for (; at < COUNT_OF(leading); at++)
        edit_set_operand(editor, token, at, leading[at]);
    for (uint32_t i = 1; i <= count; i++)
        edit_set_operand(editor, token, at++, edit_operand(editor, id, i));
    while (at <= wrapped.call->argument_count)
        edit_set_operand(editor, token, at++, i32_constant(editor, 0));
    for (uint32_t i = count + 1; i < call.operand_count; i++)
        edit_set_operand(editor, token, at++, edit_operand(editor, id, i));

    // The statepoint goes after the call, so that an invoke is no longer last when it is erased.
    if (call.opcode == IR_INVOKE)
        edit_append(editor, token, edit_link(editor, id)->block);
    else
        edit_insert_before(editor, token, edit_link(editor, id)->next);
    if (call.type->kind == TYPE_VOID)
        edit_erase(editor, id);
    else
        edit_replace(editor, id, emit_result(inserter, token, call.type));
}

// A statepoint cannot return twice. So setjmp stays a plain call, and says that it never collects.
static void mark_as_leaf(Editor *editor, ValueId id) {
    CallSite *site = arena_copy(editor->lasting, CallSite, edit_at(editor, id)->call, 1);
    FunctionAttributes *attributes =
        arena_copy(editor->lasting, FunctionAttributes, site->attributes, 1);
    StringAttribute *strings =
        arena_new(editor->lasting, StringAttribute, attributes->string_count + 1);
    for (uint32_t i = 0; i < attributes->string_count; i++)
        strings[i] = attributes->strings[i];
    strings[attributes->string_count++] = (StringAttribute){.key = TEXT("gc-leaf-function")};
    attributes->strings = strings;
    site->attributes = attributes;
    edit_at(editor, id)->call = site;
}

static void prepare_call(Inserter *inserter, ValueId id) {
    Editor *editor = inserter->editor;
    Intrinsic intrinsic = intrinsic_at(editor, id);
    Safepoint safepoint = safepoint_at(editor->function, edit_at(editor, id));
    bool returns_twice = may_return_twice(editor->function, edit_at(editor, id));
    if (is_guaranteed_jump(editor, id)) {
        return_at_once(editor, id);
        return;
    }
    if (edit_is(editor, id, IR_INVOKE))
        isolate_edge(editor, id, 0);
    if (intrinsic == INTRINSIC_EXPERIMENTAL_DEOPTIMIZE || (!safepoint && !returns_twice))
        return;
    if (edit_is(editor, id, IR_INVOKE))
        isolate_edge(editor, id, 1);
    const Constant *callee = value_constant(editor->function, edit_operand(editor, id, 0));
    if (safepoint == SAFEPOINT_WITH_SLOTS &&
        (intrinsic || returns_twice || (callee && callee->kind == CONSTANT_INLINE_ASM)))
        refuse(editor, id,
               "an intrinsic, inline assembly or a call that returns twice cannot be a statepoint");
    if (returns_twice)
        mark_as_leaf(editor, id);
    else if (safepoint != SAFEPOINT_RELOCATING)
        wrap_call(inserter, id);
}

// The value of a gc.result or gc.relocate exists from its statepoint on, wherever it is written.
static void move_to_token(Editor *editor, ValueId id) {
    ValueId token = edit_operand(editor, id, RELOCATE_TOKEN);
    if (value_is_constant(token))
        edit_replace(editor, id, edit_undefined(editor, edit_type(editor, id)));
    else if (place_after(editor, token) != id)
        edit_move_before(editor, id, place_after(editor, token));
}

void make_statepoints(Inserter *inserter) {
    Editor *editor = inserter->editor;
    IndexArray calls = {0};
    edit_find_flow(editor);
    for_each_in_flow (editor, id)
        if (ir_opcode_is_call(edit_at(editor, id)->opcode))
            array_push(editor->arena, &calls, id);
    array_for_each (call, &calls) {
        Intrinsic intrinsic = intrinsic_at(editor, *call);
        if (intrinsic == INTRINSIC_EXPERIMENTAL_GC_RESULT ||
            intrinsic == INTRINSIC_EXPERIMENTAL_GC_RELOCATE)
            move_to_token(editor, *call);
        else
            prepare_call(inserter, *call);
    }
    edit_find_flow(editor);
    for_each_in_flow (editor, id)
        if (intrinsic_at(editor, id) == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT ||
            (ir_opcode_is_call(edit_at(editor, id)->opcode) &&
             may_return_twice(editor->function, edit_at(editor, id))))
            array_push(editor->arena, &inserter->sites, (Site){.call = id});
}
