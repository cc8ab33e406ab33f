// targets: arm
// cflags: -mfpu=neon
#include "Inputs/shuffles.h"
