// The targets that were built, and finding one by the names that users give it.
#ifndef ISELC_TARGET_TARGETS_H
#define ISELC_TARGET_TARGETS_H

#include "target/target.h"

// Ends with NULL. It is defined beside the targets, since nothing in the library names one.
extern const Target *const built_targets[];

// The options' choice, or else that of the module's triple, which stands at `location`, or else the
// machine that this runs on. Fails if that is not a target that was built.
const Target *choose_target(const Options *options, Text module_triple, Location location,
                            Arena *arena);
const Target *host_target(Arena *arena);

// What the triple that chose the target says about its features, as a list for -mattr.
Text features_of_triple(const Target *target, const Options *options, Text module_triple,
                        Arena *arena);

bool triple_names_system(Text triple, const OperatingSystem *system);

// Whether a routine finds each thread's variables, because the dynamic linker cannot place them.
bool emulates_tls(const Target *target, const Options *options, Text module_triple);

// Whether a module's triple names an architecture that is not the target's.
bool is_for_another_target(Text triple, const Target *target);

#endif
