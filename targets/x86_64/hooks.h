// The parts of the x86-64 target, each defined in the file of its name.
#ifndef ISELC_X86_64_HOOKS_H
#define ISELC_X86_64_HOOKS_H

#include "x86_64/operands.h"

extern const AbiHooks x86_64_abi;
extern const LoweringHooks x86_64_lowering;
extern const Snippets x86_64_snippets;
extern const CodeHooks x86_64_code;
extern const FrameHooks x86_64_frame;
extern const AssemblyHooks x86_64_assembly;
extern const InlineAsmHooks x86_64_inline_asm;
extern const PatchHooks x86_64_patch;

// peephole.c
bool x86_64_respell(Buffer *out, Text text);

void x86_64_improve_before_allocation(MachineFunction *machine, MachineBlock *block);
void x86_64_improve_after_allocation(MachineFunction *machine, MachineBlock *block);

// zero_upper.c
void x86_64_zero_upper_halves(MachineFunction *machine);

#endif
