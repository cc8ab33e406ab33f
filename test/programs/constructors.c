// Constructors run in the order of their priorities, and destructors in the reverse.
#include <stdio.h>

__attribute__((constructor)) static void construct_last(void) {
    puts("construct default");
}

__attribute__((constructor(1000))) static void construct_second(void) {
    puts("construct 1000");
}

__attribute__((constructor(200))) static void construct_first(void) {
    puts("construct 200");
}

__attribute__((destructor(200))) static void destroy_last(void) {
    puts("destroy 200");
}

__attribute__((destructor)) static void destroy_first(void) {
    puts("destroy default");
}

int main(void) {
    puts("main");
    return 0;
}
