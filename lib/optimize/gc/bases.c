// Derived pointers and their bases.
//
// A reference that comes from outside, as a parameter, a load or a call does, is taken to point at
// the start of its object. A getelementptr has the base of its operand. An instruction that chooses
// among references, such as a phi, is a base if they all are. Otherwise its base is a twin: a copy
// of it that makes the same choice among their bases.
#include "optimize/gc/statepoints.h"

// ---- Constant offsets ----

typedef struct Offset {
    ValueId from; // NO_VALUE unless the value is another reference plus a constant
    int64_t bytes;
} Offset;

// The place at which an operand is read: for a phi, that is the end of a predecessor.
static ValueId place_of_use(const Editor *editor, ValueId user, uint32_t operand) {
    if (!edit_is(editor, user, IR_PHI))
        return user;
    const EditBlock *block = edit_block(editor, edit_link(editor, user)->block);
    return edit_block(editor, block->predecessors.items[operand].block)->last;
}

// The address of a field is cheaper to compute again (to rematerialise) than to keep in a slot and
// relocate. So each use gets a getelementptr of its own, which the DAG shares again where it can.
void sink_constant_offsets(Editor *editor) {
    uint32_t count = editor->links.count;
    Offset *offsets =
        (Offset *)arena_indices(editor->arena, count * (sizeof(Offset) / sizeof count));
    IndexArray sunk = {0};
    for_each_in_flow (editor, id) {
        int64_t bytes;
        if (!type_is_reference(edit_type(editor, id)) || !edit_is(editor, id, IR_GETELEMENTPTR) ||
            !adds_constant_offset(editor, id, &bytes))
            continue;
        ValueId from = edit_operand(editor, id, 0);
        Offset inner =
            from < count && offsets[from].from != NO_VALUE ? offsets[from] : (Offset){from, 0};
        offsets[id] = (Offset){inner.from, (int64_t)((uint64_t)inner.bytes + (uint64_t)bytes)};
        array_push(editor->arena, &sunk, id);
    }
    array_for_each (id, &sunk)
        edit_erase(editor, *id);
    for_each_in_flow (editor, id) {
        for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++) {
            ValueId operand = edit_operand(editor, id, k);
            if (operand < count && offsets[operand].from != NO_VALUE)
                edit_set_operand(editor, id, k,
                                 emit_offset(editor, place_of_use(editor, id, k),
                                             offsets[operand].from, offsets[operand].bytes));
        }
    }
}

// ---- Which references are derived ----

// Whether each pointer in the result is one of those in the operands, as it is.
static bool chooses_pointers(const Editor *editor, ValueId id) {
    if (type_scalar(edit_type(editor, id))->kind != TYPE_POINTER)
        return false;
    switch (edit_at(editor, id)->opcode) {
    case IR_PHI:
    case IR_SELECT:
    case IR_FREEZE:
    case IR_BITCAST:
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT:
    case IR_SHUFFLEVECTOR: return true;
    default: break;
    }
    Intrinsic intrinsic = intrinsic_at(editor, id);
    if (intrinsic <= INTRINSIC_UNKNOWN)
        return false;
    Text name = text_from(intrinsic_name(intrinsic));
    return text_starts_with(name, "vector.") || text_starts_with(name, "experimental.vector.") ||
           text_index_in(name,
                         "ssa.copy ptr.annotation launder.invariant.group strip.invariant.group "
                         "vp.select vp.merge experimental.vp.splice experimental.vp.reverse "
                         "experimental.vp.splat",
                         ' ') >= 0;
}

// The pointer from which the instruction computes another in the same object, or NO_VALUE.
static ValueId displaced_pointer(const Editor *editor, ValueId id) {
    if (intrinsic_at(editor, id) == INTRINSIC_PTRMASK)
        return edit_operand(editor, id, 1);
    return edit_is(editor, id, IR_GETELEMENTPTR) ? edit_operand(editor, id, 0) : NO_VALUE;
}

bool passes_pointer_on(const Editor *editor, ValueId user) {
    return chooses_pointers(editor, user) || displaced_pointer(editor, user) != NO_VALUE;
}

// Any other constant gets null for its base, so the collector leaves it alone.
bool is_base(const Inserter *inserter, ValueId value) {
    const Constant *constant = value_constant(inserter->editor->function, value);
    if (!constant)
        return !has_mark(inserter, value, MARK_DERIVED);
    return constant_is_zero(constant) || constant->kind == CONSTANT_UNDEFINED ||
           (constant->kind == CONSTANT_GLOBAL && !constant->offset);
}

// An inttoptr is refused unless it is of a constant.
static bool is_outside_heap(const Editor *editor, ValueId value) {
    return value_is_constant(value) || edit_is(editor, value, IR_ALLOCA) ||
           edit_is(editor, value, IR_INTTOPTR);
}

static bool starts_derivation(const Inserter *inserter, ValueId id) {
    const Editor *editor = inserter->editor;
    if (intrinsic_at(editor, id) == INTRINSIC_EXPERIMENTAL_GC_RELOCATE)
        return relocated_operand(editor, id, RELOCATE_BASE) !=
               relocated_operand(editor, id, RELOCATE_DERIVED);
    if (!chooses_pointers(editor, id))
        return displaced_pointer(editor, id) != NO_VALUE || is_outside_heap(editor, id);
    for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        if (value_is_constant(operand) && type_is_reference(edit_type(editor, operand)) &&
            !is_base(inserter, operand))
            return true;
    }
    return false;
}

// A collector would follow whatever an undefined lane happened to hold.
static void define_all_lanes(Editor *editor, ValueId shuffle) {
    uint64_t count = edit_type(editor, shuffle)->count;
    int32_t *mask = arena_copy(editor->lasting, int32_t, edit_at(editor, shuffle)->mask, count);
    for (uint64_t lane = 0; lane < count; lane++)
        mask[lane] = MAX(mask[lane], 0);
    edit_at(editor, shuffle)->mask = mask;
}

// A cast of a plain pointer gives a new base, as the fast path of an allocator needs. But what was
// once a reference may be stale by then, or point into the middle of its object.
static void check_cast(const Inserter *inserter, ValueId id) {
    const Editor *editor = inserter->editor;
    if ((edit_is(editor, id, IR_INTTOPTR) && !value_is_constant(edit_operand(editor, id, 0))) ||
        intrinsic_at(editor, id) == INTRINSIC_VP_INTTOPTR)
        refuse(editor, id,
               "a collector cannot follow a reference that is made from an integer; use "
               "getelementptr, or make it in a function that never collects");
    if (edit_is(editor, id, IR_ADDRSPACECAST) &&
        has_mark(inserter, edit_operand(editor, id, 0), MARK_RAW))
        refuse(editor, id,
               "a collector cannot follow a reference through another address space and back; use "
               "getelementptr on the reference");
}

// These intrinsics can have no twin, so the lanes that they pass on must be bases.
static void check_passed_lanes(const Inserter *inserter, ValueId id) {
    enum { INTERLEAVED = 1, PASS_THROUGH = 3 };
    const Editor *editor = inserter->editor;
    Intrinsic intrinsic = intrinsic_at(editor, id);
    bool loads = intrinsic == INTRINSIC_MASKED_LOAD || intrinsic == INTRINSIC_MASKED_EXPANDLOAD ||
                 intrinsic == INTRINSIC_MASKED_GATHER;
    bool splits =
        intrinsic >= INTRINSIC_VECTOR_DEINTERLEAVE2 && intrinsic <= INTRINSIC_VECTOR_DEINTERLEAVE8;
    if ((loads || splits) &&
        has_mark(inserter, edit_operand(editor, id, loads ? PASS_THROUGH : INTERLEAVED),
                 MARK_DERIVED))
        refuse(editor, id,
               "a collector cannot follow derived pointers through this intrinsic; use select or "
               "shufflevector");
}

// Marks spread only from what is known to be derived, so a cycle of phis among bases is of bases.
void mark_derived_pointers(Inserter *inserter) {
    Editor *editor = inserter->editor;
    for_each_in_flow (editor, id) {
        bool is_reference = type_is_reference(edit_type(editor, id));
        if (is_reference && edit_is(editor, id, IR_SHUFFLEVECTOR))
            define_all_lanes(editor, id);
        if (is_reference && starts_derivation(inserter, id))
            inserter->marks[id] |= MARK_DERIVED;
        if (edit_is(editor, id, IR_ADDRSPACECAST) &&
            type_is_reference(edit_type(editor, edit_operand(editor, id, 0))))
            inserter->marks[id] |= MARK_RAW;
    }
    spread_mark(inserter, MARK_DERIVED, chooses_pointers);
    spread_mark(inserter, MARK_RAW, passes_pointer_on);
    if (!inserter->sites.count && !function_may_collect(editor->function->global))
        return;
    for_each_in_flow (editor, id) {
        if (type_is_reference(edit_type(editor, id)))
            check_cast(inserter, id);
        check_passed_lanes(inserter, id);
    }
}

// ---- Finding and making bases ----

typedef struct Finder {
    Inserter *inserter;
    IndexArray twins; // whose operands are still those of their originals
    IndexArray chain;
} Finder;

static ValueId make_twin(Finder *finder, ValueId id) {
    Editor *editor = finder->inserter->editor;
    Instruction copy = *edit_at(editor, id);
    ValueId twin = edit_create(
        editor, copy,
        arena_copy(editor->arena, ValueId, edit_operands(editor, id), copy.operand_count));
    edit_insert_before(editor, twin, id);
    array_push(editor->arena, &finder->twins, twin);
    return twin;
}

// The base of a derived pointer that is not displaced from another.
static ValueId make_base(Finder *finder, ValueId value) {
    Editor *editor = finder->inserter->editor;
    if (is_outside_heap(editor, value))
        return edit_zero(editor, edit_type(editor, value));
    if (intrinsic_at(editor, value) != INTRINSIC_EXPERIMENTAL_GC_RELOCATE)
        return make_twin(finder, value);
    ValueId base = relocated_operand(editor, value, RELOCATE_BASE);
    uint64_t index =
        value_constant(editor->function, edit_operand(editor, value, RELOCATE_BASE))->bits;
    if (!type_is_reference(edit_type(editor, base)))
        refuse(editor, value, "the base of this reference is not a reference");
    return emit_relocate(finder->inserter, edit_operand(editor, value, RELOCATE_TOKEN),
                         edit_type(editor, base), (uint32_t)index, (uint32_t)index);
}

// A vector of pointers that are derived from one scalar has that base in every lane.
static ValueId widen_base(Editor *editor, ValueId base, ValueId derived) {
    const Type *type = edit_type(editor, derived);
    if (edit_type(editor, base) == type)
        return base;
    ValueId after = edit_link(editor, derived)->next, none = edit_undefined(editor, type);
    ValueId first = edit_emit(editor, after, IR_INSERTELEMENT, type, none, base,
                              edit_scalar(editor, edit_integer_type(editor, 32), 0));
    ValueId splat = edit_emit(editor, after, IR_SHUFFLEVECTOR, type, first, none);
    edit_at(editor, splat)->mask = arena_zeroed(editor->lasting, int32_t, type->count);
    return splat;
}

// Walks down a chain of displacements, and then gives each of them the base that it found.
static ValueId base_of(Finder *finder, ValueId value) {
    Inserter *inserter = finder->inserter;
    Editor *editor = inserter->editor;
    ValueId base = NO_VALUE;
    while (base == NO_VALUE) {
        if (is_base(inserter, value)) {
            base = value;
        } else if (value_is_constant(value)) {
            base = make_base(finder, value);
        } else if ((base = inserter->bases[value]) == NO_VALUE) {
            array_push(editor->arena, &finder->chain, value);
            ValueId inner = displaced_pointer(editor, value);
            base = inner == NO_VALUE ? make_base(finder, value) : NO_VALUE;
            value = inner;
        }
    }
    while (finder->chain.count) {
        ValueId derived = array_pop(&finder->chain);
        base = inserter->bases[derived] = widen_base(editor, base, derived);
    }
    return base;
}

// A pointer that steps through one object in a loop has the same base on every edge.
static void remove_if_needless(Editor *editor, ValueId twin) {
    ValueId only = NO_VALUE;
    if (!edit_is(editor, twin, IR_PHI) && !edit_is(editor, twin, IR_SELECT))
        return;
    for (uint32_t k = edit_is(editor, twin, IR_SELECT); k < edit_at(editor, twin)->operand_count;
         k++) {
        ValueId operand = edit_operand(editor, twin, k);
        if (operand != twin && only != NO_VALUE && operand != only)
            return;
        only = operand == twin ? only : operand;
    }
    edit_replace(editor, twin, only);
}

void find_bases(Inserter *inserter) {
    Editor *editor = inserter->editor;
    Finder finder = {.inserter = inserter};
    inserter->bases = arena_indices(editor->arena, inserter->value_count);
    array_for_each (site, &inserter->sites)
        array_for_each (live, &site->live)
            live->base = base_of(&finder, live->value);
    for (uint32_t i = 0; i < finder.twins.count; i++) {
        ValueId twin = finder.twins.items[i];
        for (uint32_t k = 0; k < edit_at(editor, twin)->operand_count; k++)
            if (type_is_reference(edit_type(editor, edit_operand(editor, twin, k))))
                edit_set_operand(editor, twin, k, base_of(&finder, edit_operand(editor, twin, k)));
    }
    while (finder.twins.count)
        remove_if_needless(editor, array_pop(&finder.twins));
    array_for_each (site, &inserter->sites)
        array_for_each (live, &site->live)
            live->base = edit_resolve(editor, live->base);
}
