// What libm and libgcc call their routines for each type.
#include "lower/helpers/routine_names.h"

const char *join_name(Dag *dag, const char *stem, const char *first, const char *second) {
    Buffer name = {.arena = dag->arena};
    buffer_string(&name, stem);
    buffer_string(&name, first);
    buffer_bytes(&name, second, strlen(second) + 1);
    return name.bytes;
}

// Where long double is a double, libgcc and glibc lack fp128. The runtimes of languages that have
// the type there, such as Rust and Zig, bring routines of the same names.
bool libraries_know(const Dag *dag, ValueType type) {
    ValueType long_double = dag->abi->long_double;
    switch (type) {
    case VT_I32:
    case VT_I64:
    case VT_F32:
    case VT_F64:
    case VT_F128: return true;
    case VT_I128: return dag->pointer_type == VT_I64;
    default: return type == long_double;
    }
}

const char *math_routine_name(Dag *dag, const char *base, ValueType type) {
    if (!libraries_know(dag, type))
        return NULL;
    if (type == VT_F64)
        return base;
    ValueType own = dag->target->platform->long_double;
    if (type == (own != VT_VOID ? own : dag->abi->long_double))
        return join_name(dag, base, "l", "");
    return type == VT_F32 || type == VT_F128
               ? join_name(dag, base, type == VT_F32 ? "f" : "f128", "")
               : NULL;
}

const char *mode_name(const Dag *dag, ValueType type) {
    switch (type) {
    case VT_I32: return "si";
    case VT_I64: return "di";
    case VT_I128: return "ti";
    case VT_F32: return "sf";
    case VT_F64: return "df";
    case VT_F80: return "xf";
    case VT_F128: return dag->abi->long_double == VT_DOUBLE_DOUBLE ? "kf" : "tf";
    default: return "tf";
    }
}

const char *support_routine_name(Dag *dag, const char *stem, ValueType type, const char *ending) {
    return libraries_know(dag, type) ? join_name(dag, stem, mode_name(dag, type), ending) : NULL;
}
