// targets: x86_64
// cflags: -march=x86-64-v3
#define BYTES 32
#include "Inputs/shuffles.h"
