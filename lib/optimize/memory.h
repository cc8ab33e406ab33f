// What memory holds at a point, for value numbering. This is a light form of memory SSA.
//
// The instructions that may write are chained, each to the one before it on the way down the
// dominator tree. Where paths meet, the chain has a link that stands for every writer between the
// block and its dominator. A load walks up the chain to the first link that may write its bytes.
// That link is the *version* of memory that it reads: two loads of the same bytes with the same
// version have the same value, and if the link is a store, the load has the stored value.
#ifndef ISELC_OPTIMIZE_MEMORY_H
#define ISELC_OPTIMIZE_MEMORY_H

#include "optimize/alias.h"

typedef uint32_t MemoryVersion; // an index into MemoryChain.links; 0 is memory as it is on entry

typedef struct MemoryLink {
    MemoryVersion previous;
    ValueId writer; // NO_VALUE where paths meet
    BlockId block;
    bool has_range;
    MemoryRange range; // that it writes, if that is all that it does

    // Where paths meet. These are found when a load first comes this way.
    bool is_surveyed, has_too_many;
    Span writers; // in MemoryChain.writers
} MemoryLink;

typedef struct MemoryChain {
    AliasAnalysis aliases;
    ARRAY(MemoryLink) links;
    MemoryVersion current;
    MemoryVersion *at_end; // of each block that has been left
    IndexArray writers;
    IndexArray work;
    MemoryVersion *surveyed_for; // of each block: the last link whose survey passed through it
} MemoryChain;

MemoryChain memory_start(const Optimizer *optimizer);
// Blocks must come in Editor.preorder. Edges may be removed meanwhile, but none added.
void memory_enter_block(MemoryChain *memory, BlockId block);
void memory_add_writer(MemoryChain *memory, ValueId id);
void memory_leave_block(MemoryChain *memory, BlockId block);

// The version that a load of the range reads, if it comes after `from`.
MemoryVersion find_version(MemoryChain *memory, const MemoryRange *range, MemoryVersion from);
// The value that the version's own writer gives such a load, or NO_VALUE. Any instructions that it
// takes go before `before`.
ValueId forward_written_value(MemoryChain *memory, MemoryVersion version, const MemoryRange *range,
                              const Type *type, ValueId before);

// The contents of a constant global in the range, or NO_VALUE.
ValueId load_constant(const Optimizer *optimizer, const MemoryRange *range, const Type *type);

#endif
