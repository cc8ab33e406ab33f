// IR constants, which are immutable trees.
#ifndef ISELC_IR_CONSTANT_H
#define ISELC_IR_CONSTANT_H

#include "ir/signing.h"
#include "ir/type.h"

typedef struct Global Global;
typedef struct InlineAsm InlineAsm;

typedef enum ConstantKind {
    CONSTANT_SCALAR,    // the bits of an integer, a pointer or a float: see constant_words
    CONSTANT_ZERO,      // zeroinitializer of a vector or aggregate; `none`
    CONSTANT_UNDEFINED, // undef or poison
    CONSTANT_BYTES,     // an array of i8: `bytes`
    CONSTANT_AGGREGATE, // a struct, array or vector: type->count `elements`
    CONSTANT_SPLAT,     // a vector with elements[0] in each lane
    CONSTANT_GLOBAL,    // the address of `global` plus `offset`: most getelementptrs fold to this
    CONSTANT_BLOCK_ADDRESS, // `block_address`
    // `opcode` on `elements`: a cast of one, or a binary operator on two. A scalar getelementptr
    // that does not fold is IR_ADD of a pointer and a pointer-sized integer.
    CONSTANT_EXPRESSION,
    CONSTANT_SIGNED_POINTER, // ptrauth: `elements`, in the order of SignedOperand
    CONSTANT_INLINE_ASM,     // only as a callee: `inline_asm`
    CONSTANT_METADATA, // only as an argument: `string`, if it is a string or a node of just one
} ConstantKind;

// The key and the number are literals. The address is null if the discriminator has none.
typedef enum SignedOperand {
    SIGNED_POINTER,
    SIGNED_KEY,
    SIGNED_NUMBER,
    SIGNED_ADDRESS,
    SIGNED_OPERAND_COUNT
} SignedOperand;

// A block whose address is taken. Its label is made of the function's number and the name.
typedef struct BlockAddress {
    const Global *function;
    Text block_name; // without the '%'; the digits, for a numbered block
} BlockAddress;

// The most operators in one constant expression. A shared operand counts each time that it is used,
// so this bounds the work of any walk over a constant. A comparison or a `select` is rewritten as
// several operators, which repeat its operands.
enum { MAX_CONSTANT_OPERATORS = 65535 };

typedef struct Constant Constant;
struct Constant {
    const Type *type;
    uint8_t kind; // ConstantKind
    union {
        uint8_t opcode; // IrOpcode
        // For a CONSTANT_GLOBAL: it is a dso_local_equivalent, so a stub for the function will do.
        bool is_local_equivalent;
    };
    uint16_t operator_count; // in the tree below; at most MAX_CONSTANT_OPERATORS
    Location location;
    union {
        uint64_t bits;         // a scalar of at most 64 bits, zero-extended
        const uint64_t *words; // a wider one, least significant word first, zero-extended
        const char *bytes;
        struct {
            const Constant *const *elements;
            uint16_t operator_depth; // of the operators below; at most MAX_NESTING_DEPTH
        };
        struct {
            const Global *global;
            int64_t offset;
        };
        const BlockAddress *block_address;
        const InlineAsm *inline_asm;
        Text string;
    };
};

static inline unsigned constant_operator_depth(const Constant *constant) {
    return constant->operator_count ? constant->operator_depth : 0;
}

// The bits of a CONSTANT_SCALAR, as they would lie in memory.
static inline const uint64_t *constant_words(const Constant *constant) {
    return constant->type->bits <= 64 ? &constant->bits : constant->words;
}

// How many `elements` it has.
uint64_t constant_operand_count(const Constant *constant);
// Whether every bit is known to be zero.
bool constant_is_zero(const Constant *constant);
bool constant_equal(const Constant *a, const Constant *b);
// The scalar that the constant is, or has in every lane; NULL if there is none. The result for
// `zeroinitializer` is the constant itself, whose `bits` are zero.
const Constant *constant_uniform_scalar(const Constant *constant);
// How a CONSTANT_SIGNED_POINTER is signed.
SigningSchema constant_schema(const Constant *constant);
void constant_print(Buffer *out, const Constant *constant);

struct InlineAsm {
    Text text, constraints; // with escapes resolved
    bool has_side_effects, aligns_stack, is_intel_syntax, may_unwind;
};

#endif
