// Having GNU as encode a module's inline assembly, without giving it the rest of the module.
//
// An *excerpt* is a piece of inline assembly that has only instructions. With no directive, label
// or assignment in any piece, none can change what another means. So if GNU as needs no relocation
// for an excerpt, its bytes are the same wherever it stands.
//
// A function that has an excerpt cannot be relaxed before it has those bytes, so its worker hands
// on its records as they are. From that function on, the streams are held back, to keep their
// order. After the last function, GNU as runs once on all the excerpts, and the merging goes on.
#ifndef ISELC_ASSEMBLE_EXCERPTS_H
#define ISELC_ASSEMBLE_EXCERPTS_H

#include "assemble/elf_object.h"

typedef struct Excerpts {
    const ObjectFormat *format; // of `assembly`
    Buffer assembly;            // all of them, each after its size in four bytes
    uint32_t count;
    Buffer held; // the streams that wait for them
} Excerpts;

// Merges as much of the stream as need not wait.
void merge_or_hold(ElfObject *object, Excerpts *excerpts, const Buffer *stream);

// `file` is the ELF file that GNU as made of the excerpts, or else empty. Merges what was held, or
// sets `needs_assembler` if the file will not do.
void merge_with_excerpts(ElfObject *object, Excerpts *excerpts, Text file, Arena *scratch);

#endif
