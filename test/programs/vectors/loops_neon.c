// targets: arm
// cflags: -mfpu=neon
#include "Inputs/loops.h"
