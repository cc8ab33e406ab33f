#include "Inputs/shuffles.h"
