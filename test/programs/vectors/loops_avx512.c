// targets: x86_64
// cflags: -march=x86-64-v4 -mprefer-vector-width=512
// host: avx512vl avx512bw avx512dq avx512cd
#include "Inputs/loops.h"
