// targets: ppc64le
// cflags: -mcpu=power9
#include "Inputs/loops.h"
