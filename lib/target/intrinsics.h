// Looking up the rows of a target's table of intrinsics.
#ifndef ISELC_TARGET_INTRINSICS_H
#define ISELC_TARGET_INTRINSICS_H

#include "support/text.h"
#include "target/tables.h"

// Starts the names of the rows that only the compiler itself asks for. Such a row gives the
// instruction for a job that no rule can describe: docs/tables.md lists them.
#define OWN_PREFIX "own."

// The first row of that name, if there is one. The others of the name follow it.
const TargetIntrinsic *first_intrinsic_not_before(const TargetTables *tables, Text name);

// The row "own.NAME" that the features allow and whose result has the type. In a row without a
// result, an argument other than a mask of bits must have it. NULL if there is no such row.
const TargetIntrinsic *find_own_intrinsic(const TargetTables *tables, FeatureSet features,
                                          Text name, ValueType type);

#endif
