// targets: x86_64
// cflags: -mcx16
#include "Inputs/atomic_pairs.h"
