// A module: its globals, with function bodies left unread. It is frozen before any function is
// compiled, so workers share it without locks.
#ifndef ISELC_IR_MODULE_H
#define ISELC_IR_MODULE_H

#include "ir/attributes.h"
#include "ir/constant.h"
#include "ir/intrinsic.h"
#include "ir/symbol.h"
#include "support/array.h"

typedef enum GlobalKind { GLOBAL_VARIABLE, GLOBAL_FUNCTION, GLOBAL_ALIAS, GLOBAL_IFUNC } GlobalKind;

typedef enum Linkage {
    LINKAGE_EXTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_INTERNAL,
    LINKAGE_AVAILABLE_EXTERNALLY,
    LINKAGE_LINK_ONCE,
    LINKAGE_LINK_ONCE_ODR,
    LINKAGE_WEAK,
    LINKAGE_WEAK_ODR,
    LINKAGE_COMMON,
    LINKAGE_APPENDING,
    LINKAGE_EXTERN_WEAK,
} Linkage;

typedef enum Visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

// Numbered as in bitcode.
typedef enum DllStorage { DLL_NONE, DLL_IMPORT, DLL_EXPORT } DllStorage;

typedef struct CoffSymbol CoffSymbol;
typedef struct Subtarget Subtarget;

// What the linker is to ask of the copies of a comdat, of which it keeps one. ELF can ask nothing.
typedef enum ComdatChoice {
    COMDAT_ANY,
    COMDAT_EXACT_MATCH,
    COMDAT_LARGEST,
    COMDAT_SAME_SIZE,
} ComdatChoice;

typedef struct Comdat {
    Text name;
    bool deduplicates; // false for nodeduplicate
    ComdatChoice choice;
} Comdat;

struct AddressPointer {
    Symbol symbol;
    const Global *global; // that it points to
};

// What the metadata on a global asks for.
typedef struct GlobalMetadata {
    const Global *associate; // of !associated; NULL if that was deleted
    // !func_sanitize, or NULL: a signature, and then the hash of the function's type or, before
    // LLVM 17, the address of a variable that describes it.
    const Constant *const *type_check;
    uint32_t kcfi_type;
    bool has_kcfi_type, is_associated;
    bool is_excluded; // its section is left out of the linked program
    bool is_absolute; // its address is a number, which does not move with the program
} GlobalMetadata;

struct Global {
    Symbol symbol;   // filled in by bind_symbols, once the module is read
    Text name;       // without the '@' and with escapes resolved; the digits, if it is numbered
    uint32_t number; // its place in Module.globals
    Location location;
    GlobalKind kind;
    Linkage linkage;
    Visibility visibility;
    TlsModel tls; // as written
    DllStorage dll_storage;
    bool is_numbered, is_definition, is_dso_local, is_constant, has_unnamed_address;
    bool is_externally_initialized; // so its initializer says nothing of its contents
    bool is_large;                  // code_model "large"
    uint32_t alignment;             // as written, or 0
    Text section;
    const Comdat *comdat;
    const Type *value_type;               // a function's is its function type
    const Type *pointer_type;             // the type of its address
    const Constant *initializer;          // or an alias's aliasee, or an ifunc's resolver
    const FunctionAttributes *attributes; // never NULL for a function
    GlobalMetadata metadata;              // for a function that is defined, use Function.metadata

    // Set by bind_symbols.
    bool is_retained;     // listed in llvm.used
    bool is_pinned;       // another global's value is measured from it, so it is never merged
    bool has_jump_stub;   // see emit/jump_stubs.h
    bool has_local_alias; // its symbol is a label that the dynamic linker cannot interpose
    bool is_emulated;     // thread-local, but its symbol is a record for __emutls_get_address
    bool is_number;       // an alias for `number_value`, which nothing can replace
    uint64_t number_value;
    const CoffSymbol *coff; // NULL unless the object is COFF

    // Functions only.
    Intrinsic intrinsic;
    Convention convention;
    const Subtarget *subtarget; // of a definition; set by choose_subtargets
    ParameterAttributes result_attributes;
    const ParameterAttributes *parameter_attributes; // one for each parameter
    const Constant *personality, *prefix, *prologue;
    Text collector;                // the "gc" strategy
    Location body_start, body_end; // for the reader
};

// An entry of !llvm.module.flags. A value that is neither an integer nor a string is not kept.
typedef struct ModuleFlag {
    Text key, string;
    int64_t integer;
} ModuleFlag;

// The named lists whose strings go to the object.
typedef enum StringList {
    STRINGS_LIBRARIES,
    STRINGS_LINKER_OPTIONS,
    STRINGS_COMMAND_LINES,
    STRING_LIST_COUNT,
} StringList;

// A keyword of a newer LLVM. Bitcode gives only its number.
typedef struct UnknownAttribute {
    Text name;
    Location location;
} UnknownAttribute;

typedef struct DebugInfo DebugInfo;
typedef uint32_t DebugId; // a node of the debug information, or 0

typedef struct Module {
    Text source_filename, triple, assembly;
    IndexArray assembly_locations; // of each of its lines, if the input is text
    const DataLayout *layout;
    ARRAY(Global *) globals; // in the order of their definitions and declarations
    ARRAY(ModuleFlag) flags;
    ARRAY(Text) string_lists[STRING_LIST_COUNT];
    ARRAY(UnknownAttribute) unknown_attributes;
    const Global *root_chain;                // of the shadow stack, if a function uses that
    const Global *poll_function, *poll_flag; // that -gc-poll and -gc-poll-flag name, or NULL
    const DebugInfo *debug;                  // or NULL

    ARRAY(const Global *) functions_with_stubs; // set by bind_symbols: each `has_jump_stub`
} Module;

// Remembers an attribute for a warning. Only the first mention of each is kept, up to a limit.
static inline void note_unknown_attribute(Module *module, Text name, Location location,
                                          Arena *arena) {
    enum { MOST_KEPT = 32 };
    array_for_each (known, &module->unknown_attributes)
        if (text_equal(known->name, name))
            return;
    if (module->unknown_attributes.count < MOST_KEPT)
        array_push(arena, &module->unknown_attributes, (UnknownAttribute){name, location});
}

// The integer value of a module flag, or 0.
int64_t module_flag(const Module *module, const char *key);

// Whether its linkage or visibility makes it dso_local, even if that is not written.
bool global_is_implicitly_local(const Global *global);

// The global that an address is reckoned from, or NULL.
const Global *constant_base_global(const Constant *address);

// Fails at the first global that the LangRef forbids.
void module_verify(const Module *module, Arena *arena);
// The global's name with its '@', for a message.
const char *global_spelling(const Global *global, Arena *arena);

#endif
