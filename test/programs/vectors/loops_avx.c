// targets: x86_64
// cflags: -mavx
#include "Inputs/loops.h"
