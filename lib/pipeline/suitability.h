// Whether the options and the module suit the target.
#ifndef ISELC_PIPELINE_SUITABILITY_H
#define ISELC_PIPELINE_SUITABILITY_H

#include "pipeline/client.h"

// Fails on an ABI that the target lacks, and turns -mcpu=native into features.
void fit_options_to_target(Options *options, const Target *target, Arena *arena);

// Warns of a module that was written for another target, and fails on a function that asks for an
// ABI that the target lacks.
void check_module_suits_target(const Compilation *compilation, Location triple_location,
                               const iselc_job *job, Failure *failure);
// Once the module is read.
void choose_code_model(Compilation *compilation, Failure *failure);

#endif
