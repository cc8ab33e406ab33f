// Signing pointers and authenticating them: see ir/signing.h.
#ifndef ISELC_LOWER_VALUES_SIGNED_POINTERS_H
#define ISELC_LOWER_VALUES_SIGNED_POINTERS_H

#include "lower/values/builder.h"

typedef struct Discriminator {
    SigningSchema schema;
    NodeId address; // undefined, unless the schema uses it
} Discriminator;

Discriminator build_discriminator(Builder *builder, SigningKey key, ValueId value);

// A CONSTANT_SIGNED_POINTER.
NodeId build_signed_pointer(Builder *builder, const Constant *constant);

// Whether the call, as a jump, would leave a register for the discriminator of any "ptrauth"
// bundle.
bool can_authenticate_jump(const MachineFunction *machine, const Instruction *instruction,
                           const CallDescription *call);

// Makes the call honour its "ptrauth" bundle, if it has one, which may add an argument. Gives the
// callee to use.
NodeId authenticate_call(Builder *builder, const Instruction *instruction, CallDescription *call,
                         NodeId callee, IndexArray *arguments, bool may_jump);

#endif
