#include "Inputs/loops.h"
