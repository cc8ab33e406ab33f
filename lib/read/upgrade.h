// Bringing calls in their older forms up to date, for a reader of any format. Older
// names need nothing more: intrinsic_find knows them.
#ifndef ISELC_READ_UPGRADE_H
#define ISELC_READ_UPGRADE_H

#include "ir/builder.h"

bool call_is_outdated(Intrinsic intrinsic, const CallSite *call);
// The calls are the outdated ones and every callbr, in order. Their operands and successors have
// been resolved.
void upgrade_calls(FunctionBuilder *builder, const IndexArray *calls);

#endif
