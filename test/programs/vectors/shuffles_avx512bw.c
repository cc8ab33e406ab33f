// targets: x86_64
// cflags: -mavx512bw
// host: avx512bw
#define BYTES 64
#include "Inputs/shuffles.h"
