// targets: aarch64
#include "Inputs/atomic_pairs.h"
