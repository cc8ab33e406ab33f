// The type of a value in the DAG: a kind, a width and a lane count packed into one word. A pointer
// is an integer. A scalar has no lanes, which tells it from a vector of one. A vector may be
// scalable, and then has vscale times as many lanes and bits as are stated here: see
// dag/scalable.h.
#ifndef ISELC_TARGET_VALUE_TYPE_H
#define ISELC_TARGET_VALUE_TYPE_H

#include "ir/type.h"

typedef uint32_t ValueType;

typedef enum ValueKind {
    KIND_VOID,
    KIND_INTEGER,
    KIND_FLOAT,       // IEEE half, single, double and quad; x87's format at 80 bits
    KIND_OTHER_FLOAT, // a bfloat at 16 bits, and a double-double at 128
} ValueKind;

#define VALUE_TYPE(kind, width, lanes) ((ValueType)((lanes) << 19 | (kind) << 16 | (width)))

enum {
    VT_SCALABLE = 1 << 18,
    VT_VOID = 0,
    VT_I1 = VALUE_TYPE(KIND_INTEGER, 1, 0),
    VT_I8 = VALUE_TYPE(KIND_INTEGER, 8, 0),
    VT_I16 = VALUE_TYPE(KIND_INTEGER, 16, 0),
    VT_I32 = VALUE_TYPE(KIND_INTEGER, 32, 0),
    VT_I64 = VALUE_TYPE(KIND_INTEGER, 64, 0),
    VT_I128 = VALUE_TYPE(KIND_INTEGER, 128, 0),
    VT_F16 = VALUE_TYPE(KIND_FLOAT, 16, 0),
    VT_BF16 = VALUE_TYPE(KIND_OTHER_FLOAT, 16, 0),
    VT_F32 = VALUE_TYPE(KIND_FLOAT, 32, 0),
    VT_F64 = VALUE_TYPE(KIND_FLOAT, 64, 0),
    VT_F80 = VALUE_TYPE(KIND_FLOAT, 80, 0),
    VT_F128 = VALUE_TYPE(KIND_FLOAT, 128, 0),
    VT_DOUBLE_DOUBLE = VALUE_TYPE(KIND_OTHER_FLOAT, 128, 0),
    VT_V16I8 = VALUE_TYPE(KIND_INTEGER, 8, 16),
    VT_V8I16 = VALUE_TYPE(KIND_INTEGER, 16, 8),
    VT_V4I32 = VALUE_TYPE(KIND_INTEGER, 32, 4),
    VT_V2I64 = VALUE_TYPE(KIND_INTEGER, 64, 2),
    VT_V4F32 = VALUE_TYPE(KIND_FLOAT, 32, 4),
    VT_V2F64 = VALUE_TYPE(KIND_FLOAT, 64, 2),
};

static inline ValueKind vt_kind(ValueType type) {
    return (type >> 16) & 3;
}

// Of a scalar, or of one lane.
static inline unsigned vt_width(ValueType type) {
    return type & 0xffff;
}

static inline bool vt_is_vector(ValueType type) {
    return type >> 19;
}

static inline bool vt_is_scalable(ValueType type) {
    return type & VT_SCALABLE;
}

// The type that a scalable vector has if vscale is 1.
static inline ValueType vt_fixed(ValueType type) {
    return type & ~(ValueType)VT_SCALABLE;
}

// 1 for a scalar.
static inline unsigned vt_lanes(ValueType type) {
    return vt_is_vector(type) ? type >> 19 : 1;
}

static inline unsigned vt_bits(ValueType type) {
    return vt_width(type) * vt_lanes(type);
}

// The bytes that a store writes.
static inline unsigned vt_bytes(ValueType type) {
    return (vt_bits(type) + 7) / 8;
}

// These two are true of vectors of such lanes too.
static inline bool vt_is_integer(ValueType type) {
    return vt_kind(type) == KIND_INTEGER;
}

static inline bool vt_is_float(ValueType type) {
    return vt_kind(type) >= KIND_FLOAT;
}

static inline ValueType vt_integer(unsigned width) {
    return VALUE_TYPE(KIND_INTEGER, width, 0);
}

static inline ValueType vt_element(ValueType type) {
    return type & (VT_SCALABLE - 1);
}

// A fixed vector.
static inline ValueType vt_vector(ValueType element, unsigned lanes) {
    return vt_element(element) | lanes << 19;
}

// A vector that is scalable if this one is.
static inline ValueType vt_with_lanes(ValueType type, unsigned lanes) {
    return vt_vector(type, lanes) | (type & VT_SCALABLE);
}

// The shape of `type` with another element.
static inline ValueType vt_with_element(ValueType type, ValueType element) {
    return (type - vt_element(type)) | element;
}

// The shape of `type` with integers of another width.
static inline ValueType vt_with_width(ValueType type, unsigned width) {
    return vt_with_element(type, vt_integer(width));
}

static inline ValueType vt_as_integer(ValueType type) {
    return vt_with_width(type, vt_width(type));
}

ValueType vt_from_other_ir(const Type *type);

// Of an IR scalar or vector; VT_VOID for any other type. A node's type comes from dag_type_for,
// since only some functions keep their vectors scalable.
static inline ValueType vt_from_ir(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER ? vt_integer(type->bits)
                                                                    : vt_from_other_ir(type);
}
// As the tables spell it: i32, f64, v4i32, nxv4i32.
void vt_print(Buffer *out, ValueType type);

#endif
