#pragma GCC target("+sve")
#define SIDE theirs
#define OTHER ours
#include "scalable.h"
