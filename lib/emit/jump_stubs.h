// The stubs that stand for a function in a distance to its `dso_local_equivalent`.
//
// A relative vtable holds distances to functions, which must be known when the program is linked.
// If a function may lie in another shared library, LLVM measures to its PLT entry. GNU as cannot
// write that in data, so the module gets a stub of its own, which only jumps to the function.
#ifndef ISELC_EMIT_JUMP_STUBS_H
#define ISELC_EMIT_JUMP_STUBS_H

#include "target/symbols.h"

static inline Label jump_stub_label(const Global *function) {
    return module_label(TAG_JUMP_STUB, function->number);
}

// Defines the stub of each function that bind_symbols has given one.
void write_jump_stubs(Object object, const Compilation *compilation);

#endif
