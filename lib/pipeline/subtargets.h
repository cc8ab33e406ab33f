// Giving each function its subtarget, and saying what is wrong with the names that it gave.
#ifndef ISELC_PIPELINE_SUBTARGETS_H
#define ISELC_PIPELINE_SUBTARGETS_H

#include "pipeline/client.h"

// Whether -mcpu or -mattr asks for the list that print_cpus_and_features prints.
bool asks_for_feature_help(const Options *options);
void print_cpus_and_features(Buffer *out, const Target *target);

// Sets the subtargets of the compilation and of each function that is defined. Warns once of each
// name that the target's table lacks, and fails on one that the table refuses.
void choose_subtargets(Compilation *compilation, Module *module, const iselc_job *job,
                       Arena *arena);

// Whether the function uses scalable vectors whose size the processor chooses.
bool has_scalable_vectors(const Compilation *compilation, const Function *function);

// Fails on scalable vectors that can be given no size, and on a call that needs
// another mode of the processor.
void check_body_suits_subtarget(const Compilation *compilation, const Function *function,
                                Failure *failure);

#endif
