// How globals appear to the assembler: their names, their binding, and how code may reach them.
//
// GNU as takes a quoted name in a directive, but not reliably in an instruction. So the symbol of a
// global with an odd name is a plain local label, which `.weakref` makes stand for the real name.
// Operands use Symbol.name; labels and directives about the global itself use print_global_name.
//
// Nothing may be assumed of a definition that another can take the place of. The linker may replace
// a weak or common one, or one in a comdat: such a symbol is Symbol.is_replaceable.
// The dynamic linker may interpose whatever a shared library
// exports, so such a symbol is not Symbol.is_local. If the IR promises with dso_local that this
// does not happen, code goes to a local alias, since the linker would refuse the exported name.
#ifndef ISELC_TARGET_SYMBOLS_H
#define ISELC_TARGET_SYMBOLS_H

#include "target/target.h"

// Fills in each global's symbol. This is the last change to the module before it is frozen.
void bind_symbols(const Compilation *compilation, Module *module, Arena *arena);

static inline bool global_has_local_linkage(const Global *global) {
    return global->linkage == LINKAGE_PRIVATE || global->linkage == LINKAGE_INTERNAL;
}

// Whether this module's output defines it.
static inline bool global_is_emitted(const Global *global) {
    return global->is_definition && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
}

// The alignment, in bytes, that a variable is defined with.
uint64_t variable_alignment(const Global *variable);

// The name in the object's symbol table, unquoted; or the label of a global that is not in it.
Text global_object_name(const Global *global);

// What data and the tables of the unwinder call it. That is never its local alias, so that they
// agree with other modules on its address.
Text global_name_in_data(const Global *global);

// For its label, and for directives such as .size.
void print_global_name(Buffer *out, const Global *global);
// A tab, the directive, a space and the global's name. The caller ends the line.
void print_global_directive(Buffer *out, const char *directive, const Global *global);
// Its linkage and visibility.
void print_global_binding(Buffer *out, const Global *global);
// `type` is "function", "object" or the like.
void print_global_type(Buffer *out, const Compilation *compilation, const Global *global,
                       const char *type);
// Whether its symbol is a label that stands for an odd name.
bool global_has_stand_in(const Global *global);

// Whether the assembler takes this as a name anywhere, with no quotes.
bool is_plain_name(Text name);
// The bytes as they stand between the quotes of a string.
void print_escaped(Buffer *out, Text bytes);

// The label of a block whose address is taken.
Text block_address_label(Arena *arena, const BlockAddress *address);
void print_block_address_label(Buffer *out, const BlockAddress *address);

// Of the table that a function's llvm.localescape makes.
const Symbol *escaped_locals_label(Arena *arena, const Global *function);

#endif
