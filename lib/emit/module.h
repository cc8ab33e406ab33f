// Everything in the output that is not a function.
#ifndef ISELC_EMIT_MODULE_H
#define ISELC_EMIT_MODULE_H

#include "emit/deferred.h"

// The priority of a constructor that asks for none.
enum { DEFAULT_PRIORITY = 65535 };

// What comes before the functions.
void write_module_start(Object object, const Compilation *compilation);

// Writes what comes after them. The object's buffer may be drained between calls.
typedef struct ModulePrinter {
    Object object;
    const Compilation *compilation;
    DeferredDefinitions *deferred;
    Section section;               // the current one, if it is a variable's
    ARRAY(const Global *) waiting; // variables that are associated with a later one
} ModulePrinter;

void write_module_end(ModulePrinter *printer);

// The note that tells the linker which protections all of the object's code has. Nothing if none.
void write_property_note(Object object, uint32_t property, uint32_t bits);
// The same for a property whose value is words of 64 bits.
void write_long_property_note(Object object, uint32_t property, const int64_t *words,
                              uint32_t count);

// ---- globals.c ----

// A variable, an alias, an ifunc, or what must be said of a declaration.
void write_global(ModulePrinter *printer, const Global *global);
// The variables that write_global left in `waiting`.
void write_waiting_variables(ModulePrinter *printer);
// The global's linkage and visibility.
void write_binding(Object object, const Global *global);
// Defines the plain aliases (see global_has_plain_alias), which must come before any code.
void write_plain_aliases(Object object, const Module *module);

#endif
