// The code and the tables of stackmaps, patchpoints and statepoints. docs/stack-maps.md gives the
// formats.
#ifndef ISELC_EMIT_STACK_MAPS_H
#define ISELC_EMIT_STACK_MAPS_H

#include "emit/module.h"
#include "emit/printer.h"
#include "machine/stack_map.h"

// For an instruction with MACHINE_HAS_STACK_MAP: what comes after its own text, if it has any.
void print_stack_map_site(Printer *printer, const MachineInstruction *instruction);

// Adds the function's records to the tables, after the function has been printed.
void write_stack_map_records(Printer *printer);
// Completes the tables that the module's functions share.
void write_stack_map_tables(Object object, const Compilation *compilation, uint32_t record_count);

// The constant that a frame on the shadow stack points to.
void write_root_map(Object object, const MachineFunction *machine);

// Whether the function's records have tables of their own, which the linker drops along with it. In
// COFF it cannot, and the records of a copy that it drops are left with a function at the address
// 0.
static inline bool has_own_stack_map_tables(const Global *function) {
    return function->comdat && !function->coff;
}

#endif
