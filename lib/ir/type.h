// IR types and their layout in memory. Types are interned: equal types are the same pointer.
#ifndef ISELC_IR_TYPE_H
#define ISELC_IR_TYPE_H

#include "support/buffer.h"

// Limits on the input. Past them a type is refused.
enum { MAX_INTEGER_BITS = 65535, MAX_VECTOR_LANES = 8191, MAX_NESTING_DEPTH = 1000 };

typedef enum TypeKind {
    TYPE_VOID,
    TYPE_INTEGER,
    TYPE_POINTER,
    TYPE_HALF,
    TYPE_BFLOAT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_FP128,
    TYPE_FP80,          // x86_fp80
    TYPE_DOUBLE_DOUBLE, // ppc_fp128
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_FUNCTION,
    TYPE_LABEL,
    TYPE_TOKEN,
    TYPE_METADATA,
} TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    bool is_sized;          // false for void, functions, opaque structs and the like
    bool is_packed;         // struct
    bool is_variadic;       // function
    bool is_scalable;       // vector
    bool has_scalable_size; // it is a scalable vector, or holds one
    bool is_opaque;         // an identified struct without fields, so far or for good
    bool is_settled;        // false while the layout waits for a struct that is defined further on
    uint16_t depth;         // of the aggregates nested in it
    uint32_t bits;          // of an integer, pointer or floating-point type
    uint32_t address_space;
    uint32_t alignment;  // the ABI's, in bytes
    uint32_t leaf_count; // scalars and vectors in it: 1 for one of those, 0 for void; saturates
    uint64_t size;       // in bytes with tail padding: the stride in an array
    uint64_t count;      // lanes, elements, fields or parameters
    const Type *element; // of a vector or array; the result of a function
    const Type *const *members;   // fields or parameters
    const uint64_t *offsets;      // of the fields, in bytes
    const uint32_t *first_leaves; // for each field, the leaves before it; saturates
    Text name;                    // of an identified struct
};

// What a target's "target datalayout" says. All targets are little-endian. Alignments are in bytes.
typedef struct DataLayout {
    const char *text; // as clang writes it
    uint8_t pointer_bits;
    uint8_t largest_integer_alignment; // an integer is aligned to its size, up to this
    uint8_t fp128_alignment;
    uint8_t vector128_alignment; // vectors of other sizes are aligned to their size
    uint8_t stack_alignment;
    // The least that LLVM prefers for a variable of such a type, whatever the type itself needs.
    uint8_t preferred_integer_alignment, preferred_struct_alignment;
    uint16_t first_segment_space, segment_count; // of address spaces: see lower/helpers/segments.h
} DataLayout;

static inline bool type_is_floating(const Type *type) {
    return type->kind >= TYPE_HALF && type->kind <= TYPE_DOUBLE_DOUBLE;
}

static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// A vector's element, or the type itself.
static inline const Type *type_scalar(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

// Member `index` of a struct or array, and where it starts.
static inline const Type *type_member(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}

static inline uint64_t type_member_offset(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

// Whether both are scalars, or both vectors of the same length.
static inline bool type_same_shape(const Type *a, const Type *b) {
    if (a->kind != TYPE_VECTOR || b->kind != TYPE_VECTOR)
        return a->kind != TYPE_VECTOR && b->kind != TYPE_VECTOR;
    return a->count == b->count && a->is_scalable == b->is_scalable;
}

static inline bool type_is_integer(const Type *type, uint32_t bits) {
    return type->kind == TYPE_INTEGER && type->bits == bits;
}

// The width of a scalar or a vector, without padding.
static inline uint64_t type_bit_size(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->count * type->element->bits : type->bits;
}

void type_print(Buffer *out, const Type *type);
// The same text as a string, for a message.
const char *type_spelling(const Type *type, Arena *arena);
// The keyword of a kind that has only one type, such as "double"; NULL for other kinds.
const char *type_kind_name(TypeKind kind);
// A name after its sigil, quoted and escaped if the IR's syntax needs that.
void name_print(Buffer *out, char sigil, Text name);
void string_print(Buffer *out, Text string);

#endif
