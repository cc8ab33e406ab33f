// A platform: what an operating system, its C library and its tools expect of code for one
// instruction set.
#ifndef ISELC_TARGET_PLATFORM_H
#define ISELC_TARGET_PLATFORM_H

#include "ir/function.h"
#include "object/object.h"
#include "target/options.h"
#include "target/tables.h"

typedef struct Compilation Compilation;
typedef struct Dag Dag;

// As the module flag "Code Model" numbers them.
typedef enum CodeModel {
    CODE_MODEL_TINY,
    CODE_MODEL_SMALL,
    CODE_MODEL_KERNEL,
    CODE_MODEL_MEDIUM,
    CODE_MODEL_LARGE
} CodeModel;

typedef enum UnwindFormat { UNWIND_DWARF, UNWIND_EHABI, UNWIND_SEH } UnwindFormat;

// What the built-in assembler needs of a target, in place of the text of its instructions.
typedef struct Encoder {
    ObjectFormat format;
    void (*encode)(Printer *printer, const MachineInstruction *instruction);
} Encoder;

typedef struct AssemblyHooks {
    const char *comment; // starts one
    ObjectFormat format;

    // All optional.
    const Encoder *encoder;
    void (*print_file_start)(Buffer *out, const Compilation *compilation);
    void (*print_file_end)(Object object, const Compilation *compilation);
    // Where object_align alone would not keep a function aligned.
    void (*align_function)(Printer *printer, unsigned alignment_log2);
    // kcfi's hash of the function's type, where that is more than a word of data. `nops` follow it.
    void (*print_callee_type)(Printer *printer, uint32_t nops, uint32_t alignment);
    void (*print_before_function)(Printer *printer); // before its label
    void (*print_function_entry)(Printer *printer);  // after its label and the first unwind record
    void (*print_after_function)(Printer *printer);  // after its size and its exception table
    // Code that may be called through a pointer, and jumps to the function through the PLT.
    void (*print_jump_stub)(Printer *printer, const Symbol *function);
    // For COFF: code that sets the byte at `flag` and jumps to `function`, or returns if it was
    // set. It may define the label `done`.
    void (*print_once_stub)(Object object, const Compilation *compilation, Label flag, Label done,
                            const ObjectValue *function);
} AssemblyHooks;

// An operating system, as triples name it.
typedef struct OperatingSystem {
    const char *word;         // in triples, where a version may follow it
    const char *other_words;  // that name it too, separated by commas; may be NULL
    const char *environments; // the other words that its triples may have, separated by commas
} OperatingSystem;

typedef struct Platform {
    const OperatingSystem *system;
    const char *triple;       // the usual one
    const char *environments; // beyond those of the system; may be NULL
    bool needs_environment;   // a triple that has none of those means another of its platforms
    // The attributes and module flags that it refuses, whatever the table of requests says of them
    // elsewhere. They are listed as there. May be NULL.
    const char *refused_requests;
    // Optional. What a triple of this platform says about features, as a list for -mattr.
    Text (*triple_features)(Text triple, const Options *options, Arena *arena);
    // For -mcpu=native: "the kernel's name=ours" where they differ, separated by commas; may be
    // NULL.
    const char *host_feature_names;
    const char *tool_prefix, *binutils_package; // of GNU as; the prefix lacks its last dash

    const AssemblyHooks *assembly; // the object format, as its assembler spells it
    UnwindFormat unwind_format;
    uint8_t code_models;     // a bit for each CodeModel that is served directly
    uint8_t far_data_models; // and for each that is served by way of the GOT
    bool has_large_sections; // which the linker puts after all others
    // Code finds an ifunc through a pointer in data, since lld cannot reach its entry in the GOT.
    bool keeps_ifuncs_out_of_got;

    // For COFF. Under the first, any variable may turn out to be in a DLL, and a DLL may export all
    // that it has. Under the second, constructors are listed in .CRT$XC, and not in .ctors.
    bool imports_automatically, has_crt_sections;
    // Where the stack grows only if each page is touched in turn: the routine that does that.
    const char *probe_routine;

    // Those of glibc and libgcc that it lacks and that other routines can stand in for, separated
    // by commas. May be NULL.
    const char *missing_routines;
    ValueType long_double;          // where its libm's is not the ABI's; otherwise VT_VOID
    uint8_t first_version_with_tls; // of the system; before it, thread-local storage is emulated
    bool has_global_guard;          // by default, whatever `load_stack_guard` would do

    NodeId (*read_thread_pointer)(Dag *dag);
    // Loads the stack protector's secret from beside a register, or gives NO_NODE if it is in a
    // global variable. Refuses a StackGuard that the platform lacks.
    NodeId (*load_stack_guard)(Dag *dag);
    // Optional. The routine to give a damaged guard to, in place of calling __stack_chk_fail.
    const char *guard_checker;
    bool mcount_takes_return_address; // the profiler of -pg, as its one argument
    // Where libgcc's __clear_cache does nothing: the routine that takes its place, with a third
    // argument of 0. Otherwise NULL.
    const char *flush_instructions;
    // The symbols that FE_DFL_ENV and FE_DFL_MODE point to; NULL where they are -1.
    const char *default_environment, *default_mode;
} Platform;

#endif
