// The parts of the PowerPC target, and the facts of the ELFv2 ABI that they share.
#ifndef ISELC_PPC64LE_HOOKS_H
#define ISELC_PPC64LE_HOOKS_H

#include "ppc64le/rules.h"

// Every frame starts with these, and its parameter save area follows them.
enum {
    BACK_CHAIN_OFFSET = 0,
    FIELDS_SAVE_OFFSET = 8, // this and the next are for the callee's use
    LINK_SAVE_OFFSET = 16,
    TOC_SAVE_OFFSET = 24,
    FRAME_HEADER_SIZE = 32,
};

extern const Abi ppc64le_abi;
extern const Platform ppc64le_linux, ppc64le_freebsd;
extern const LoweringHooks ppc64le_lowering;
extern const Snippets ppc64le_snippets;
extern const CodeHooks ppc64le_code;
extern const FrameHooks ppc64le_frame;
extern const AssemblyHooks ppc64le_assembly;
extern const InlineAsmHooks ppc64le_inline_asm;
extern const PatchHooks ppc64le_patch;

// Emits a load or store of a register, at an offset from a register or a slot.
void ppc64le_emit_access(MachineFunction *machine, MachineOpcode opcode, Register reg,
                         MachineOperand base, int64_t offset);
AddressForm ppc64le_address_form(MachineOpcode opcode);

// Whether a call reaches the function with no linker stub, and so leaves r2 alone.
static inline bool ppc64le_shares_toc(const Symbol *function) {
    return function->is_local && function->is_definition && !function->is_replaceable;
}

// Whether a tail call may branch straight to the function. A variadic thunk has no other way to
// reach a replaceable one; if its replacement needs a stub, the linker refuses the branch.
static inline bool ppc64le_can_branch_to(const MachineFunction *machine, const Symbol *function) {
    return ppc64le_shares_toc(function) || (function->is_local && function->is_definition &&
                                            machine->global->value_type->is_variadic);
}

void ppc64le_count_loops(MachineFunction *machine);
void ppc64le_improve_block(MachineFunction *machine, MachineBlock *block);
void ppc64le_remove_swaps(MachineFunction *machine);

#endif
