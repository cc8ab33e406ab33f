// The names of library routines. libgcc names one by what it does and by the "machine modes" of its
// operand and result: __fixunsdfti turns a df into an unsigned ti.
#ifndef ISELC_LOWER_HELPERS_ROUTINE_NAMES_H
#define ISELC_LOWER_HELPERS_ROUTINE_NAMES_H

#include "dag/nodes.h"

// Whether the target's libraries have routines for the scalar type.
bool libraries_know(const Dag *dag, ValueType type);
const char *mode_name(const Dag *dag, ValueType type);
const char *join_name(Dag *dag, const char *stem, const char *first, const char *second);

// The name of the libm function for a type, such as "sinf" for "sin" and f32; NULL if it has none.
const char *math_routine_name(Dag *dag, const char *base, ValueType type);
// Likewise for libgcc: "__powidf2" for "__powi", f64 and "2".
const char *support_routine_name(Dag *dag, const char *stem, ValueType type, const char *ending);

#endif
