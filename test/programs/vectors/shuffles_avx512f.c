// targets: x86_64
// cflags: -mavx512f
// host: avx512f
#define BYTES 64
#include "Inputs/shuffles.h"
