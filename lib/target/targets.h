// The targets that were built, and finding one by the names that users give it.
#ifndef ISELC_TARGET_TARGETS_H
#define ISELC_TARGET_TARGETS_H

#include "target/target.h"

// Ends with NULL. It is defined beside the targets, since nothing in the library names one.
extern const Target *const built_targets[];

#endif
