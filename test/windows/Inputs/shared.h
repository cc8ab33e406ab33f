// What library.cpp gives to user.cpp.
extern "C" int printf(const char *, ...);

typedef float Floats __attribute__((vector_size(16)));

struct Pair {
    Floats first, second;
};

struct Large {
    int words[5];
};

struct Announcer {
    explicit Announcer(const char *name) {
        printf("%s, ", name);
    }
};

struct SHARED Shape {
    virtual int sides() const;
};

extern SHARED int counter;
SHARED int count_calls();
SHARED double __stdcall mix(int a, double b, Large c, float d, long long e, double f);
SHARED double sum(int count, ...);
extern "C" SHARED Pair __vectorcall vectors(int a, Pair b, Floats c, Pair d, int e, double f,
                                            Floats g, float h);
SHARED __int128 quotient(__int128 a, __int128 b);
