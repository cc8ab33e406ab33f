// What the calling conventions of all targets have in common: how a value of any type is cut into
// parts of the kinds that registers hold. No ABI document covers types such as i200 or <3 x i8>,
// so these follow llc, whose objects are linked with ours.
#ifndef ISELC_TARGET_ABI_COMMON_H
#define ISELC_TARGET_ABI_COMMON_H

#include "target/abi_layout.h"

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
    bool has_extended_float;   // and so is x86_fp80
    bool has_half_vectors;     // a vector register may hold lanes of half and bfloat
    uint8_t least_vector_bits; // 64 or 128; 0 if every vector travels as scalars
    uint16_t wide_vector_bits; // of the widest vector register, if that is over 128
    ShortVectors short_vectors;
} AbiRegisters;

// `count` parts of one type. A part is i32, a word, f32, f64, f80, f128 or a vector of 64 to 512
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

// Whether the value is a member of an aggregate argument.
static inline bool abi_value_is_leaf(const AbiValue *value) {
    return value->argument_type && type_is_aggregate(value->argument_type);
}

static inline bool abi_value_is(const AbiValue *value, ParameterFlag flag) {
    return value->attributes.flags & flag;
}

// Puts a whole byval argument on the stack. Its size and alignment are rounded up to `slot_size`.
void abi_copy_to_stack(AbiLayout *layout, AbiValue *value, uint32_t slot_size);

// The type of every leaf of `type`, or NULL if they differ or there is none.
const Type *abi_homogeneous_leaf(const Type *type);

// The registers that attributes ask for. With NO_REGISTER, the argument is an ordinary one.
typedef struct SpecialRegisters {
    Register nest, swift_self, swift_error, swift_async;
} SpecialRegisters;

// False if the value has no such register, or an earlier one is in it. GHC's convention has none.
bool abi_place_special(AbiLayout *layout, AbiValue *value, AbiParts parts,
                       const SpecialRegisters *registers);

// Adds a part in the first of the registers that no other part has. False if there is none.
bool abi_take_first_free(AbiLayout *layout, AbiValue *value, ValueType type,
                         const Register *registers, size_t count);
// Adds a part in the first register of the run that no other part has, or refuses the layout.
void abi_take_from_run(AbiLayout *layout, AbiValue *value, RegisterRun run);

static inline bool convention_is_swift(Convention convention) {
    return convention == CONVENTION_SWIFT || convention == CONVENTION_SWIFT_TAIL;
}

// Whether a call marked `tail`, between two functions of the convention, is always a jump.
static inline bool convention_guarantees_tail_calls(Convention convention) {
    return convention == CONVENTION_TAIL || convention == CONVENTION_SWIFT_TAIL;
}

// Under such a convention, makes the callee pop its arguments. With the `pushed` bytes of a call
// they are then a multiple of `alignment`, so any tail call leaves the stack aligned.
void abi_choose_who_pops(AbiLayout *layout, uint32_t pushed, uint32_t alignment);

_Noreturn void abi_refuse_convention(const AbiLayout *layout);
_Noreturn void abi_refuse(const AbiLayout *layout, const char *what);

#endif
