// A target, and the compilation of one module for it.
#ifndef ISELC_TARGET_TARGET_H
#define ISELC_TARGET_TARGET_H

#include "target/abi.h"
#include "target/instruction_set.h"
#include "target/platform.h"

typedef struct DebugModule DebugModule;
typedef struct CoffSections CoffSections;
typedef struct Hardening Hardening;
typedef struct LineIndex LineIndex;
typedef struct OptimizedModule OptimizedModule;
typedef uint32_t SlotId;

// Several targets may share a part: another system on the same processor has another platform, and
// perhaps another ABI. A MachineFunction and a Dag keep the first two parts at hand.
typedef struct Target {
    const char *name; // for -target
    const InstructionSet *isa;
    const Abi *abi;
    const Platform *platform;
} Target;

// What every function of a module is compiled against. Workers only read it.
struct Compilation {
    const Target *target;
    const Options *options;
    const Module *module;
    const Encoder *encoder;            // NULL if the output is assembly
    const OptimizedModule *optimized;  // NULL without -optimize-ir
    const DebugModule *debug;          // NULL if there is no debug information to write
    const Hardening **hardening;       // of each function that is defined, by its number
    const CoffSections *coff_sections; // NULL unless the object is COFF
    Text triple_features;
    const Subtarget *subtarget;       // of the options alone
    const Subtarget *usual_subtarget; // whose directives are in force between functions
    FeatureSet features_in_use;       // those that any function has
    const char *input_name;           // for line markers, or NULL
    LineIndex *input_lines;           // if there is a name, and the input is text
    bool is_position_independent;
    bool emulates_tls;
    CodeModel code_model;
    bool has_far_data;         // by the code model
    bool has_assembler_macros; // which the module's own assembly defines
    bool is_executable;        // static code, or a module with a "PIE Level"
    bool is_for_jit;
    bool has_private_signatures; // see pipeline/private_signatures.h
    bool takes_excerpts;         // beside the built-in assembler: see assemble/excerpts.h
};

static inline const ObjectFormat *object_format(const Compilation *compilation) {
    return compilation->encoder ? &compilation->encoder->format
                                : &compilation->target->platform->assembly->format;
}

static inline bool writes_coff(const Compilation *compilation) {
    return object_format(compilation)->is_coff;
}

// A part of the module's object, which is written to the buffer.
static inline Object object_in(const Compilation *compilation, Buffer *buffer) {
    return (Object){object_format(compilation), buffer};
}

static inline bool function_is_optimized(const Options *options, const Global *function) {
    return options->level > 0 && !(function->attributes->flags & FUNCTION_OPTIMIZE_NONE);
}

#endif
