// The references that stay in allocas.
//
// Every statepoint lists each word of such an alloca that its type gives to a reference, and the
// collector updates those words in place. That is safe if they always hold null or a base, and if
// the address is not used once the frame is gone. So they are cleared on entry, their slots are
// never shared, no derived pointer may be stored there, and the address may not escape. A front end
// that lists the alloca in a "gc-live" bundle of its own answers for where the address goes.
#include "optimize/gc/statepoints.h"

enum { MOST_ROOTS = 4096 }; // in one function

typedef struct RootFinder {
    Inserter *inserter;
    ValueId alloca;
    ValueId start; // before which its slots are cleared
} RootFinder;

static bool is_in_live_bundle(const Editor *editor, ValueId user, uint32_t operand) {
    const Instruction *call = edit_at(editor, user);
    const OperandBundle *live =
        ir_opcode_is_call(call->opcode) ? call_find_bundle(call->call, "gc-live") : NULL;
    return live && operand - live->first_operand < live->operand_count;
}

// ---- Slots ----

static void add_slot(const RootFinder *finder, uint64_t offset) {
    Inserter *inserter = finder->inserter;
    Editor *editor = inserter->editor;
    ValueId slot = finder->alloca;
    const Type *reference = type_pointer(editor->types, 1, NO_LOCATION);
    if (offset % reference->size ||
        edit_at(editor, slot)->alignment_log2 < floor_log2(reference->size))
        refuse(editor, slot, "a reference in this alloca is not aligned");
    if (inserter->roots.count == MOST_ROOTS)
        refuse(editor, slot, "a function's allocas may hold at most %d references", MOST_ROOTS);
    if (static_alloca_size(editor, slot) != reference->size) {
        slot =
            edit_emit(editor, finder->start, IR_GETELEMENTPTR, edit_type(editor, slot), slot,
                      edit_scalar(editor, edit_integer_type(editor, 32), offset / reference->size));
        edit_at(editor, slot)->element_type = reference;
    }
    emit_store(editor, finder->start, edit_zero(editor, reference), slot, 0,
               floor_log2(reference->size));
    array_push(editor->arena, &inserter->roots, slot);
}

static void add_slots(const RootFinder *finder, const Type *type, uint64_t offset) {
    if (type->kind == TYPE_POINTER && type_is_reference(type))
        add_slot(finder, offset);
    else if (type_holds_references(type))
        for (uint64_t i = 0; i < type->count; i++)
            add_slots(finder, type_member(type, i), offset + type_member_offset(type, i));
}

// An alloca that the front end lists has a reference in its first word, whatever its type.
static void add_alloca(Inserter *inserter, ValueId alloca) {
    Editor *editor = inserter->editor;
    const Type *type = edit_at(editor, alloca)->element_type;
    uint64_t size = static_alloca_size(editor, alloca);
    if (!size)
        refuse(editor, alloca,
               "an alloca that holds references must be in the entry block and have a fixed size");
    if (edit_block(editor, 0)->first != alloca)
        edit_move_before(editor, alloca, edit_block(editor, 0)->first);
    RootFinder finder = {inserter, alloca, edit_link(editor, alloca)->next};
    if (!type_holds_references(type))
        add_slot(&finder, 0);
    else
        for (uint64_t offset = 0; offset < size; offset += type->size)
            add_slots(&finder, type, offset);
}

// ---- Uses ----

// Whether a call leaves no copy of one of its pointer operands behind.
static bool only_borrows(const Editor *editor, ValueId id, uint32_t operand) {
    enum { STATEPOINT_CALLEE = 3 };
    const unsigned promises = PARAMETER_NO_CAPTURE | PARAMETER_BY_VALUE | PARAMETER_STRUCT_RETURN;
    const CallSite *site = edit_at(editor, id)->call;
    Intrinsic intrinsic = intrinsic_at(editor, id);
    if (copies_memory(intrinsic) || fills_memory(intrinsic) ||
        is_in_live_bundle(editor, id, operand))
        return true;
    if (operand == 0 || operand > site->argument_count)
        return false;
    bool is_wrapped = intrinsic == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT;
    const Global *callee = direct_callee(
        editor->function, edit_operand(editor, id, is_wrapped ? STATEPOINT_CALLEE : 0));
    uint32_t parameter = operand - (is_wrapped ? STATEPOINT_FIRST_ARGUMENT : 1);
    unsigned flags = site->argument_attributes[operand - 1].flags;
    if (callee && parameter < callee->value_type->count)
        flags |= callee->parameter_attributes[parameter].flags;
    return flags & promises;
}

static bool lets_escape(const Editor *editor, ValueId user, uint32_t operand) {
    switch (edit_at(editor, user)->opcode) {
    case IR_LOAD:
    case IR_ICMP: return false;
    case IR_STORE: return operand == 0;
    case IR_CMPXCHG:
    case IR_ATOMICRMW: return operand != 0;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALLBR: return !passes_pointer_on(editor, user) && !only_borrows(editor, user, operand);
    default: return !passes_pointer_on(editor, user);
    }
}

// An aggregate has been put together from its leaves just before it is stored.
static bool has_derived_pointer(const Inserter *inserter, ValueId value) {
    const Editor *editor = inserter->editor;
    for (; edit_is(editor, value, IR_INSERTVALUE); value = edit_operand(editor, value, 0))
        if (has_mark(inserter, edit_operand(editor, value, 1), MARK_DERIVED))
            return true;
    return has_mark(inserter, value, MARK_DERIVED);
}

// The address that an instruction writes to, or NO_VALUE. `value` gets what it writes.
static ValueId written_address(const Editor *editor, ValueId id, ValueId *value) {
    bool is_store = edit_is(editor, id, IR_STORE);
    if (!is_store && !edit_is(editor, id, IR_CMPXCHG) && !edit_is(editor, id, IR_ATOMICRMW))
        return NO_VALUE;
    *value = edit_operand(editor, id, is_store ? 0 : edit_at(editor, id)->operand_count - 1);
    return edit_operand(editor, id, is_store);
}

static void check_uses(const Inserter *inserter, ValueId id) {
    Editor *editor = inserter->editor;
    ValueId value = NO_VALUE, address = written_address(editor, id, &value);
    if (has_mark(inserter, address, MARK_IN_ROOT) && has_derived_pointer(inserter, value))
        refuse(editor, id,
               "this puts a derived pointer in an alloca that must stay in memory, where a "
               "collector cannot find its base");
    if (edit_is(editor, id, IR_LOAD)) {
        value = id;
        address = edit_operand(editor, id, 0);
    }
    if (has_mark(inserter, address, MARK_IN_PLAIN_LOCAL) &&
        !has_mark(inserter, address, MARK_IN_ROOT) && !value_is_constant(value) &&
        type_holds_references(edit_type(editor, value)))
        refuse(editor, id,
               "a collector cannot find a reference in a byval parameter, or in an alloca whose "
               "type has none");
    for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        if (has_mark(inserter, operand, MARK_IN_ROOT) && marks_lifetime(intrinsic_at(editor, id))) {
            edit_erase(editor, id);
            return;
        }
        if (has_mark(inserter, operand, MARK_IN_ROOT) &&
            !has_mark(inserter, operand, MARK_LISTED) && lets_escape(editor, id, k))
            refuse(editor, id,
                   "the address of an alloca that holds references escapes here, to where a "
                   "collector cannot follow; pass it as captures(none), or keep them in the heap");
    }
}

static void mark_listed_allocas(Inserter *inserter, ValueId call) {
    const Editor *editor = inserter->editor;
    const ValueId *operands = edit_operands(editor, call);
    for (uint32_t k = 0; k < edit_at(editor, call)->operand_count; k++) {
        ValueId slot = operands[k];
        if (is_in_live_bundle(editor, call, k) && is_root_slot(editor->function, slot))
            inserter
                ->marks[edit_is(editor, slot, IR_ALLOCA) ? slot : edit_operand(editor, slot, 0)] |=
                MARK_LISTED;
    }
}

static void mark_byval_parameters(Inserter *inserter) {
    const Editor *editor = inserter->editor;
    const Global *global = editor->function->global;
    for (ValueId parameter = 0; parameter < global->value_type->count; parameter++) {
        const ParameterAttributes *attributes = &global->parameter_attributes[parameter];
        if (!(attributes->flags & PARAMETER_BY_VALUE))
            continue;
        if (type_holds_references(attributes->type))
            refuse(
                editor, parameter,
                "a collector cannot find the references in a byval parameter; pass them as values");
        inserter->marks[parameter] |= MARK_IN_PLAIN_LOCAL;
    }
}

void find_roots(Inserter *inserter) {
    Editor *editor = inserter->editor;
    IndexArray allocas = {0};
    array_for_each (site, &inserter->sites)
        mark_listed_allocas(inserter, site->call);
    mark_byval_parameters(inserter);
    for_each_in_flow (editor, id) {
        if (!edit_is(editor, id, IR_ALLOCA))
            continue;
        bool is_root = has_mark(inserter, id, MARK_LISTED) ||
                       type_holds_references(edit_at(editor, id)->element_type);
        inserter->marks[id] |= is_root ? MARK_IN_ROOT : MARK_IN_PLAIN_LOCAL;
        if (is_root)
            array_push(editor->arena, &allocas, id);
    }
    spread_mark(inserter, MARK_IN_ROOT, passes_pointer_on);
    spread_mark(inserter, MARK_IN_PLAIN_LOCAL, passes_pointer_on);
    spread_mark(inserter, MARK_LISTED, passes_pointer_on);
    for_each_in_flow (editor, id)
        check_uses(inserter, id);
    array_for_each (alloca, &allocas)
        add_alloca(inserter, *alloca);
}
