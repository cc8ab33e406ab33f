// Widening induction variables. On a 64-bit target, `items[i + n]` with an `int i` sign-extends the
// index in each iteration, which also hides it from strength reduction. So the variable gets a phi
// as wide as an address, and the index is computed at that width.
//
// Only operations marked `nsw` take part. Extending the result of one gives the same as extending
// its operands, unless it overflows, and then the result was poison.
#include "optimize/loops/loops.h"

enum { NARROW_BITS = 32, WIDE_BITS = 64, DEEPEST_INDEX = 6 };

// An induction variable, or a value that is computed from one.
typedef struct Derived {
    const Loop *loop; // of the variable; NULL for any other value
    ValueId wide;     // NO_VALUE until it is needed
    uint8_t depth;    // 0 for the phi
    bool is_counter;  // it is the phi or its increment, and gives way to the wide one
} Derived;

typedef struct Widener {
    Editor *editor;
    const Type *wide_type;
    Derived *values;
    uint32_t value_count;
} Widener;

static Derived *derived(const Widener *widener, ValueId value) {
    return value < widener->value_count && widener->values[value].loop ? &widener->values[value]
                                                                       : NULL;
}

// ---- Finding ----

static bool commutes_with_extension(const Editor *editor, ValueId id) {
    const Instruction *instruction = edit_at(editor, id);
    return (instruction->flags & INSTRUCTION_NO_SIGNED_WRAP) &&
           ((instruction->opcode >= IR_ADD && instruction->opcode <= IR_MUL) ||
            instruction->opcode == IR_SHL);
}

static void find_variables(const Widener *widener, const Loop *loop) {
    const Editor *editor = widener->editor;
    for_each_phi (editor, phi, loop->header) {
        ValueId next = incoming_value(editor, phi, loop->latch);
        if (type_is_integer(edit_type(editor, phi), NARROW_BITS) && edit_is(editor, next, IR_ADD) &&
            commutes_with_extension(editor, next) && edit_operand(editor, next, 0) == phi &&
            !is_defined_in(editor, loop, edit_operand(editor, next, 1)))
            widener->values[phi] = (Derived){loop, NO_VALUE, .is_counter = true};
    }
}

// The value belongs to the innermost loop that it is in and has a variable of.
static void derive(const Widener *widener, ValueId id) {
    const Editor *editor = widener->editor;
    Derived result = {.wide = NO_VALUE};
    for (uint32_t i = 0; i < 2; i++) {
        const Derived *operand = derived(widener, edit_operand(editor, id, i));
        if (!operand)
            continue;
        result.depth = MAX(result.depth, operand->depth + 1);
        if (is_defined_in(editor, operand->loop, id) &&
            (!result.loop || operand->loop > result.loop))
            result.loop = operand->loop;
    }
    if (result.depth <= DEEPEST_INDEX)
        widener->values[id] = result;
}

// ---- Widening ----

// Extends a value for a user in the loop: before the loop, if the value is there by then.
static ValueId extend(const Widener *widener, const Loop *loop, ValueId value, ValueId user) {
    Editor *editor = widener->editor;
    if (derived(widener, value) && derived(widener, value)->wide != NO_VALUE)
        return derived(widener, value)->wide;
    ValueId before =
        is_defined_in(editor, loop, value) ? user : edit_block(editor, loop->preheader)->last;
    return edit_emit(editor, before, IR_SEXT, widener->wide_type, value);
}

static ValueId emit_wide(const Widener *widener, ValueId id, ValueId left, ValueId right) {
    Editor *editor = widener->editor;
    ValueId wide =
        edit_emit(editor, id, edit_at(editor, id)->opcode, widener->wide_type, left, right);
    edit_at(editor, wide)->flags = INSTRUCTION_NO_SIGNED_WRAP;
    return wide;
}

static void widen_variable(const Widener *widener, ValueId phi) {
    Editor *editor = widener->editor;
    const Loop *loop = widener->values[phi].loop;
    ValueId next = incoming_value(editor, phi, loop->latch);
    ValueId start = extend(widener, loop, incoming_value(editor, phi, loop->preheader), NO_VALUE);
    ValueId wide = widener->values[phi].wide =
        edit_add_phi(editor, loop->header, widener->wide_type);
    ValueId wide_next =
        emit_wide(widener, next, wide, extend(widener, loop, edit_operand(editor, next, 1), next));
    widener->values[next] = (Derived){loop, wide_next, 1, true};
    const EditBlock *header = edit_block(editor, loop->header);
    for (uint32_t i = 0; i < header->predecessors.count; i++)
        edit_set_operand(editor, wide, i,
                         header->predecessors.items[i].block == loop->latch ? wide_next : start);
}

static ValueId widen(const Widener *widener, ValueId id) {
    Editor *editor = widener->editor;
    Derived *value = &widener->values[id];
    if (value->wide == NO_VALUE && value->depth == 0)
        widen_variable(widener, id);
    ValueId operands[2] = {NO_VALUE, NO_VALUE};
    for (uint32_t i = 0; i < 2 && value->wide == NO_VALUE; i++) {
        ValueId operand = edit_operand(editor, id, i);
        operands[i] = derived(widener, operand) ? widen(widener, operand)
                                                : extend(widener, value->loop, operand, id);
    }
    if (value->wide == NO_VALUE) // an increment has been widened with its phi
        value->wide = emit_wide(widener, id, operands[0], operands[1]);
    return value->wide;
}

static bool widen_extension(const Widener *widener, ValueId id) {
    Editor *editor = widener->editor;
    const Instruction *cast = edit_at(editor, id);
    bool is_signed = cast->opcode == IR_SEXT ||
                     (cast->opcode == IR_ZEXT && (cast->flags & INSTRUCTION_NON_NEGATIVE));
    const Derived *value = is_signed && cast->type == widener->wide_type
                               ? derived(widener, edit_operand(editor, id, 0))
                               : NULL;
    if (!value || !is_defined_in(editor, value->loop, id))
        return false;
    edit_replace(editor, id, widen(widener, edit_operand(editor, id, 0)));
    return true;
}

static bool is_widened_counter(const Widener *widener, ValueId value) {
    const Derived *counter = derived(widener, value);
    return counter && counter->is_counter && counter->wide != NO_VALUE;
}

// Sign extension keeps both the signed and the unsigned order.
static void widen_comparison(const Widener *widener, ValueId id) {
    Editor *editor = widener->editor;
    for (uint32_t i = 0; i < 2; i++) {
        ValueId counter = edit_operand(editor, id, i), bound = edit_operand(editor, id, 1 - i);
        if (!is_widened_counter(widener, counter))
            continue;
        const Loop *loop = widener->values[counter].loop;
        if (!is_defined_in(editor, loop, id) || is_defined_in(editor, loop, bound))
            continue;
        edit_set_operand(editor, id, 1 - i, extend(widener, loop, bound, id));
        edit_set_operand(editor, id, i, widener->values[counter].wide);
        return;
    }
}

// The debug records that follow a phi must also follow what stands for it.
static void replace_by_truncation(const Widener *widener, ValueId id) {
    Editor *editor = widener->editor;
    const Instruction *old = edit_at(editor, id);
    ValueId before =
        old->opcode == IR_PHI ? edit_first_non_phi(editor, edit_link(editor, id)->block) : id;
    Instruction truncation = {old->type, .operand_count = 1, .location = old->location,
                              .debug_location = old->debug_location, .opcode = IR_TRUNC};
    ValueId narrow = edit_create(editor, truncation, &widener->values[id].wide);
    edit_insert_before(editor, narrow, before);
    edit_replace(editor, id, narrow);
}

bool widen_induction_variables(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    if (type_pointer(editor->types, 0, editor->function->global->location)->bits != WIDE_BITS)
        return false;
    Loops loops = find_loops(editor);
    Widener widener = {editor, edit_integer_type(editor, WIDE_BITS),
                       arena_zeroed(editor->arena, Derived, editor->links.count),
                       editor->links.count};
    array_for_each (loop, &loops)
        if (loop->latch != NO_BLOCK)
            find_variables(&widener, loop);
    for (uint32_t position = 0; position < editor->flow.order_count; position++)
        for_each_in_block (editor, id, editor->flow.order[position])
            if (commutes_with_extension(editor, id))
                derive(&widener, id);
    bool has_changed = false;
    for (uint32_t position = 0; position < editor->flow.order_count; position++)
        for_each_in_block (editor, id, editor->flow.order[position])
            has_changed |= widen_extension(&widener, id);
    for (ValueId id = 0; has_changed && id < widener.value_count; id++)
        if (edit_is(editor, id, IR_ICMP) && edit_link(editor, id)->block != NO_BLOCK)
            widen_comparison(&widener, id);
    for (ValueId id = 0; has_changed && id < widener.value_count; id++)
        if (is_widened_counter(&widener, id))
            replace_by_truncation(&widener, id);
    return has_changed;
}
