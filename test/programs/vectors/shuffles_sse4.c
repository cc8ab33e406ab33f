// targets: x86_64
// cflags: -march=x86-64-v2
#include "Inputs/shuffles.h"
