// Calling conventions, and the attributes of parameters and functions that bear on code.
#ifndef ISELC_IR_ATTRIBUTES_H
#define ISELC_IR_ATTRIBUTES_H

#include "ir/type.h"

// Numbered as in bitcode and stack maps.
typedef enum Convention {
    CONVENTION_C = 0,
    CONVENTION_FAST = 8,
    CONVENTION_COLD = 9,
    CONVENTION_GHC = 10,
    CONVENTION_ANYREG = 13,
    CONVENTION_PRESERVE_MOST = 14,
    CONVENTION_PRESERVE_ALL = 15,
    CONVENTION_SWIFT = 16,
    CONVENTION_CXX_FAST_TLS = 17,
    CONVENTION_TAIL = 18,
    CONVENTION_SWIFT_TAIL = 20,
    CONVENTION_PRESERVE_NONE = 21,
    CONVENTION_STDCALL = 64,
    CONVENTION_FASTCALL = 65,
    CONVENTION_AAPCS = 67,
    CONVENTION_AAPCS_VFP = 68,
    CONVENTION_THISCALL = 70,
    CONVENTION_SYSV64 = 78,
    CONVENTION_WIN64 = 79,
    CONVENTION_VECTORCALL = 80,
    CONVENTION_INTERRUPT = 83,
    CONVENTION_VECTOR_PCS = 97,
    CONVENTION_SCALABLE_PCS = 98,
    CONVENTION_GRAAL = 107,
} Convention;

typedef enum ParameterFlag {
    PARAMETER_ZERO_EXTEND = 1 << 0,
    PARAMETER_SIGN_EXTEND = 1 << 1,
    PARAMETER_BY_VALUE = 1 << 2,
    PARAMETER_STRUCT_RETURN = 1 << 3,
    PARAMETER_IN_REGISTER = 1 << 4,
    PARAMETER_NEST = 1 << 5,
    PARAMETER_RETURNED = 1 << 6,
    PARAMETER_SWIFT_SELF = 1 << 7,
    PARAMETER_SWIFT_ERROR = 1 << 8,
    PARAMETER_SWIFT_ASYNC = 1 << 9,

    // Promises for the IR optimiser, which have no bearing on how the value is passed.
    PARAMETER_NO_ALIAS = 1 << 10,   // of a result: the memory is new, as malloc's is
    PARAMETER_NO_CAPTURE = 1 << 11, // the callee keeps no copy of the pointer, and returns none
} ParameterFlag;

typedef struct ParameterAttributes {
    uint16_t flags;           // ParameterFlag
    uint16_t stack_alignment; // alignstack, or 0
    uint32_t alignment;       // align, or 0
    const Type *type;         // of byval, sret or elementtype
} ParameterAttributes;

typedef enum FunctionFlag {
    FUNCTION_NO_UNWIND = 1 << 0,
    FUNCTION_NO_RETURN = 1 << 1,
    FUNCTION_UNWIND_TABLE = 1 << 2,
    FUNCTION_COLD = 1 << 3,
    FUNCTION_NAKED = 1 << 4,
    FUNCTION_NO_RED_ZONE = 1 << 5,
    FUNCTION_OPTIMIZE_NONE = 1 << 6,
    FUNCTION_OPTIMIZE_SIZE = 1 << 7,
    FUNCTION_MINIMIZE_SIZE = 1 << 8,
    FUNCTION_RETURNS_TWICE = 1 << 9,
    FUNCTION_NO_BUILTIN = 1 << 10,
    FUNCTION_NON_LAZY_BIND = 1 << 11,
    FUNCTION_STRICT_FP = 1 << 12,
    FUNCTION_STACK_PROTECT = 1 << 13,
    FUNCTION_STACK_PROTECT_STRONG = 1 << 14,
    FUNCTION_STACK_PROTECT_REQUIRED = 1 << 15,
    FUNCTION_WRITES_NO_MEMORY = 1 << 16, // memory(none), memory(read) and the like
    FUNCTION_NO_IMPLICIT_FLOAT = 1 << 17,
    FUNCTION_STAYS_APART = 1 << 18, // nomerge or noduplicate
    FUNCTION_NO_JUMP_TABLES = 1 << 19,
    FUNCTION_NOT_TO_BE_CALLED = 1 << 20,    // it has "dontcall-error" or "dontcall-warn"
    FUNCTION_LIMITS_FRAME = 1 << 21,        // it has "warn-stack-size"
    FUNCTION_UNTRACKED = 1 << 22,           // nocf_check
    FUNCTION_SAVES_NO_REGISTERS = 1 << 23,  // it has "no_callee_saved_registers"
    FUNCTION_SAVES_ALL_REGISTERS = 1 << 24, // it has "no_caller_saved_registers"
} FunctionFlag;

// The attributes that only the IR optimiser looks at.
typedef enum FunctionHint {
    HINT_ALWAYS_INLINE = 1 << 0,
    HINT_NEVER_INLINE = 1 << 1,
    HINT_INLINE = 1 << 2,
    HINT_READS_NO_MEMORY = 1 << 3,
    HINT_ONLY_ARGUMENT_MEMORY = 1 << 4, // it accesses only what its pointer arguments point into
    HINT_WILL_RETURN = 1 << 5,          // or unwind: it neither exits nor loops for ever
    HINT_SPECULATABLE = 1 << 6,
    HINT_CONVERGENT = 1 << 7,
    HINT_MUST_PROGRESS = 1 << 8,
    HINT_NULL_IS_VALID = 1 << 9, // null_pointer_is_valid
    HINT_NO_DUPLICATE = 1 << 10,
    HINT_SANITIZED = 1 << 11, // sanitize_address, _hwaddress, _memory or _thread
} FunctionHint;

// What a function may do to some kind of memory. Numbered as in bitcode.
typedef enum MemoryEffect { EFFECT_READS = 1, EFFECT_WRITES = 2 } MemoryEffect;

// These are bits, so that the `|` of two asks for what both do.
typedef enum FramePointerUse {
    FRAME_POINTER_NONE = 0,
    FRAME_POINTER_RESERVED = 1, // the register holds nothing else, so the chain of frames is whole
    FRAME_POINTER_NON_LEAF = 2, // a function that calls keeps one
    FRAME_POINTER_ALL = 4,
} FramePointerUse;

// How the attribute and the option spell the values 0 to 4.
#define FRAME_POINTER_NAMES "none|reserved|non-leaf-no-reserve|non-leaf|all"

typedef struct StringAttribute {
    Text key, value;
} StringAttribute;

typedef struct FunctionAttributes {
    uint32_t flags; // FunctionFlag
    uint32_t hints; // FunctionHint
    FramePointerUse frame_pointer;
    uint32_t stack_alignment;       // alignstack, or 0
    uint32_t least_vscale;          // from vscale_range, or 0
    Text cpu, features;             // "target-cpu" and "target-features"
    const StringAttribute *strings; // every other "key"="value", and the keywords that have no flag
    uint32_t string_count;
} FunctionAttributes;

enum { LARGEST_ALIGNMENT = 1 << 30, LARGEST_STACK_ALIGNMENT = 256 };

// Whether the number is a Convention.
bool convention_is_supported(uint64_t number);

// Stores a string attribute in the field or flag that stands for it. False if it belongs in
// `strings`.
bool attributes_absorb_string(FunctionAttributes *attributes, StringAttribute string);

// Stores what memory(...) says: the MemoryEffects on what the arguments point into, and on all
// other memory, which includes errno and what the module cannot reach.
void attributes_absorb_effects(FunctionAttributes *attributes, unsigned on_arguments,
                               unsigned on_others);

// The value of a string attribute, or NULL.
const Text *attributes_find(const FunctionAttributes *attributes, const char *key);
// The value of a string attribute as a decimal number, which saturates. Returns `absent` if there
// is no such attribute, or it is not a number.
uint32_t attributes_number(const FunctionAttributes *attributes, const char *key, uint32_t absent);

// A message that says why the attributes do not suit a parameter or result of this type; or NULL.
const char *parameter_attributes_fault(const ParameterAttributes *attributes, const Type *type);

#endif
