// The intrinsics of AArch64: NEON's widening products.
#include "aarch64/hooks.h"
#include "dag/target_intrinsics.h"

// The variant is the extension.
static NodeId widening_product(const IntrinsicCall *call) {
    NodeId a = dag_unary(call->dag, call->variant, call->type, call->arguments[0]);
    NodeId b = dag_unary(call->dag, call->variant, call->type, call->arguments[1]);
    return dag_binary(call->dag, OP_MUL, a, b);
}

#define PRODUCT(name, width, lanes, extension)                                                \
    {                                                                                         \
        "llvm.aarch64.neon." name, VALUE_TYPE(KIND_INTEGER, 2 * (width), lanes),              \
            {VALUE_TYPE(KIND_INTEGER, width, lanes), VALUE_TYPE(KIND_INTEGER, width, lanes)}, \
            widening_product, extension                                                       \
    }

const TargetIntrinsic aarch64_intrinsics[] = {
    PRODUCT("umull.v8i16", 8, 8, OP_ZEXT),
    PRODUCT("smull.v8i16", 8, 8, OP_SEXT),
    PRODUCT("umull.v4i32", 16, 4, OP_ZEXT),
    PRODUCT("smull.v4i32", 16, 4, OP_SEXT),
    PRODUCT("umull.v2i64", 32, 2, OP_ZEXT),
    PRODUCT("smull.v2i64", 32, 2, OP_SEXT),
    {0},
};
