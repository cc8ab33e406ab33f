// flags: -limit-float-precision=12
// cflags: -fno-math-errno
#define BITS 12
#include "precision.h"
