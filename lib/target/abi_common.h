// What the calling conventions of all targets have in common: how a value of any type is cut into
// parts of the kinds that registers hold. No ABI document covers types such as i200 or <3 x i8>,
// so these follow llc, whose objects are linked with ours.
#ifndef ISELC_TARGET_ABI_COMMON_H
#define ISELC_TARGET_ABI_COMMON_H

#include "target/abi.h"

// What becomes of a vector with too few bits for a register.
typedef enum ShortVectors {
    SHORT_VECTORS_ADD_LANES,     // <4 x i8> is the start of a <16 x i8>
    SHORT_VECTORS_WIDEN_INTEGERS // <4 x i8> is a <4 x i16>; floats and single lanes still add lanes
} ShortVectors;

// The registers of a calling convention.
typedef struct AbiRegisters {
    ValueType word;            // of an integer register
    ValueType half_carrier;    // of half and bfloat: VT_F32 or VT_I32
    bool has_quad_float;       // fp128 is one part rather than words
    bool has_half_vectors;     // a vector register may hold lanes of half and bfloat
    uint8_t least_vector_bits; // 64 or 128; 0 if every vector travels as scalars
    ShortVectors short_vectors;
} AbiRegisters;

// `count` parts of one type. A part is i32, a word, f32, f64, f80, f128 or a vector of 64 or 128
// bits; a vector part has integer lanes in place of half and bfloat.
typedef struct AbiParts {
    ValueType type;
    uint32_t count;
} AbiParts;

// Sets the value's carrier and says how to cut that. The caller then places each part.
AbiParts abi_cut(AbiValue *value, const AbiRegisters *registers);

// Makes a value that was cut into one 64-bit vector travel as the low half of a 128-bit one, which
// is a legal type, and gives that type.
ValueType abi_fill_vector(AbiValue *value, ValueType part);

// Whether the part belongs in an integer register.
static inline bool abi_part_is_word(ValueType part) {
    return vt_is_integer(part) && !vt_is_vector(part);
}

static inline bool abi_value_is(const AbiValue *value, ParameterFlag flag) {
    return value->attributes.flags & flag;
}

// Puts a whole byval argument on the stack. Its size and alignment are rounded up to `slot_size`.
void abi_copy_to_stack(AbiLayout *layout, AbiValue *value, uint32_t slot_size);

// The type of every leaf of `type`, or NULL if they differ or there is none.
const Type *abi_homogeneous_leaf(const Type *type);

// Refuses the layout's calling convention, or an attribute of one of its values.
_Noreturn void abi_refuse_convention(const AbiLayout *layout);
void abi_refuse_attributes(const AbiLayout *layout, const AbiValue *value, unsigned flags);

#endif
