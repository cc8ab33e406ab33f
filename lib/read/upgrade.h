// Bringing calls of intrinsics in their older forms up to date, for a reader of any format. Older
// names need nothing more: intrinsic_find knows them.
#ifndef ISELC_READ_UPGRADE_H
#define ISELC_READ_UPGRADE_H

#include "ir/builder.h"

bool call_is_outdated(Intrinsic intrinsic, const CallSite *call);
// The call is an outdated one, and its operands have been resolved.
void upgrade_call(FunctionBuilder *builder, ValueId value);

#endif
