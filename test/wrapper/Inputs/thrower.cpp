#include <cstdio>

#include "triple.h"

int main() {
    try {
        throw triple(14);
    } catch (int number) {
        std::printf("%d\n", number);
    }
}
