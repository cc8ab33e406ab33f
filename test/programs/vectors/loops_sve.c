// targets: aarch64
// cflags: -march=armv9-a
#include "Inputs/loops.h"
