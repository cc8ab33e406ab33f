// The intrinsic functions. intrinsics.def is the one table of them.
#ifndef ISELC_IR_INTRINSIC_H
#define ISELC_IR_INTRINSIC_H

#include "ir/type.h"

typedef enum Intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_UNKNOWN, // any other llvm.* name, target intrinsics included
#define INTRINSIC(enumerator, name, signature, lowering) INTRINSIC_##enumerator,
#include "ir/intrinsics.def"
#undef INTRINSIC
    INTRINSIC_COUNT,
} Intrinsic;

// What a function of this name is. The name may carry type suffixes or be an older spelling.
Intrinsic intrinsic_find(Text name);

// The following take an intrinsic of the table.

// Without "llvm.".
const char *intrinsic_name(Intrinsic intrinsic);
bool intrinsic_has_type(Intrinsic intrinsic, const Type *function_type);
// Bit k is set if argument k must be a literal.
uint32_t intrinsic_literal_arguments(Intrinsic intrinsic);

#endif
