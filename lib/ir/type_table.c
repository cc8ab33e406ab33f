// Interning types and laying them out in memory.
#include "ir/type_table.h"

// Large enough for a vector of the most lanes, unless its elements are very wide integers.
enum { MAX_VECTOR_BITS = 1 << 19 };

#include <stdio.h>

enum { SMALLEST_TABLE = 256, ADDRESS_SPACE_BITS = 24, SIZE_BITS = 61 };

#define fail(table, ...) fail_at((table)->arena->failure, __VA_ARGS__)

static uint64_t member_count(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION ? type->count : 0;
}

// How many types are stored inside this one: a struct's fields, or an array's one element type.
static uint64_t part_count(const Type *type) {
    return type->kind == TYPE_STRUCT ? type->count : type->kind == TYPE_ARRAY;
}

// ---- Layout ----

static void lay_out_scalar(const DataLayout *layout, Type *type) {
    uint64_t bits = type_bit_size(type);
    uint64_t bytes = divide_rounding_up(bits, 8);
    type->alignment = (uint32_t)round_up_to_power_of_two(bytes);
    if (type->kind == TYPE_INTEGER)
        type->alignment = MIN(type->alignment, layout->largest_integer_alignment);
    else if (bits == 128)
        type->alignment =
            type->kind == TYPE_VECTOR ? layout->vector128_alignment : layout->fp128_alignment;
    type->size = align_up(bytes, type->alignment);
    type->leaf_count = 1;
}

// Each of the next two returns whether the size is within the limit.
static bool lay_out_array(Type *type) {
    const Type *element = type->element;
    uint64_t leaves = MIN(type->count, UINT32_MAX) * element->leaf_count;
    type->leaf_count = (uint32_t)MIN(leaves, UINT32_MAX);
    type->alignment = element->alignment;
    return !__builtin_mul_overflow(type->count, element->size, &type->size) &&
           !(type->size >> SIZE_BITS);
}

static bool lay_out_struct(Type *type, Arena *arena) {
    uint64_t *offsets = arena_new(arena, uint64_t, type->count);
    uint32_t *first_leaves = arena_new(arena, uint32_t, type->count);
    uint64_t leaves = 0;
    for (uint64_t i = 0; i < type->count; i++) {
        const Type *member = type->members[i];
        uint32_t alignment = type->is_packed ? 1 : member->alignment;
        offsets[i] = align_up(type->size, alignment);
        type->size = offsets[i] + member->size;
        type->alignment = MAX(type->alignment, alignment);
        first_leaves[i] = (uint32_t)MIN(leaves, UINT32_MAX);
        leaves += member->leaf_count;
        if (type->size >> SIZE_BITS)
            return false;
    }
    type->offsets = offsets;
    type->first_leaves = first_leaves;
    type->size = align_up(type->size, type->alignment);
    type->leaf_count = (uint32_t)MIN(leaves, UINT32_MAX);
    return true;
}

static _Noreturn void fail_too_deep(const TypeTable *table, Location location) {
    fail(table, location, "types nested more than %d deep are not supported", MAX_NESTING_DEPTH);
}

// The types inside must be settled.
static void lay_out(TypeTable *table, Type *type, Location location) {
    type->is_settled = true;
    type->alignment = 1;
    type->has_scalable_size = type->is_scalable;
    type->is_sized = type->kind != TYPE_VOID && type->kind < TYPE_FUNCTION && !type->is_opaque;
    for (uint64_t i = 0; i < part_count(type); i++) {
        const Type *part = type_member(type, i);
        if (part->depth >= MAX_NESTING_DEPTH)
            fail_too_deep(table, location);
        type->depth = (uint16_t)MAX(type->depth, part->depth + 1);
        type->is_sized &= part->is_sized;
        type->has_scalable_size |= part->has_scalable_size;
    }
    if (!type->is_sized)
        return;
    if (!type_is_aggregate(type))
        lay_out_scalar(table->layout, type);
    else if (type->kind == TYPE_ARRAY ? !lay_out_array(type) : !lay_out_struct(type, table->arena))
        fail(table, location, "types of 2^%d bytes or more are not supported", SIZE_BITS);
}

static void lay_out_or_defer(TypeTable *table, Type *type, Location location) {
    for (uint64_t i = 0; i < part_count(type); i++) {
        if (!type_member(type, i)->is_settled) {
            array_push(table->arena, &table->unsettled, (UnsettledType){type, location});
            return;
        }
    }
    lay_out(table, type, location);
}

// Lays out a type whose layout was deferred, after the types inside it. Meanwhile its depth is set
// to 1, so meeting an unsettled type with a depth means that it contains itself.
static void settle(TypeTable *table, Type *type, unsigned nesting, Location location) {
    if (type->is_settled)
        return;
    if (type->depth)
        fail(table, location, "the type %s contains itself; refer to it through a pointer",
             type_spelling(type, table->arena));
    if (nesting > MAX_NESTING_DEPTH)
        fail_too_deep(table, location);
    type->depth = 1;
    for (uint64_t i = 0; i < part_count(type); i++)
        settle(table, (Type *)type_member(type, i), nesting + 1, location);
    lay_out(table, type, location);
}

void type_settle(TypeTable *table, const Type *type, Location location) {
    settle(table, (Type *)type, 0, location);
}

void type_table_settle(TypeTable *table) {
    array_for_each (entry, &table->unsettled)
        type_settle(table, entry->type, entry->location);
    table->unsettled.count = 0;
}

// ---- Interning ----

static uint32_t hash_type(const Type *type) {
    uint64_t hash = hash_word(type->kind, (uint64_t)type->address_space << 32 | type->bits);
    hash = hash_word(hash + type->count, (uintptr_t)type->element);
    for (uint64_t i = 0; i < member_count(type); i++)
        hash = hash_word(hash, (uintptr_t)type->members[i]);
    return (uint32_t)(hash >> 32);
}

static bool same_description(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->element != b->element || a->count != b->count ||
        a->bits != b->bits || a->address_space != b->address_space ||
        a->is_packed != b->is_packed || a->is_variadic != b->is_variadic ||
        a->is_scalable != b->is_scalable)
        return false;
    for (uint64_t i = 0; i < member_count(a); i++)
        if (a->members[i] != b->members[i])
            return false;
    return true;
}

// The slot that holds the type, or the empty one where it belongs.
static const Type **find_slot(const TypeTable *table, const Type *description, uint32_t hash) {
    for (;; hash++) {
        const Type **slot = &table->slots[hash & (table->capacity - 1)];
        if (!*slot || same_description(*slot, description))
            return slot;
    }
}

static void resize(TypeTable *table, uint32_t capacity) {
    const Type **old = table->slots;
    uint32_t old_capacity = table->capacity;
    table->slots = arena_zeroed(table->arena, const Type *, capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_slot(table, old[i], hash_type(old[i])) = old[i];
}

static void check_vector(const TypeTable *table, const Type *type, Location location) {
    if (!type->element->bits)
        fail(table, location, "a vector holds integers, floats or pointers, not %s",
             type_spelling(type->element, table->arena));
    if (!type->count)
        fail(table, location, "a vector needs at least one lane");
    if (type->count > MAX_VECTOR_LANES)
        fail(table, location, "vectors of more than %d lanes are not supported", MAX_VECTOR_LANES);
    if (type->element->kind == TYPE_INTEGER && type->count * type->element->bits > MAX_VECTOR_BITS)
        fail(table, location, "vectors of more than %d bits are not supported", MAX_VECTOR_BITS);
}

static void check_function(const TypeTable *table, const Type *type, Location location) {
    TypeKind result = type->element->kind;
    if (result == TYPE_FUNCTION || result == TYPE_LABEL || result == TYPE_METADATA)
        fail(table, location, "a function cannot return %s",
             type_spelling(type->element, table->arena));
    for (uint64_t i = 0; i < type->count; i++) {
        if (type->members[i]->kind == TYPE_VOID)
            fail(table, location, "a parameter cannot be void; write () for no parameters");
        if (type->members[i]->kind == TYPE_FUNCTION)
            fail(table, location, "a parameter cannot be a function; pass a ptr to it");
    }
}

static void check_description(const TypeTable *table, const Type *type, Location location) {
    if (type->kind == TYPE_VECTOR)
        check_vector(table, type, location);
    if (type->kind == TYPE_FUNCTION)
        check_function(table, type, location);
    for (uint64_t i = 0; i < part_count(type); i++) {
        const Type *part = type_member(type, i);
        if (part->kind == TYPE_VOID || part->kind >= TYPE_FUNCTION)
            fail(table, location, "%s cannot hold %s",
                 type->kind == TYPE_ARRAY ? "an array" : "a struct",
                 type_spelling(part, table->arena));
    }
}

const Type *type_intern(TypeTable *table, const Type *description, Location location) {
    uint32_t hash = hash_type(description);
    const Type *found = table->frozen ? *find_slot(table->frozen, description, hash) : NULL;
    if (found)
        return found;
    const Type **slot = find_slot(table, description, hash);
    if (*slot)
        return *slot;

    check_description(table, description, location);
    Type *type = arena_copy(table->arena, Type, description, 1);
    type->members = arena_copy(table->arena, const Type *, type->members, member_count(type));
    lay_out_or_defer(table, type, location);
    *slot = type;
    if (++table->count > table->capacity / 2)
        resize(table, table->capacity * 4);
    return type;
}

const Type *type_intern_integer(TypeTable *table, uint64_t bits, Location location) {
    if (!bits)
        fail(table, location, "an integer type needs at least one bit");
    if (bits > MAX_INTEGER_BITS)
        fail(table, location, "integers wider than %d bits are not supported", MAX_INTEGER_BITS);
    const Type *type =
        type_intern(table, &(Type){.kind = TYPE_INTEGER, .bits = (uint32_t)bits}, location);
    if (bits <= WIDEST_COMMON_INTEGER)
        table->integers[bits] = type;
    return type;
}

// Whether the data layout gives the address space a width of its own.
static bool has_other_width(const DataLayout *layout, uint32_t address_space) {
    char entry[32];
    char usual[32];
    snprintf(entry, sizeof entry, "-p%u:", address_space);
    snprintf(usual, sizeof usual, "-p%u:%u:", address_space, layout->pointer_bits);
    return strstr(layout->text, entry) && !strstr(layout->text, usual);
}

const Type *type_pointer(TypeTable *table, uint64_t address_space, Location location) {
    if (!address_space)
        return table->simple[TYPE_POINTER];
    if (address_space >> ADDRESS_SPACE_BITS)
        fail(table, location, "an address space's number must be below 2^%d", ADDRESS_SPACE_BITS);
    Type description = {.kind = TYPE_POINTER,
                        .bits = table->layout->pointer_bits,
                        .address_space = (uint32_t)address_space};
    uint32_t known = table->count;
    const Type *type = type_intern(table, &description, location);
    if (table->count != known && has_other_width(table->layout, type->address_space))
        fail(table, location, "address space %u, whose pointers are narrower, is not supported",
             type->address_space);
    return type;
}

const Type *type_shaped_like(TypeTable *table, const Type *shape, const Type *element) {
    if (shape->kind != TYPE_VECTOR)
        return element;
    Type description = {.kind = TYPE_VECTOR,
                        .is_scalable = shape->is_scalable,
                        .count = shape->count,
                        .element = element};
    return type_intern(table, &description, NO_LOCATION);
}

Type *type_declare_struct(TypeTable *table, Text name) {
    Type description = {.kind = TYPE_STRUCT, .is_opaque = true, .alignment = 1, .name = name};
    return arena_copy(table->arena, Type, &description, 1);
}

void type_define_struct(TypeTable *table, Type *type, const Type *description, Location location) {
    check_description(table, description, location);
    type->is_opaque = description->is_opaque;
    type->is_packed = description->is_packed;
    type->count = description->count;
    type->members = arena_copy(table->arena, const Type *, description->members, type->count);
    lay_out_or_defer(table, type, location);
}

void type_table_start(TypeTable *table, const DataLayout *layout, Arena *arena) {
    const uint32_t bits[TYPE_METADATA + 1] = {
        [TYPE_POINTER] = layout->pointer_bits,
        [TYPE_HALF] = 16,
        [TYPE_BFLOAT] = 16,
        [TYPE_FLOAT] = 32,
        [TYPE_DOUBLE] = 64,
        [TYPE_FP128] = 128,
        [TYPE_FP80] = 80,
        [TYPE_DOUBLE_DOUBLE] = 128,
    };
    *table = (TypeTable){.layout = layout, .arena = arena};
    resize(table, SMALLEST_TABLE);
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_METADATA; kind++)
        if (kind == TYPE_POINTER || type_kind_name(kind))
            table->simple[kind] =
                type_intern(table, &(Type){.kind = kind, .bits = bits[kind]}, NO_LOCATION);
}

void type_table_overlay(TypeTable *table, const TypeTable *frozen, Arena *arena) {
    *table = (TypeTable){.frozen = frozen, .layout = frozen->layout, .arena = arena};
    memcpy(table->simple, frozen->simple, sizeof table->simple);
    resize(table, SMALLEST_TABLE);
}

uint32_t type_preferred_alignment(const DataLayout *layout, const Type *type) {
    const Type *element = type;
    while (element->kind == TYPE_ARRAY)
        element = element->element;
    uint32_t preferred = 1;
    if (element->kind == TYPE_VECTOR)
        preferred = (uint32_t)round_up_to_power_of_two(element->size);
    else if (element->kind == TYPE_STRUCT)
        preferred = layout->preferred_struct_alignment;
    else if (element->kind == TYPE_INTEGER)
        preferred = layout->preferred_integer_alignment;
    return MAX(preferred, type->alignment);
}
