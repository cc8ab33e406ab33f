// Everything in the output that is not a function.
#ifndef ISELC_EMIT_MODULE_H
#define ISELC_EMIT_MODULE_H

#include "emit/sections.h"

typedef enum RequestKind {
    REQUEST_EXCEPTION_POINTER, // to `global`
    REQUEST_BLOCK_LABEL,       // for the block `name` of `global`, unless that function defines it
    REQUEST_STACK_MAPS,        // a table, in which `global` has `count` records
    REQUEST_DEBUG_ENTRIES,     // `count` of them, in `name`: see debug/module.h
    REQUEST_EXECUTABLE_STACK,  // for trampolines
} RequestKind;

// Something that is defined once, at the end of the module, however many functions ask for it. It
// points only into the module, so it outlives the function that made it.
typedef struct Request {
    RequestKind kind;
    const Global *global;
    Text name;
    uint32_t count;
} Request;

// `(Requests){.arena = arena}` is empty.
typedef struct Requests {
    ARRAY(Request) list;
    Arena *arena;
} Requests;

// Copies the name.
void add_request(Requests *requests, Request request);
// Adds what a compiled function needs.
void add_function_requests(Requests *requests, const MachineFunction *machine);

// What comes before the functions.
void write_module_start(Object object, const Compilation *compilation);

// Writes what comes after them. The object's buffer may be drained between calls.
typedef struct ModulePrinter {
    Object object;
    const Compilation *compilation;
    Requests *requests;
    Section section;               // the current one, if it is a variable's
    ARRAY(const Global *) waiting; // variables that are associated with a later one
} ModulePrinter;

// A variable, an alias, an ifunc, or what must be said of a declaration.
void write_global(ModulePrinter *printer, const Global *global);
void write_module_end(ModulePrinter *printer);

// The global's linkage and visibility.
void write_binding(Object object, const Global *global);
// The note that tells the linker which protections all of the object's code has. Nothing if none.
void write_property_note(Object object, uint32_t property, uint32_t bits);

#endif
