// flags: -limit-float-precision=18
// cflags: -fno-math-errno
#define BITS 18
#include "precision.h"
