// targets: x86_64
// cflags: -mavx512f
// host: avx512f
#include "Inputs/avx512_registers.h"
