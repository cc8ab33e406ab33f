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

// The target of the triple's architecture, or NULL.
const Target *target_of_triple(Text triple);

// NULL if the target has no such thing.
const FeatureInfo *target_find_cpu(const Target *target, Text name);
const FeatureInfo *target_find_feature(const Target *target, Text name);

// The features that both this machine and the target have, as a list for -mattr.
Text host_features(const Target *target, Arena *arena);

#endif
