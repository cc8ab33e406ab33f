// A function without the features for scalable vectors takes and returns them as fixed ones. Where
// other functions may have those features, its signature is *private*: only a direct call from
// another such function of the module is sure to agree with it. describe_call checks each call,
// and these two see to it that nothing else can reach the function.
#ifndef ISELC_PIPELINE_PRIVATE_SIGNATURES_H
#define ISELC_PIPELINE_PRIVATE_SIGNATURES_H

#include "target/target.h"

// Fails if such a function is exported, or if a global holds its address. Sets
// Compilation.has_private_signatures. The subtargets must have been chosen.
void check_private_signatures(Compilation *compilation, Failure *failure);

// Fails if the function takes the address of one.
void check_uses_of_private_signatures(const Compilation *compilation, const Function *function,
                                      Failure *failure);

#endif
