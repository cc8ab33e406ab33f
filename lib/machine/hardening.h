// Requests to harden or instrument code. One that cannot be honoured is an error, never ignored.
#ifndef ISELC_MACHINE_HARDENING_H
#define ISELC_MACHINE_HARDENING_H

#include "machine/machine.h"

// The bounds on Hardening.probe_interval. The registers that a prologue saves fit in the least.
enum { LEAST_PROBE_INTERVAL = 512, GREATEST_PROBE_INTERVAL = 1 << 20 };

typedef enum GuardPlace {
    GUARD_USUAL, // wherever the target's C library keeps it
    GUARD_GLOBAL,
    GUARD_THREAD_LOCAL,
    GUARD_SYSTEM_REGISTER,
} GuardPlace;

// Where the stack protector's secret is. What the module does not say is empty, NULL or false.
typedef struct StackGuard {
    GuardPlace place;
    Text base; // the name of a register
    const Symbol *symbol;
    int32_t offset;
    bool has_offset;
} StackGuard;

typedef enum Signing { SIGN_NONE, SIGN_IF_SAVED, SIGN_ALL } Signing;

// Which of the registers that it may overwrite a function clears as it leaves. Each flag after the
// first narrows the choice.
typedef enum Zeroing {
    ZERO_REGISTERS = 1 << 0,
    ZERO_ONLY_USED = 1 << 1,
    ZERO_ONLY_GENERAL = 1 << 2,
    ZERO_ONLY_ARGUMENTS = 1 << 3,
} Zeroing;

// What a function's attributes and its module's flags ask for. They are read once for each set of
// attributes, so that no pass compares strings.
struct Hardening {
    // The stack pointer is trusted to have `slot_alignment` on entry, so no slot has more. It has
    // `call_alignment` in the body, which takes an instruction if the function `realigns`.
    uint32_t slot_alignment, call_alignment;
    uint32_t module_alignment; // that callees expect
    bool realigns;

    uint32_t probe_interval;     // a power of two, or 0 if the stack is not probed
    const Symbol *probe_routine; // to call in place of probing inline, or NULL
    StackGuard guard;

    bool marks_branch_targets; // endbr64 or bti
    bool has_shadow_stack;     // the processor may keep a second stack of return addresses
    Signing signing;           // of the return address
    bool signs_with_b_key;
    bool traps_if_unauthentic; // a pointer that fails authentication, there and then
    bool avoids_jump_tables;
    bool confines_jumps;        // an indirectbr can reach only the blocks that it lists
    bool has_shadow_call_stack; // a second stack of return addresses, which the code itself keeps
    bool returns_by_thunk;
    bool checks_callee_types; // kcfi
    uint32_t type_offset;     // how many no-ops lie between any function's type and its entry
    bool pads_thunk_calls;    // with a prefix, so that a kernel has room to patch them
    unsigned zeroing;         // Zeroing

    // Routines to call on entry and before each return, or empty texts. Each has two attributes.
    Text entry_routines[2], exit_routines[2];
    bool calls_fentry; // before the prologue
    bool fentry_is_no_op, records_fentry;
};

// The routine that an attribute's value names. It is an error if the assembler could misread that.
Symbol *named_symbol(Text name, Location location, Arena *arena);

static inline const Hardening *machine_hardening(const MachineFunction *machine) {
    return machine->compilation->hardening[machine->global->number];
}

static inline _Noreturn void refuse_stack_guard(const MachineFunction *machine) {
    machine_unsupported(machine, "this choice of the stack protector's guard");
}

// Whether a check before the call may overwrite the register: no argument is in it, the program has
// not reserved it, and a tail call need not preserve it.
bool call_leaves_free(const MachineFunction *machine, const CallDescription *call, Register reg);
#endif
