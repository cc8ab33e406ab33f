// Making types. A module's table is frozen once the top level is read; each worker then lays a
// table of its own over it, for the types that only bodies mention.
//
// A constructor fails at `location` if the type is malformed or past a limit.
#ifndef ISELC_IR_TYPE_TABLE_H
#define ISELC_IR_TYPE_TABLE_H

#include "ir/type.h"
#include "support/array.h"

enum { WIDEST_COMMON_INTEGER = 128 };

typedef struct UnsettledType {
    Type *type;
    Location location;
} UnsettledType;

typedef struct TypeTable TypeTable;
struct TypeTable {
    const TypeTable *frozen; // searched first
    const DataLayout *layout;
    Arena *arena;
    const Type **slots; // open addressing; the capacity is a power of two
    uint32_t count, capacity;
    ARRAY(UnsettledType) unsettled;
    const Type *simple[TYPE_METADATA + 1];           // for each kind with a name, and `ptr`
    const Type *integers[WIDEST_COMMON_INTEGER + 1]; // those made so far
};

void type_table_start(TypeTable *table, const DataLayout *layout, Arena *arena);
void type_table_overlay(TypeTable *table, const TypeTable *frozen, Arena *arena);

const Type *type_intern_integer(TypeTable *table, uint64_t bits, Location location);

static inline const Type *type_integer(TypeTable *table, uint64_t bits, Location location) {
    if (LIKELY(bits <= WIDEST_COMMON_INTEGER && table->integers[bits]))
        return table->integers[bits];
    return type_intern_integer(table, bits, location);
}

const Type *type_pointer(TypeTable *table, uint64_t address_space, Location location);

// The vector, array, literal struct or function type that `description` describes by its kind,
// count, element, members, is_packed, is_variadic and is_scalable. The members are copied.
const Type *type_intern(TypeTable *table, const Type *description, Location location);

// A vector of `element` with as many lanes as `shape`, or just `element` if `shape` is not a
// vector.
const Type *type_shaped_like(TypeTable *table, const Type *shape, const Type *element);

// An identified struct is opaque until it is defined, and may be used before that. A description
// with is_opaque leaves it so.
Type *type_declare_struct(TypeTable *table, Text name);
void type_define_struct(TypeTable *table, Type *type, const Type *description, Location location);

// What LLVM gives a variable or an alloca that states no alignment. It may exceed the type's own.
uint32_t type_preferred_alignment(const DataLayout *layout, const Type *type);

// Finds the layout of a type that was made before the structs in it were defined.
void type_settle(TypeTable *table, const Type *type, Location location);
void type_table_settle(TypeTable *table);

#endif
