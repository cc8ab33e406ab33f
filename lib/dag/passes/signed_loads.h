// Finding the narrow loads that had best be sign-extended. A load whose users all want its sign is
// extended once, as it is loaded, and not by each of them.
#ifndef ISELC_DAG_PASSES_SIGNED_LOADS_H
#define ISELC_DAG_PASSES_SIGNED_LOADS_H

#include "dag/dag.h"

// Sets NODE_SIGNED_LOAD on those loads, for the legaliser or the rules to act on. It is only a
// hint.
void mark_signed_loads(Dag *dag);

#endif
