// Alias analysis, and the escape analysis that finds the private objects.
#include "optimize/alias.h"

#include "ir/collectors.h"
#include "ir/tbaa.h"

enum { MOST_STEPS_TO_OBJECT = 12 };

// What is done with a local's address.
enum { USE_READS = 1, USE_ESCAPES = 2 };

static bool derives_pointer(const Editor *editor, ValueId id) {
    const Instruction *instruction = edit_at(editor, id);
    return (instruction->opcode == IR_GETELEMENTPTR || instruction->opcode == IR_BITCAST) &&
           instruction->type->kind == TYPE_POINTER;
}

// ---- Escapes ----

// A callee that promises not to capture an argument can still read and write through it, which
// may_access allows for.
static unsigned use_by_call(const Editor *editor, ValueId id, uint32_t operand) {
    const CallSite *site = edit_at(editor, id)->call;
    if (is_block_operation(editor, id) || marks_lifetime(intrinsic_of(editor, id)))
        return operand == BLOCK_SOURCE ? USE_READS : 0;
    if (operand == 0 || operand > site->argument_count || site->bundle_count)
        return USE_ESCAPES;
    unsigned flags = site->argument_attributes[operand - 1].flags;
    const Global *callee = direct_callee(editor->function, edit_operand(editor, id, 0));
    if (callee && callee->value_type == site->function_type && operand <= callee->value_type->count)
        flags |= callee->parameter_attributes[operand - 1].flags;
    return (flags & (PARAMETER_NO_CAPTURE | PARAMETER_BY_VALUE)) && !(callee && callee->intrinsic)
               ? USE_READS
               : USE_ESCAPES;
}

// Comparing an address lets it escape, since a pass may then take an equal pointer in its place.
static unsigned use_of_operand(const Editor *editor, ValueId id, uint32_t operand) {
    const Instruction *user = edit_at(editor, id);
    switch (user->opcode) {
    case IR_LOAD: return is_plain_access(user) ? USE_READS : USE_ESCAPES;
    case IR_STORE: return is_plain_access(user) && operand == 1 ? 0 : USE_ESCAPES;
    case IR_CALL:
    case IR_INVOKE: return use_by_call(editor, id, operand);
    default: return derives_pointer(editor, id) ? 0 : USE_ESCAPES;
    }
}

// Goes from the last instruction to the first, so that what is done with a derived pointer is known
// by the time that it is passed on to its source. A phi lets its operands escape, and it may come
// before them, so phis go first.
AliasAnalysis analyze_aliases(const Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    const FlowGraph *flow = edit_find_flow(editor);
    uint8_t *uses = arena_zeroed(editor->arena, uint8_t, editor->links.count);
    for (uint32_t position = 0; position < flow->order_count; position++)
        for_each_phi (editor, phi, flow->order[position])
            for (uint32_t i = 0; edit_type(editor, phi)->kind == TYPE_POINTER &&
                                 i < edit_at(editor, phi)->operand_count;
                 i++)
                if (!value_is_constant(edit_operand(editor, phi, i)))
                    uses[edit_operand(editor, phi, i)] |= USE_ESCAPES;
    for (uint32_t position = flow->order_count; position-- > 0;) {
        for (ValueId id = edit_block(editor, flow->order[position])->last; id != NO_VALUE;
             id = edit_link(editor, id)->previous) {
            const ValueId *operands = edit_operands(editor, id);
            for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++)
                if (!value_is_constant(operands[i]) &&
                    edit_type(editor, operands[i])->kind == TYPE_POINTER)
                    uses[operands[i]] |=
                        derives_pointer(editor, id) ? uses[id] : use_of_operand(editor, id, i);
        }
    }
    return (AliasAnalysis){optimizer, editor->links.count, uses};
}

// ---- Ranges ----

static bool returns_new_memory(const Editor *editor, ValueId id) {
    const Global *callee = direct_callee(editor->function, edit_operand(editor, id, 0));
    unsigned flags = edit_at(editor, id)->call->result_attributes.flags |
                     (callee ? callee->result_attributes.flags : 0);
    return flags & PARAMETER_NO_ALIAS;
}

// New memory is never private, since its allocator knows the address. Nor is what a reference
// points to, since a collector may rewrite it.
static ObjectKind kind_of_object(const AliasAnalysis *aliases, ValueId object) {
    const Editor *editor = aliases->optimizer->editor;
    const Instruction *instruction = edit_at(editor, object);
    if (instruction->opcode == IR_PARAMETER) {
        if (!(editor->function->global->parameter_attributes[object].flags &
              (PARAMETER_NO_ALIAS | PARAMETER_BY_VALUE)))
            return OBJECT_PARAMETER;
    } else if (instruction->opcode != IR_ALLOCA) {
        return ir_opcode_is_call(instruction->opcode) && returns_new_memory(editor, object)
                   ? OBJECT_LOCAL
                   : OBJECT_UNKNOWN;
    }
    return address_escapes(aliases, object) || is_special_pointer(instruction->type)
               ? OBJECT_LOCAL
               : OBJECT_PRIVATE;
}

// An alias, or an address in a segment, may be another name for any place.
static void identify_constant(const Editor *editor, MemoryRange *range) {
    const Constant *address = value_constant(editor->function, range->object);
    range->kind = OBJECT_UNKNOWN;
    if (address->kind != CONSTANT_GLOBAL || address->global->kind != GLOBAL_VARIABLE ||
        is_special_pointer(address->type) || address->type != address->global->pointer_type ||
        address->global->metadata.is_absolute)
        return;
    if (range->base == range->object) {
        range->base = NO_VALUE;
        range->offset =
            sign_extend((uint64_t)range->offset + (uint64_t)address->offset, address->type->bits);
    }
    range->object = NO_VALUE;
    range->global = address->global;
    range->kind = OBJECT_GLOBAL;
}

MemoryRange range_at(const AliasAnalysis *aliases, ValueId address, uint64_t size) {
    const Editor *editor = aliases->optimizer->editor;
    MemoryRange range = {address, address, .size = size};
    for (unsigned steps = 0; !value_is_constant(range.object); steps++) {
        if (!derives_pointer(editor, range.object)) {
            range.kind = kind_of_object(aliases, range.object);
            return range;
        }
        if (steps == MOST_STEPS_TO_OBJECT)
            return range;
        int64_t offset;
        ValueId source = edit_operand(editor, range.object, 0);
        if (range.base == range.object && adds_constant_offset(editor, range.base, &offset)) {
            range.offset = sign_extend((uint64_t)range.offset + (uint64_t)offset,
                                       edit_type(editor, source)->bits);
            range.base = source;
        }
        range.object = source;
    }
    identify_constant(editor, &range);
    return range;
}

MemoryRange range_of_access(const AliasAnalysis *aliases, ValueId id) {
    const Editor *editor = aliases->optimizer->editor;
    bool is_store = edit_is(editor, id, IR_STORE);
    const Type *type = edit_type(editor, is_store ? edit_operand(editor, id, 0) : id);
    MemoryRange range = range_at(aliases, edit_operand(editor, id, is_store), stored_size(type));
    range.tag = edit_at(editor, id)->access_tag;
    return range;
}

static MemoryRange range_of_block(const AliasAnalysis *aliases, ValueId id, uint32_t operand) {
    const Editor *editor = aliases->optimizer->editor;
    uint64_t length = UNKNOWN_SIZE;
    is_number(editor, edit_operand(editor, id, BLOCK_LENGTH), &length);
    return range_at(aliases, edit_operand(editor, id, operand),
                    length > INT32_MAX ? UNKNOWN_SIZE : length);
}

bool find_written_range(const AliasAnalysis *aliases, ValueId id, MemoryRange *range) {
    const Editor *editor = aliases->optimizer->editor;
    if (edit_is(editor, id, IR_STORE) && is_plain_access(edit_at(editor, id)))
        *range = range_of_access(aliases, id);
    else if (is_block_operation(editor, id))
        *range = range_of_block(aliases, id, BLOCK_DESTINATION);
    else if (marks_lifetime(intrinsic_of(editor, id)))
        *range = range_at(aliases, edit_operand(editor, id, 1), UNKNOWN_SIZE);
    else
        return false;
    return true;
}

// ---- Questions ----

static bool have_same_base(const MemoryRange *a, const MemoryRange *b) {
    return a->base == b->base && a->global == b->global;
}

static bool may_be_in_same_object(const MemoryRange *a, const MemoryRange *b) {
    ObjectKind lower = MIN(a->kind, b->kind), higher = MAX(a->kind, b->kind);
    if (lower == OBJECT_UNTRACED || (a->object == b->object && a->global == b->global))
        return true;
    return lower == OBJECT_UNKNOWN     ? higher < OBJECT_PRIVATE
           : lower == OBJECT_PARAMETER ? higher < OBJECT_LOCAL
                                       : false;
}

// Accesses that plainly overlap are believed to, whatever their tags say: that is a union.
bool ranges_may_overlap(const MemoryRange *a, const MemoryRange *b) {
    if (!have_same_base(a, b))
        return may_be_in_same_object(a, b) && access_tags_may_alias(a->tag, b->tag);
    return a->size == UNKNOWN_SIZE || b->size == UNKNOWN_SIZE ||
           (uint64_t)a->offset - (uint64_t)b->offset < b->size ||
           (uint64_t)b->offset - (uint64_t)a->offset < a->size;
}

bool range_covers(const MemoryRange *outer, const MemoryRange *inner) {
    return have_same_base(outer, inner) && outer->size != UNKNOWN_SIZE &&
           inner->size <= outer->size &&
           (uint64_t)inner->offset - (uint64_t)outer->offset <= outer->size - inner->size;
}

static bool any_argument_may_point_into(const AliasAnalysis *aliases, ValueId id,
                                        const MemoryRange *range) {
    const Editor *editor = aliases->optimizer->editor;
    for (uint32_t i = 1; i < edit_at(editor, id)->operand_count; i++) {
        ValueId argument = edit_operand(editor, id, i);
        const Type *type = edit_type(editor, argument);
        if (type->kind == TYPE_POINTER) {
            MemoryRange reach = range_at(aliases, argument, UNKNOWN_SIZE);
            if (ranges_may_overlap(&reach, range))
                return true;
        } else if (range->kind != OBJECT_PRIVATE &&
                   (type_is_aggregate(type) || type_scalar(type)->kind == TYPE_POINTER)) {
            return true;
        }
    }
    return false;
}

bool may_access(const AliasAnalysis *aliases, ValueId id, Effect effect, const MemoryRange *range) {
    const Editor *editor = aliases->optimizer->editor;
    unsigned effects = effects_of(aliases->optimizer, id);
    MemoryRange own;
    if (!(effects & effect))
        return false;
    if (effects & EFFECT_BEYOND_ARGUMENTS) {
        if (range->kind != OBJECT_PRIVATE || !ir_opcode_is_call(edit_at(editor, id)->opcode))
            return range->kind != OBJECT_PRIVATE;
    } else if (effect == EFFECT_STORES && find_written_range(aliases, id, &own)) {
        return ranges_may_overlap(&own, range);
    } else if (edit_is(editor, id, IR_LOAD) || is_block_operation(editor, id)) {
        own = edit_is(editor, id, IR_LOAD) ? range_of_access(aliases, id)
                                           : range_of_block(aliases, id, BLOCK_SOURCE);
        return ranges_may_overlap(&own, range);
    }
    return any_argument_may_point_into(aliases, id, range);
}

bool address_escapes(const AliasAnalysis *aliases, ValueId pointer) {
    return pointer >= aliases->value_count || (aliases->uses[pointer] & USE_ESCAPES);
}

bool is_never_read(const AliasAnalysis *aliases, const MemoryRange *range) {
    return range->kind == OBJECT_PRIVATE && !aliases->uses[range->object] &&
           edit_is(aliases->optimizer->editor, range->object, IR_ALLOCA);
}

// A weak variable may be replaced by a smaller one, or be missing. A variable may also hold a stale
// reference when the program would not read it, which a collector must never be shown.
bool is_dereferenceable(const AliasAnalysis *aliases, const MemoryRange *range,
                        unsigned alignment_log2) {
    const Editor *editor = aliases->optimizer->editor;
    const Global *global = range->global;
    uint64_t size = 0, alignment = 1;
    if (range->base != range->object || range->kind < OBJECT_GLOBAL ||
        (global && uses_statepoints(editor->function->global)))
        return false;
    if (global && global->tls == TLS_NONE && global->linkage <= LINKAGE_INTERNAL &&
        global->value_type->is_sized) {
        size = global->value_type->size;
        alignment = global->alignment ? global->alignment : global->value_type->alignment;
    } else if (!global) {
        size = static_alloca_size(editor, range->object);
        alignment <<= edit_at(editor, range->object)->alignment_log2;
    }
    return range->size <= size && (uint64_t)range->offset <= size - range->size &&
           trailing_zeros((uint64_t)range->offset | alignment) >= alignment_log2;
}
