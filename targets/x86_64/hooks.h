// The parts of the x86-64 target, each defined in the file of its name.
#ifndef ISELC_X86_64_HOOKS_H
#define ISELC_X86_64_HOOKS_H

#include "x86_64/operands.h"

extern const Abi x86_64_abi;
extern const Abi x86_64_mingw_abi, x86_64_msvc_abi; // in microsoft.c
extern const Platform x86_64_linux, x86_64_android, x86_64_freebsd;
extern const Platform x86_64_mingw, x86_64_msvc; // in windows.c
extern const LoweringHooks x86_64_lowering;
extern const Snippets x86_64_snippets;
extern const CodeHooks x86_64_code;
extern const FrameHooks x86_64_frame, x86_64_seh_frame;
extern const AssemblyHooks x86_64_assembly;
extern const InlineAsmHooks x86_64_inline_asm;
extern const PatchHooks x86_64_patch;

// Whether some virtual register has, or had, the class.
static inline bool x86_64_has_class(const MachineFunction *machine, ClassId class_id) {
    return machine->classes.count &&
           memchr(machine->classes.items, class_id, machine->classes.count);
}

// searches.c
void x86_64_branch_in_searches(MachineFunction *machine); // in SSA form

// moves.c
void x86_64_emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from);

// repeated_work.c
void x86_64_remove_repeated_work(MachineFunction *machine, MachineBlock *block); // in SSA form

// peephole.c
void x86_64_improve_after_allocation(MachineFunction *machine, MachineBlock *block);

// frame.c
// Whether the function must preserve the whole of the vector registers that it preserves.
bool x86_64_preserves_upper_halves(const MachineFunction *machine);
// After layout: what an unusual convention needs at calls, landing pads and returns.
void x86_64_finish_frame(MachineFunction *machine);

// seh_frame.c
// Last of all: makes sure that the unwinder finds an epilogue where there is one, and nowhere else.
void x86_64_finish_for_seh(MachineFunction *machine);

// hardening.c
// Whether a call of this callee, a symbol or a register, needs x86_64_emit_hardened_call.
bool x86_64_hardens_call(const MachineFunction *machine, const CallDescription *call,
                         const MachineOperand *callee);
void x86_64_emit_hardened_call(MachineFunction *machine, const CallDescription *call,
                               MachineOperand callee, const MachineOperand *extras,
                               uint32_t extra_count);
void x86_64_harden(MachineFunction *machine); // after layout
void x86_64_print_callee_type(Printer *printer, uint32_t nops, uint32_t alignment);
// Writes the thunk for retpolines, if a function needs it and the program does not supply its own.
void x86_64_write_retpoline(Object object, const Compilation *compilation);

// print.c
void x86_64_print_function_entry(Printer *printer);
void x86_64_print_file_end(Object object, const Compilation *compilation);

// vector_width.c
FeatureSet x86_64_choose_vector_width(const Target *target, const FunctionAttributes *attributes,
                                      FeatureSet features);

// evex_folds.c
void x86_64_fold_into_evex(MachineFunction *machine); // in SSA form

// evex_registers.c
// The counterpart with an EVEX prefix, if the function has one; otherwise the same instruction.
MachineOpcode x86_64_in_evex(const MachineFunction *machine, MachineOpcode opcode);
void x86_64_offer_high_registers(MachineFunction *machine); // in SSA form
void x86_64_shorten_evex(MachineBlock *block);              // after allocation

// zero_upper.c
void x86_64_zero_upper_halves(MachineFunction *machine);

#endif
