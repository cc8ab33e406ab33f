// A name that the assembler and linker resolve: a global, a library routine or a local label.
#ifndef ISELC_IR_SYMBOL_H
#define ISELC_IR_SYMBOL_H

#include "support/text.h"

typedef enum TlsModel {
    TLS_NONE,
    TLS_GENERAL_DYNAMIC,
    TLS_LOCAL_DYNAMIC,
    TLS_INITIAL_EXEC,
    TLS_LOCAL_EXEC,
} TlsModel;

typedef struct AddressPointer AddressPointer;

typedef struct Symbol {
    Text name;     // as the assembler must see it: prefixed and quoted where needed
    uint64_t size; // bytes known to belong to it; offsets within them may join a relocation
    // What holds its address in place of an entry in the GOT, which COFF lacks. Usually NULL.
    const AddressPointer *pointer;
    uint32_t alignment; // that its address is known to have, in bytes; at least 1
    TlsModel tls;       // the cheapest model that is valid for this output
    bool is_local;      // defined in the same linked image, so reachable without the GOT
    bool is_definition; // this module has its code or data
    // The linker may take another object's definition instead. That lies elsewhere, and on a target
    // with a table of contents it may have another one.
    bool is_replaceable;
    bool is_function;
    bool is_far;        // perhaps beyond the reach of code, even if it is local
    bool may_be_null;   // extern_weak
    bool binds_eagerly; // nonlazybind or RtLibUseGOT: call through the GOT, not the PLT
} Symbol;

// Whether the address is known once the program is linked.
static inline bool symbol_has_fixed_address(const Symbol *symbol) {
    return symbol->is_definition && symbol->is_local && symbol->tls == TLS_NONE &&
           (symbol->size || symbol->is_function);
}

#endif
