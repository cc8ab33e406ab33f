// Splitting the copies, fills and aggregate accesses of a local into accesses of scalars.
#include "optimize/sroa.h"

enum {
    LONGEST_BLOCK = 128, // in bytes
    MOST_PARTS = 32,
};

// The scalars that a block of memory is moved as.
typedef struct Parts {
    uint32_t start, end; // of the block, within the local
    uint32_t done;       // how far the parts reach so far
    uint32_t count;
    struct {
        uint32_t offset; // within the block
        const Type *type;
    } items[LONGEST_BLOCK];
} Parts;

static void add_part(Parts *parts, const Type *type) {
    parts->items[parts->count].offset = parts->done - parts->start;
    parts->items[parts->count++].type = type;
    parts->done += (uint32_t)type->size;
}

// Covers what has no type of its own, such as padding, with the widest aligned integers.
static void add_integers(const Editor *editor, Parts *parts, uint64_t end) {
    uint64_t word = editor->types->layout->pointer_bits / 8U;
    while (parts->done < end) {
        unsigned size_log2 = MIN(trailing_zeros(parts->done | word), floor_log2(end - parts->done));
        add_part(parts, edit_integer_type(editor, UINT64_C(8) << size_log2));
    }
}

// A copy must move every bit, so a field that is more than its bytes is left to the integers,
// unless it is a reference, which must stay one. Under noimplicitfloat, so are floats and vectors.
static bool is_copied_as_its_type(const Editor *editor, const Type *field) {
    if (stored_size(field) != field->size)
        return false;
    if (is_special_pointer(field))
        return true;
    return is_plain_bytes(field) &&
           (field->kind == TYPE_INTEGER || field->kind == TYPE_POINTER ||
            !(editor->function->global->attributes->flags & FUNCTION_NO_IMPLICIT_FLOAT));
}

// Adds the fields that lie wholly within the block. Arrays of characters are left to the integers,
// since their elements are seldom accessed one by one.
static void add_fields(const Editor *editor, Parts *parts, const Type *type, uint64_t offset) {
    if (offset >= parts->end || offset + type->size <= parts->start || type->size == 0)
        return;
    if (!type_is_aggregate(type)) {
        if (offset >= parts->start && offset + type->size <= parts->end &&
            is_copied_as_its_type(editor, type)) {
            add_integers(editor, parts, offset);
            add_part(parts, type);
        }
    } else if (type->kind == TYPE_STRUCT || type->element->size > 2) {
        uint64_t first = type->kind == TYPE_ARRAY && offset < parts->start
                             ? (parts->start - offset) / type->element->size
                             : 0;
        for (uint64_t i = first;
             i < type->count && offset + type_member_offset(type, i) < parts->end; i++)
            add_fields(editor, parts, type_member(type, i), offset + type_member_offset(type, i));
    }
}

// The parts follow the fields of the local's type, since its other accesses mostly do.
static void find_parts(const Promoter *promoter, const LocalAccess *access, Parts *parts) {
    const Editor *editor = promoter->editor;
    parts->start = parts->done = access->at.offset;
    parts->end = parts->start + access->size;
    parts->count = 0;
    const Type *type =
        edit_at(editor, promoter->locals.items[access->at.local].alloca)->element_type;
    // An alloca with a count is an array of its type.
    for (uint64_t offset = parts->start - parts->start % type->size;
         offset < parts->end && (offset == 0 || type->size > 2); offset += type->size)
        add_fields(editor, parts, type, offset);
    add_integers(editor, parts, parts->end);
}

static bool is_small_aggregate(const Type *type, unsigned *budget) {
    if (!type_is_aggregate(type))
        return !type->is_scalable;
    if (type->count > *budget)
        return false;
    *budget -= (unsigned)type->count;
    for (uint64_t i = 0; i < type->count; i++)
        if (!is_small_aggregate(type_member(type, i), budget))
            return false;
    return true;
}

bool can_split_compound(const Promoter *promoter, const LocalAccess *access) {
    const Editor *editor = promoter->editor;
    if (access->type)
        return is_small_aggregate(access->type, &(unsigned){MOST_PARTS});
    if (access->size > LONGEST_BLOCK)
        return false;
    Parts parts;
    find_parts(promoter, access, &parts);
    bool has_special_pointer = false;
    for (uint32_t i = 0; i < parts.count; i++)
        has_special_pointer |= is_special_pointer(parts.items[i].type);
    uint64_t byte = 0;
    if (fills_memory(intrinsic_of(editor, access->instruction)) &&
        (!is_number(editor, edit_operand(editor, access->instruction, BLOCK_SOURCE), &byte) ||
         (byte && has_special_pointer)))
        return false;
    return parts.count <= MOST_PARTS;
}

// ---- Splitting ----

// Of an argument of a block operation.
static unsigned alignment_of(const Editor *editor, ValueId call, uint32_t operand) {
    return floor_log2(
        MAX(edit_at(editor, call)->call->argument_attributes[operand - 1].alignment, 1));
}

static ValueId emit_pattern(Editor *editor, ValueId fill, const Type *type) {
    uint64_t byte = 0;
    is_number(editor, edit_operand(editor, fill, BLOCK_SOURCE), &byte);
    if (byte == 0)
        return edit_zero(editor, type);
    uint64_t *words = arena_new(editor->lasting, uint64_t, 2);
    const Type *integer = edit_integer_type(editor, type_bit_size(type));
    words[0] = words[1] = byte * (UINT64_MAX / UINT8_MAX);
    Folder folder = edit_folder(editor);
    ValueId pattern = integer->bits <= 64
                          ? edit_scalar(editor, integer, words[0])
                          : edit_constant(editor, constant_from_words(&folder, integer, words));
    return emit_reinterpretation(editor, fill, pattern, type);
}

// All is loaded before anything is stored, since the blocks of a memmove may overlap.
static void split_block_operation(Promoter *promoter, const LocalAccess *access) {
    Editor *editor = promoter->editor;
    ValueId id = access->instruction, values[MOST_PARTS];
    bool is_fill = fills_memory(intrinsic_of(editor, id));
    Parts parts;
    find_parts(promoter, access, &parts);
    for (uint32_t i = 0; i < parts.count; i++)
        values[i] =
            is_fill
                ? emit_pattern(editor, id, parts.items[i].type)
                : emit_load(editor, id, parts.items[i].type, edit_operand(editor, id, BLOCK_SOURCE),
                            parts.items[i].offset, alignment_of(editor, id, BLOCK_SOURCE));
    for (uint32_t i = 0; i < parts.count; i++)
        emit_store(editor, id, values[i], edit_operand(editor, id, BLOCK_DESTINATION),
                   parts.items[i].offset, alignment_of(editor, id, BLOCK_DESTINATION));
    edit_erase(editor, id);
}

static ValueId load_members(Editor *editor, ValueId load, const Type *type, uint64_t offset) {
    if (!type_is_aggregate(type))
        return emit_load(editor, load, type, edit_operand(editor, load, 0), offset,
                         edit_at(editor, load)->alignment_log2);
    ValueId whole = edit_undefined(editor, type);
    for (uint32_t i = 0; i < type->count; i++)
        whole = emit_member(
            editor, load, whole, i,
            load_members(editor, load, type_member(type, i), offset + type_member_offset(type, i)));
    return whole;
}

static void store_members(Editor *editor, ValueId store, ValueId value, uint64_t offset) {
    const Type *type = edit_type(editor, value);
    if (!type_is_aggregate(type))
        emit_store(editor, store, value, edit_operand(editor, store, 1), offset,
                   edit_at(editor, store)->alignment_log2);
    for (uint32_t i = 0; type_is_aggregate(type) && i < type->count; i++)
        store_members(editor, store, emit_member(editor, store, value, i, NO_VALUE),
                      offset + type_member_offset(type, i));
}

void split_compound(Promoter *promoter, const LocalAccess *access) {
    Editor *editor = promoter->editor;
    ValueId id = access->instruction;
    if (edit_is(editor, id, IR_LOAD)) {
        edit_replace(editor, id, load_members(editor, id, access->type, 0));
    } else if (edit_is(editor, id, IR_STORE)) {
        store_members(editor, id, edit_operand(editor, id, 0), 0);
        edit_erase(editor, id);
    } else {
        split_block_operation(promoter, access);
    }
}
