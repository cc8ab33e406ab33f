// Funclets: the exception handlers of Microsoft's compilers.
//
// A landing pad is code of its function, entered once the frames above that have been unwound. A
// *funclet* is a small function that the runtime calls while those frames are still there. It has a
// frame of its own for its calls, and reaches its function's slots through the frame pointer. When
// it returns, the runtime goes on unwinding or, after a catch, resumes at the address that it gave.
//
// The funclets stay blocks of their function, and the flow graph shows where the runtime may go:
//
//     invoke --unwind--> dispatch ....> catch funclet ....> continuation --> ...
//                            :
//                            :........> cleanup funclet ....> dispatch, with no edges: the caller
//
// Each block that the runtime enters is a *pad*. A dotted edge is an EDGE_COMPUTED that leaves a
// MACHINE_UNREACHABLE, since no code of ours passes along it. Three rules make that picture true:
//
//   - A pad has no parameters. The values of its phis travel in slots
//     (lower/instructions/funclets.c).
//   - No register holds a value on entry to a pad, and a value that is live there was stored where
//     it was defined. So no edge to a pad needs a move (regalloc/resolve.c).
//   - A dispatch holds no code.
//
// So only the last passes know that a funclet is apart. frame/funclet_frames.c gives it a prologue
// and epilogues, layout keeps its blocks together, and emit/funclet_tables.c writes the tables.
#ifndef ISELC_MACHINE_FUNCLETS_H
#define ISELC_MACHINE_FUNCLETS_H

#include "machine/machine.h"

typedef enum PadKind {
    PAD_DISPATCH, // a catchswitch
    PAD_CATCH,
    PAD_CLEANUP,
    PAD_CONTINUATION, // where a catchret resumes
} PadKind;

struct Pad {
    LandingPad landing; // what its block points to
    PadKind kind;
    Origin origin;
    Pad *parent;     // the catch or cleanup that it lies within, or NULL; a catch's dispatch
    Pad *unwinds_to; // where an exception goes from a dispatch or a cleanup; NULL for the caller
    // The funclet that its block belongs to, which may be itself; NULL for the function's body.
    const Pad *funclet;
    ARRAY(Pad *) handlers; // of a dispatch

    // Of a catch.
    const Global *selector; // its type or its filter function; NULL catches everything
    uint32_t type_flags;
    MachineOperand object; // the slot that the exception is copied to, or none

    BlockId block;   // known after allocation; NO_BLOCK if nothing can lead there
    uint32_t number; // its place in Funclets.pads
};

struct Funclets {
    // The personality is __CxxFrameHandler3. Otherwise it is __C_specific_handler, which catches by
    // filter functions, and whose catches are not funclets: it unwinds to them, as to landing pads.
    bool catches_by_type;
    ARRAY(Pad *) pads;
    SlotId progress_slot;   // where the first of those notes how far it has unwound the frame
    int64_t establisher_at; // where a funclet keeps its function's frame, from its stack pointer
};

static inline bool is_funclet_personality(Text name) {
    return text_is(name, "__CxxFrameHandler3") || text_is(name, "__C_specific_handler");
}

// NULL unless the runtime of funclets enters the block.
static inline Pad *block_pad(const MachineBlock *block) {
    return block->landing_pad ? block->landing_pad->pad : NULL;
}

static inline bool block_is_dispatch(const MachineBlock *block) {
    return block_pad(block) && block_pad(block)->kind == PAD_DISPATCH;
}

static inline bool block_starts_funclet(const MachineBlock *block) {
    return block_pad(block) && block_pad(block)->funclet == block_pad(block);
}

// The funclet that the block belongs to, or NULL. It is known once the frame is lowered.
static inline const Pad *block_funclet(const MachineFunction *machine, const MachineBlock *block) {
    return block->funclet ? block_pad(&machine->blocks.items[block->funclet]) : NULL;
}

#endif
