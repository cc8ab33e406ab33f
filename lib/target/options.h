// What the user asks of a compilation. pipeline/options.c gives each field its flag.
#ifndef ISELC_TARGET_OPTIONS_H
#define ISELC_TARGET_OPTIONS_H

#include "ir/attributes.h"
#include "target/optimizations.h"

typedef enum RelocationModel {
    RELOCATION_PIC,
    RELOCATION_STATIC,
    RELOCATION_DYNAMIC_NO_PIC, // on ELF, the same as static
} RelocationModel;

typedef enum Contraction { CONTRACTION_ON, CONTRACTION_FAST, CONTRACTION_OFF } Contraction;

typedef enum ExceptionModel {
    EXCEPTIONS_DEFAULT, // by the platform's unwind tables
    EXCEPTIONS_SJLJ,
    // Each of these names one format of unwind tables, which must be the platform's.
    EXCEPTIONS_DWARF,
    EXCEPTIONS_EHABI,
    EXCEPTIONS_WINDOWS,
} ExceptionModel;

typedef enum AssemblySyntax { SYNTAX_USUAL, SYNTAX_INTEL } AssemblySyntax;

typedef enum Choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } Choice;

// Also the answer to -optimize-regalloc.
typedef enum AllocatorChoice {
    ALLOCATOR_DEFAULT = CHOICE_DEFAULT,
    ALLOCATOR_FAST = CHOICE_NO,
    ALLOCATOR_GREEDY = CHOICE_YES,
} AllocatorChoice;

#define NO_BISECT_LIMIT UINT32_MAX

// A string is NULL unless it was given. A list is words separated by commas.
typedef struct Options {
    const char *triple;          // or a short target name; NULL leaves the choice to the module
    const char *architecture;    // -march
    unsigned has_hard_float_abi; // whatever the triple says
    const char *cpu, *features, *abi_name, *code_model;
    unsigned level; // of optimisation, 0 to 3
    RelocationModel relocation_model;
    ExceptionModel exception_model;
    FramePointerUse frame_pointer; // at least this, whatever a function asks
    Contraction contraction;       // whether a multiplication and an addition may round only once
    AssemblySyntax assembly_syntax;
    bool names_registers; // where assembly usually has their bare numbers
    Choice emulated_tls;
    bool traps_unreachable, spares_after_no_return; // the second limits the first
    unsigned loop_alignment;                        // in bytes; 0 leaves it to the target
    bool function_sections, data_sections, stack_size_section;
    bool optimizes_ir;
    Choice uses_tbaa;           // by default it does
    bool guarantees_tail_calls; // fastcc is taken for tailcc
    AllocatorChoice allocator;
    Choice fast_isel;
    unsigned fast_isel_abort; // if not 0, it is an error if -fast-isel gives a function up
    unsigned float_precision; // the bits that exp, log and pow of a float need; 0 for all
    unsigned dwarf_version;   // 0 leaves it to the module
    unsigned threads;         // 0 chooses by the size of the input

    unsigned disabled;       // Optimization
    unsigned bisect_limit;   // the first global that `disabled` holds for; see machine_create
    unsigned register_limit; // how many registers of each class may be allocated; 0 for all
    unsigned peel_percent;   // a case of a switch that is this likely is tested first

    unsigned reference_registers;      // how many references a statepoint may keep in registers
    Choice allows_reference_registers; // CHOICE_NO overrides that number
    bool references_in_landing_pads, deopt_values_in_registers;
    bool frame_section; // .iselc_frames
    bool check_relocations;
    bool inserts_statepoints;
    const char *poll_function, *poll_flag; // the names of globals, or NULL

    bool fills_junk; // see frame/junk.h
    bool verify;     // check each representation after each pass
    bool annotates_assembly;
    const char *input_name; // for line markers
    bool time_passes, print_statistics, print_after_all;
    const char *print_before, *print_after; // lists of passes
    const char *draw_before;                // a list of passes, whose DAGs are saved for Graphviz
    const char *stop_after;                 // a pass
    const char *explained;  // the function whose page is written in place of assembly
    const char *print_only; // a list of the functions whose passes are printed
} Options;

#endif
