// flags: -limit-float-precision=6
// cflags: -fno-math-errno
#define BITS 6
#include "precision.h"
