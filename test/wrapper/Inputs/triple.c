#include "triple.h"

int factor = 3;

int triple(int number) {
    return number * factor;
}
