// targets: x86_64
// cflags: -mavx
#define BYTES 32
#include "Inputs/shuffles.h"
