// How globals appear to the assembler: their names, their binding, and how code may reach them.
//
// GNU as takes a quoted name in a directive, but not reliably in an instruction. So code calls a
// global that has an odd name by a plain alias: a local label that stands for the real name.
// Operands use Symbol.name; what defines or describes the global itself uses global_label.
//
// Nothing may be assumed of a definition that another can take the place of. The linker may replace
// a weak or common one, or one in a comdat: such a symbol is Symbol.is_replaceable.
// The dynamic linker may interpose whatever a shared library
// exports, so such a symbol is not Symbol.is_local. If the IR promises with dso_local that this
// does not happen, code goes to a local alias, since the linker would refuse the exported name.
#ifndef ISELC_TARGET_SYMBOLS_H
#define ISELC_TARGET_SYMBOLS_H

#include "target/target.h"

// The record of an emulated thread-local variable: its size, its alignment, a word for the runtime,
// and the address of its first value or null for zeros.
enum { EMULATED_RECORD_WORDS = 4 };

// Fills in each global's symbol. This is the last change to the module before it is frozen.
void bind_symbols(const Compilation *compilation, Module *module, Arena *arena);

static inline bool global_has_local_linkage(const Global *global) {
    return global->linkage == LINKAGE_PRIVATE || global->linkage == LINKAGE_INTERNAL;
}

// Whether this module's output defines it.
static inline bool global_is_emitted(const Global *global) {
    return global->is_definition && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
}

// The alignment, in bytes, that a variable is defined with. If it states none, that is the one
// that LLVM would give it, on which LLVM's optimiser may already have relied.
uint64_t variable_alignment(const Compilation *compilation, const Global *variable);

// The name in the object's symbol table, unquoted; or the label of a global that is not in it.
Text global_object_name(const Global *global);

// What data and the tables of the unwinder call it. That is never its local alias, so that they
// agree with other modules on its address.
Text global_name_in_data(const Global *global);

static inline Label global_label_in_data(const Global *global) {
    return named_label(global_name_in_data(global));
}

// What defines the global or says something about it.
Label global_label(const Global *global);

static inline Label symbol_label(const Symbol *symbol) {
    return named_label(symbol->name);
}

// Whether its Symbol.name is a label that stands for an odd name.
bool global_has_plain_alias(const Global *global);

// Makes code load the global's address from this label, and not from the GOT.
void give_address_pointer(Global *global, Label label, Arena *arena);

// The label of a block whose address is taken.
Text block_address_label(Arena *arena, const BlockAddress *address);

// Of the table that a function's llvm.localescape makes.
const Symbol *escaped_locals_label(Arena *arena, const Global *function);

#endif
