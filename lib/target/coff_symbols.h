// What sets the globals of a COFF object apart from those of ELF.
//
// Nothing in an image can be interposed, and there is no GOT. Code loads the address of a global
// that may lie in another image from a pointer: the loader's `__imp_` one for a dllimport, and
// otherwise one that the object defines, which MinGW's start-up code corrects if it must.
//
// GNU as makes a comdat of one section, which the linker knows by the public symbol in it: its
// *leader*. So each public member of the IR's comdat is deduplicated by itself, and the members
// that only this object can name are always kept.
#ifndef ISELC_TARGET_COFF_SYMBOLS_H
#define ISELC_TARGET_COFF_SYMBOLS_H

#include "target/symbols.h"

struct CoffSymbol {
    Text name;            // in the object's symbol table
    const Global *leader; // of the section that holds it, or NULL if that is not a comdat
};

// These two come before and after the part of bind_symbols that serves every format.
void name_coff_symbols(Module *module, Arena *arena);
void bind_coff_symbols(const Compilation *compilation, Module *module, Arena *arena);

static inline bool global_is_imported(const Global *global) {
    return global->coff && global->dll_storage == DLL_IMPORT;
}

// The loader's pointer to an imported global.
Label import_label(const Global *global, Arena *arena);

// Whether it is defined here, and gives way to a definition in another object although it is not
// in a comdat.
bool is_weak_coff_definition(const Global *global);

#endif
