// The other side of vectors_without_vsx.c, which gcc compiles with VSX.
typedef int Words __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));

Words weigh(Words words, Floats weights) {
    return words * __builtin_convertvector(weights, Words);
}

int ask(Words (*function)(Words, Words)) {
    Words answer = function((Words){1, 2, 3, 4}, (Words){10, 20, 30, 40});
    return answer[0] == 41 && answer[1] == 32 && answer[2] == 23 && answer[3] == 14;
}
