// targets: x86_64
// cflags: -march=x86-64-v3
#include "Inputs/loops.h"
