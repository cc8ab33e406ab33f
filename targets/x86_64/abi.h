// What the two families of calling conventions share: System V's in abi.c, and Microsoft's in
// microsoft.c. Each system has a few conventions from the other's family.
#ifndef ISELC_X86_64_ABI_H
#define ISELC_X86_64_ABI_H

#include "target/abi_common.h"
#include "x86_64/hooks.h"

enum { WORD_BYTES = 8 };

// The systems differ only in the letter for how names are mangled.
#define X86_64_LAYOUT(mangling)                                                             \
    {                                                                                       \
        .text = "e-m:" mangling "-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-"        \
                "f80:128-n8:16:32:64-S128",                                                 \
        .pointer_bits = 64, .largest_integer_alignment = 16, .fp128_alignment = 16,         \
        .vector128_alignment = 16, .stack_alignment = 16, .preferred_integer_alignment = 1, \
        .preferred_struct_alignment = 8, .first_segment_space = 256,                        \
        .segment_count = SEGMENT_COUNT,                                                     \
    }

// Whether a call passes the number of its vector arguments in rax. Under Microsoft's convention, a
// va_list is one pointer and there is no need.
static inline bool x86_64_counts_vectors(const AbiLayout *arguments) {
    return arguments->is_variadic && arguments->va_list_size != WORD_BYTES;
}

// abi.c

extern const SpecialRegisters x86_64_special_registers;
AbiParts x86_64_cut(const AbiLayout *layout, AbiValue *value);
Register x86_64_vector_register(ValueType type, unsigned number);
bool x86_64_can_tail_call(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee);
NodeId x86_64_find_return_address(Dag *dag);

// microsoft.c

void x86_64_assign_microsoft_arguments(AbiLayout *layout);
void x86_64_save_microsoft_registers(Dag *dag);
void x86_64_start_microsoft_list(Dag *dag, NodeId list);
NodeId x86_64_take_from_microsoft_list(Dag *dag, NodeId list, ValueType type);

#endif
