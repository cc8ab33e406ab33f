// A subtarget: what a CPU and a list of features come to, for the functions that ask for them.
#ifndef ISELC_TARGET_SUBTARGET_H
#define ISELC_TARGET_SUBTARGET_H

#include "target/target.h"

struct Subtarget {
    FeatureSet features;
    UnitSet absent;    // registers that the processor lacks, or that the function must not touch
    UnitSet reserved;  // registers that the program keeps for itself
    UnitSet preserved; // by calls, beyond what their conventions say
    Text directives;   // whole lines that make the assembler accept its instructions, and no others
    Text additions;    // those of the lines that it does not take for granted at the start
    // The target's units and legal types from these numbers on are of no use to the function. So
    // those that the tables list last cost nothing to a function that lacks them.
    uint16_t unit_count, type_count;
    // A bit for each of TargetTables.features that it has and that only an intrinsic could use.
    uint64_t unused_features[MAX_FEATURES / 64];
};

static inline bool subtarget_has_unused_feature(const Subtarget *subtarget, unsigned index) {
    return subtarget->unused_features[index / 64] >> index % 64 & 1;
}

// The registers that the compiler neither allocates nor saves.
static inline UnitSet subtarget_kept_units(const Subtarget *subtarget) {
    return units_union(subtarget->absent, subtarget->reserved);
}

// What a function asks for. The triple and the options have their say too.
typedef struct SubtargetRequest {
    Text cpu, features;          // "target-cpu" and "target-features"
    bool is_soft_float;          // "use-soft-float"
    bool forbids_implicit_float; // noimplicitfloat
} SubtargetRequest;

// What is to be said about a request.
typedef struct SubtargetFindings {
    const FeatureInfo *cpu; // the one that was chosen
    const char *refusal;    // a whole message, or NULL
    Text unknown_cpu;
    ARRAY(Text) unknown_features;
} SubtargetFindings;

const Subtarget *resolve_subtarget(const Compilation *compilation, const SubtargetRequest *request,
                                   SubtargetFindings *findings, Arena *arena);

// The same subtarget, or a copy of it if the function's attributes limit the width of its vectors.
const Subtarget *subtarget_for_vector_width(const Target *target, const Subtarget *subtarget,
                                            const FunctionAttributes *attributes, Arena *arena);

// Those that the CPU has, or 0 if the target has no such CPU.
FeatureSet cpu_features(const Target *target, Text name);

// Of the lowest bit in the set.
const char *feature_name(const TargetTables *tables, FeatureSet set);

// The features that both this machine and the target have, as a list for -mattr.
Text host_features(const Target *target, Arena *arena);

#endif
