// A target's own intrinsics. Its tables list them.
#ifndef ISELC_LOWER_INTRINSICS_TARGET_INTRINSICS_H
#define ISELC_LOWER_INTRINSICS_TARGET_INTRINSICS_H

#include "lower/helpers/target_nodes.h"
#include "lower/intrinsics/intrinsics.h"

// The one that suits the call's name and types. It is an error if there is none, or if the function
// lacks a feature that it needs.
const TargetIntrinsic *find_target_intrinsic(Dag *dag, const Instruction *instruction, Text name);

// The variant is a MachineOpcode.
IntrinsicLowering intrinsic_instruction;
// The variant is the extension.
IntrinsicLowering intrinsic_widening_product;
// The variant is the instruction for one byte, and each larger size comes two places later. The
// last argument is a pointer, whose `elementtype` gives the size.
IntrinsicLowering intrinsic_sized_access;
// The variant is a MachineOpcode. The arguments are a pointer and then pairs of a key and a
// discriminator. For each pair, the instruction takes an address and a packed SigningSchema.
IntrinsicLowering intrinsic_with_signing_keys;
// Structured accesses: whole vectors, interleaved or one after another, or one lane of each.
IntrinsicLowering intrinsic_load_interleaved, intrinsic_store_interleaved, intrinsic_load_vectors,
    intrinsic_store_vectors, intrinsic_load_splats, intrinsic_load_lanes, intrinsic_store_lanes;

#endif
