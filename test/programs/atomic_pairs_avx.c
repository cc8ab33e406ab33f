// targets: x86_64
// cflags: -mcx16 -mavx
#include "Inputs/atomic_pairs.h"
