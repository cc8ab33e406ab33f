// What the metadata on globals, and the named lists of a module, ask of the back end. Each reader
// finds the nodes in its own way; what they mean is decided here, for both. Debug information and
// module flags are read elsewhere.
#ifndef ISELC_READ_MODULE_METADATA_H
#define ISELC_READ_MODULE_METADATA_H

#include "ir/module.h"
#include "ir/requests.h"

// A plain node. A string is a CONSTANT_METADATA; null and a nested node are NULL.
typedef struct MetadataTuple {
    const Constant *const *elements;
    uint32_t count;
    Location location; // for errors
} MetadataTuple;

// Fails if the table of requests refuses this kind of attachment, or this named list.
void refuse_metadata(RequestKind kind, Text name, Location location, Failure *failure);

// Whether a `!kind` on a global bears on the output. If not, its node need not be read.
bool attachment_matters(Text kind);
void attach_metadata(GlobalMetadata *metadata, Text kind, MetadataTuple node, Arena *arena);

// The same for a named list, such as !llvm.dependent-libraries, and one of its nodes.
bool named_list_matters(Text name);
void add_to_named_list(Module *module, Text name, MetadataTuple node, Arena *arena);

#endif
