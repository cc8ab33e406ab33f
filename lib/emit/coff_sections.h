// What COFF allows of a section.
//
// GNU as tells sections apart by name alone, and keeps the flags that each is first given. So the
// needs of all that the input puts under one name are gathered before anything is written.
#ifndef ISELC_EMIT_COFF_SECTIONS_H
#define ISELC_EMIT_COFF_SECTIONS_H

#include "target/symbols.h"

// Fails at a global whose needs its section cannot meet.
const CoffSections *survey_coff_sections(const Module *module, Arena *arena);

// If the input names the section, gives it the flags that all of its contents need.
void unite_coff_section(const Compilation *compilation, Section *section);

// Fails if no section can give the global this alignment.
void check_coff_alignment(const Global *global, unsigned alignment_log2, Failure *failure);

// GNU as adds a weak definition's offset in its section to any distance to it. This fails unless
// that offset is 0.
void check_coff_distance(const Constant *place, Location location, Failure *failure);

#endif
