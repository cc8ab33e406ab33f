// C++ exceptions and structured ones, for the msvc triple. It needs no headers.
extern "C" int printf(const char *, ...);
extern "C" __declspec(dllimport) void RaiseException(unsigned, unsigned, unsigned, const void *);
extern "C" unsigned long _exception_code();
extern "C" int _abnormal_termination();

#define APART __attribute__((noinline))

static volatile int seed = 3;

struct Trace {
    int number;
    APART ~Trace() {
        printf("~%d ", number);
    }
};

struct Error {
    int code;
    explicit Error(int given) : code(given) {
    }
    APART Error(const Error &other) : code(other.code + 1000) {
    }
    APART ~Error() {
        printf("~Error(%d) ", code);
    }
};

struct Worse : Error {
    using Error::Error;
};

// It leaves junk in every register that it is to preserve, for the unwinder to put right.
APART static void fail(int kind) {
    __asm__ volatile(
        ".irp r, rbx, rsi, rdi, r12, r13, r14, r15\n mov $-1, %%\\r\n.endr\n"
        ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n pcmpeqb %%xmm\\n, %%xmm\\n\n.endr"
        :
        :
        : "rbx", "rsi", "rdi", "r12", "r13", "r14", "r15", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
          "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
    if (kind == 1)
        throw seed + 0;
    if (kind == 2)
        throw 2.5;
    if (kind == 3)
        throw Error(30);
    if (kind == 4)
        throw Worse(40);
}

APART static int nested(int first, int second) {
    Trace outer{1};
    try {
        Trace middle{2};
        try {
            Trace inner{3};
            fail(first);
        } catch (int number) {
            Trace handler{4};
            printf("int %d ", number);
            try {
                fail(second);
            } catch (Error copy) {
                Trace deepest{5};
                printf("copy %d ", copy.code);
                if (second == 4)
                    throw;
                return 7;
            }
            throw;
        }
        fail(second);
    } catch (const double &number) {
        printf("double %g ", number);
        return 8;
    } catch (Worse &error) {
        printf("worse %d ", error.code);
    } catch (...) {
        printf("anything ");
        fail(first == 3 ? second : 0);
    }
    return 9;
}

// Values are live into handlers, out of them and past them, and differ at each call that throws.
APART static double carried(int kind, double scale) {
    long long a = seed, b = a * 7, c = b ^ 5, d = c + 11, e = d * d, f = e - a, g = f / 3,
              h = g | 1;
    double x = scale * seed, y = x + 0.5, z = y * y;
    int stage = 0;
    for (int round = 0; round < 4; round++) {
        try {
            try {
                stage = 1;
                fail(round == 0 ? kind : 0);
                stage = 2, a += b, x *= 2;
                fail(round == 1 ? kind : 0);
                Trace trace{stage};
                stage = 3, c += d, y += x;
                fail(round == 2 ? kind : 0);
            } catch (int) {
                e += stage * a, z += x + y;
                stage = 4;
                fail(round == 2 ? 2 : 0);
            }
        } catch (double) {
            f += stage * c + e, x -= z;
        }
        g += stage + f, h ^= g;
    }
    return (double)(a + b + c + d + e + f + g + h) + x + y + z;
}

// The result of one call that may throw is live into the handler of the next.
APART static int passed_on(int kind) {
    int result = 0;
    try {
        result = nested(0, 0);
        try {
            fail(kind);
        } catch (int) {
            return result + 1;
        }
    } catch (...) {
    }
    return result;
}

// A funclet has room for its own calls' arguments, in a function whose frame is large and dynamic.
APART static void unusual_frame(int count) {
    alignas(64) volatile char aligned[64];
    volatile char large[20000];
    auto *dynamic = (volatile char *)__builtin_alloca(count);
    aligned[1] = 1, large[0] = 2, dynamic[count - 1] = 3;
    try {
        Trace trace{6};
        fail(1);
    } catch (int number) {
        printf("%d %d %d %d %d %d %d ", number, aligned[1], large[0], dynamic[count - 1], count,
               (int)((unsigned long long)aligned % 64), dynamic[0] = 4);
    }
    printf("%d ", dynamic[0]);
}

// An exception object may be copied before the cleanups of objects that could share its slot.
APART static void copied_early() {
    try {
        Trace trace{77};
        fail(1);
    } catch (int number) {
        printf("%d ", number);
    }
}

template <int N> APART inline int in_comdat(int kind) {
    try {
        fail(kind);
    } catch (...) {
        switch (kind * seed) {
        case 3: return printf("three ");
        case 4: return printf("four ");
        case 5: return printf("five ");
        case 6: return printf("six ");
        case 7: return printf("seven ");
        default: return N;
        }
    }
    return 0;
}

// ---- __try ----

APART static void raise(unsigned code) {
    if (code)
        RaiseException(code, 0, 0, nullptr);
}

APART static int load(const volatile int *pointer) {
    return *pointer;
}

APART static int structured(unsigned first, unsigned second) {
    int steps = 0;
    __try {
        __try {
            __try {
                steps = 1;
                raise(first);
                steps = 2;
            } __finally {
                printf("finally %d %d ", steps, _abnormal_termination());
                steps += 10;
            }
            raise(second);
        } __except (printf("filter %d ", steps), _exception_code() == 0xe0000001) {
            printf("except %d ", steps);
            raise(second);
        }
    } __except (1) {
        printf("code %lx ", _exception_code());
    }
    return steps;
}

// The handler may be laid out just after a call that never returns.
APART static void after_last_call() {
    __try {
        __try {
            raise(0xe0000003);
            __builtin_unreachable();
        } __finally {
            printf("last finally ");
        }
    } __except (1) {
        printf("last except ");
    }
}

APART static void faulting() {
    __try {
        printf("%d ", load(nullptr));
    } __except (1) {
        printf("fault %lx ", _exception_code());
    }
}

APART static void must_not_throw() noexcept {
    fail(1);
}

int main() {
    for (int first = 0; first <= 4; first++) {
        for (int second = 0; second <= 4; second++) {
            try {
                printf("= %d\n", nested(first, second));
            } catch (...) {
                printf("escaped\n");
            }
        }
    }
    for (int kind = 0; kind <= 2; kind++)
        printf("= %g %d\n", carried(kind, 1.25), in_comdat<5>(kind));
    unusual_frame(seed * 3000);
    copied_early();
    printf("%d ", passed_on(1));
    static const unsigned codes[] = {0, 0xe0000001, 0xe0000002};
    for (unsigned first : codes)
        for (unsigned second : codes)
            printf("= %d\n", structured(first, second));
    after_last_call();
    faulting();
    try {
        must_not_throw();
    } catch (...) {
        printf("not terminated\n");
    }
}
