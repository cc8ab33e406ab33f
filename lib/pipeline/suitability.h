// Whether the options and the module suit the target.
#ifndef ISELC_PIPELINE_SUITABILITY_H
#define ISELC_PIPELINE_SUITABILITY_H

#include "pipeline/client.h"

// Whether -mcpu or -mattr asks for the list that print_cpus_and_features prints.
bool asks_for_feature_help(const Options *options);
void print_cpus_and_features(Buffer *out, const Target *target);

// Warns of CPUs and features that the target lacks, fails on an ABI that it lacks, and turns
// -mcpu=native into features.
void fit_options_to_target(Options *options, const Target *target, const iselc_job *job,
                           Arena *arena);

// Warns of a module that was written for another target, and fails on a function that asks for an
// ABI that the target lacks.
void check_module_suits_target(const Compilation *compilation, Location triple_location,
                               const iselc_job *job, Failure *failure);
// Once the module is read.
void choose_code_model(Compilation *compilation, Failure *failure);

#endif
