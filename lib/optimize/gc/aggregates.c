// Taking references out of first-class aggregates, since only a pointer or a vector can be
// relocated.
//
// An aggregate that holds references becomes a value for each of its leaves. One that comes whole,
// as from a load or a call, is taken apart at once. One that is needed whole, as by a store or a
// `ret`, is put together again just before. So no such aggregate is live across a statepoint.
#include "optimize/gc/statepoints.h"

#include "ir/builder.h"

enum { MOST_LEAVES = 256 }; // a larger aggregate stays whole, and may not cross a statepoint

typedef struct Splitter {
    Editor *editor;
    uint32_t value_count;
    ValueId **leaves; // of each value, or NULL
} Splitter;

static bool is_split(const Type *type) {
    return type_is_aggregate(type) && type->leaf_count <= MOST_LEAVES &&
           type_holds_references(type);
}

// Extracts one leaf, or inserts it if `member` is not NO_VALUE. The result is in no block yet.
static ValueId create_access(Editor *editor, ValueId aggregate, uint32_t leaf, ValueId member,
                             ValueId like) {
    const Type *whole = edit_type(editor, aggregate), *type = whole;
    uint32_t *path = arena_new(editor->arena, uint32_t, whole->depth + 1), depth = 0;
    for (; type_is_aggregate(type); type = type_member(type, path[depth++]))
        for (path[depth] = 0; leaf >= type_member(type, path[depth])->leaf_count; path[depth]++)
            leaf -= type_member(type, path[depth])->leaf_count;
    bool inserts = member != NO_VALUE;
    Instruction access = {inserts ? whole : type, .operand_count = 1 + inserts,
                          .location = edit_at(editor, like)->location,
                          .debug_location = edit_at(editor, like)->debug_location,
                          .opcode = inserts ? IR_INSERTVALUE : IR_EXTRACTVALUE};
    builder_set_path(&(FunctionBuilder){.arena = editor->lasting}, &access, whole, path, depth);
    return edit_create(editor, access, (const ValueId[]){aggregate, member});
}

static void list_leaf_types(const Type *type, const Type ***next) {
    if (!type_is_aggregate(type))
        *(*next)++ = type;
    for (uint64_t i = 0; type_is_aggregate(type) && type->leaf_count && i < type->count; i++)
        list_leaf_types(type_member(type, i), next);
}

static const Type **leaf_types(const Editor *editor, const Type *type) {
    const Type **types = arena_new(editor->arena, const Type *, type->leaf_count), **next = types;
    list_leaf_types(type, &next);
    return types;
}

static ValueId *new_leaves(const Editor *editor, const Type *type) {
    return arena_new(editor->arena, ValueId, type->leaf_count);
}

static void split_constant(Editor *editor, const Constant *constant, ValueId **next) {
    const Type *type = constant->type;
    if (!type_is_aggregate(type)) {
        *(*next)++ = edit_constant(editor, constant);
    } else if (constant->kind == CONSTANT_AGGREGATE) {
        for (uint64_t i = 0; i < type->count; i++)
            split_constant(editor, constant->elements[i], next);
    } else {
        const Type **types = leaf_types(editor, type);
        for (uint32_t i = 0; i < type->leaf_count; i++)
            *(*next)++ = constant->kind == CONSTANT_UNDEFINED ? edit_undefined(editor, types[i])
                         : constant->kind == CONSTANT_BYTES
                             ? edit_scalar(editor, types[i], (uint8_t)constant->bytes[i])
                             : edit_zero(editor, types[i]);
    }
}

// A value that came whole is taken apart when its leaves are first asked for: right after it is
// made if it holds references, and otherwise before the user.
static const ValueId *leaves_of(Splitter *splitter, ValueId value, ValueId user) {
    Editor *editor = splitter->editor;
    const Type *type = edit_type(editor, value);
    if (value < splitter->value_count && splitter->leaves[value])
        return splitter->leaves[value];
    ValueId *leaves = new_leaves(editor, type), *next = leaves;
    if (value_is_constant(value)) {
        split_constant(editor, value_constant(editor->function, value), &next);
    } else if (!type_is_aggregate(type)) {
        leaves[0] = value;
    } else {
        bool is_kept = is_split(type) && value < splitter->value_count;
        if (is_kept && edit_is(editor, value, IR_CALLBR))
            refuse(editor, value, "a 'callbr' cannot give references in an aggregate");
        for (uint32_t i = 0; i < type->leaf_count; i++)
            edit_insert_before(editor, leaves[i] = create_access(editor, value, i, NO_VALUE, value),
                               is_kept ? place_after(editor, value) : user);
        if (is_kept)
            splitter->leaves[value] = leaves;
    }
    return leaves;
}

static ValueId join_leaves(Editor *editor, const Type *type, const ValueId *leaves,
                           ValueId before) {
    if (!type_is_aggregate(type))
        return leaves[0];
    ValueId whole = edit_undefined(editor, type);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        edit_insert_before(editor, whole = create_access(editor, whole, i, leaves[i], before),
                           before);
    return whole;
}

// A phi, select or freeze becomes one for each leaf. A phi's operands are set later.
static ValueId *copy_for_each_leaf(Editor *editor, ValueId id) {
    Instruction copy = *edit_at(editor, id);
    const Type *type = copy.type, **types = leaf_types(editor, type);
    ValueId *leaves = new_leaves(editor, type);
    copy.flags &= INSTRUCTION_UNPREDICTABLE;
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        copy.type = types[i];
        edit_insert_before(editor, leaves[i] = edit_create(editor, copy, NULL), id);
    }
    return leaves;
}

static void set_leaf_operands(Splitter *splitter, ValueId id) {
    Editor *editor = splitter->editor;
    for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        const ValueId *leaves = leaves_of(splitter, operand, id);
        bool is_condition = edit_is(editor, id, IR_SELECT) && k == 0;
        for (uint32_t i = 0; i < edit_type(editor, id)->leaf_count; i++)
            edit_set_operand(editor, splitter->leaves[id][i], k, leaves[is_condition ? 0 : i]);
    }
}

// Finds the leaves of an instruction that only moves members around. False for any other.
static bool split_instruction(Splitter *splitter, ValueId id) {
    Editor *editor = splitter->editor;
    Instruction instruction = *edit_at(editor, id);
    const Type *type = instruction.type;
    if (instruction.opcode == IR_EXTRACTVALUE) {
        ValueId whole = edit_operand(editor, id, 0);
        if (!is_split(edit_type(editor, whole)))
            return false;
        const ValueId *leaves = leaves_of(splitter, whole, id) + instruction.path->first_leaf;
        if (is_split(type))
            splitter->leaves[id] = arena_copy(editor->arena, ValueId, leaves, type->leaf_count);
        else
            edit_replace(editor, id, join_leaves(editor, type, leaves, id));
        return true;
    }
    if (!is_split(type))
        return false;
    switch (instruction.opcode) {
    case IR_INSERTVALUE: {
        ValueId member = edit_operand(editor, id, 1);
        const ValueId *old = leaves_of(splitter, edit_operand(editor, id, 0), id),
                      *inserted = leaves_of(splitter, member, id);
        splitter->leaves[id] = arena_copy(editor->arena, ValueId, old, type->leaf_count);
        for (uint32_t i = 0; i < edit_type(editor, member)->leaf_count; i++)
            splitter->leaves[id][instruction.path->first_leaf + i] = inserted[i];
        return true;
    }
    case IR_PHI:
    case IR_SELECT:
    case IR_FREEZE: splitter->leaves[id] = copy_for_each_leaf(editor, id); return true;
    default: return false;
    }
}

// The result of the call just before, which may be a tail call, is used as it is. So is a landing
// pad that serves as a token.
static void join_operands(Splitter *splitter, ValueId id) {
    Editor *editor = splitter->editor;
    for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        const Type *type = edit_type(editor, operand);
        bool is_fresh =
            (edit_is(editor, operand, IR_CALL) && edit_link(editor, operand)->next == id) ||
            intrinsic_at(editor, id) == INTRINSIC_EXPERIMENTAL_GC_RELOCATE;
        if (is_split(type) && !is_fresh)
            edit_set_operand(editor, id, k,
                             join_leaves(editor, type, leaves_of(splitter, operand, id), id));
    }
}

void split_aggregates(Editor *editor) {
    Splitter splitter = {editor, editor->links.count,
                         arena_zeroed(editor->arena, ValueId *, editor->links.count)};
    IndexArray instructions = {0}, split = {0};
    for_each_in_flow (editor, id)
        array_push(editor->arena, &instructions, id);
    array_for_each (id, &instructions) {
        if (!split_instruction(&splitter, *id))
            join_operands(&splitter, *id);
        else if (splitter.leaves[*id])
            array_push(editor->arena, &split, *id);
    }
    array_for_each (id, &split)
        if (!edit_is(editor, *id, IR_INSERTVALUE) && !edit_is(editor, *id, IR_EXTRACTVALUE))
            set_leaf_operands(&splitter, *id);
    array_for_each (id, &split)
        edit_erase(editor, *id);
}
