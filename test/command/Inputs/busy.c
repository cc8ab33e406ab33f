// Functions that give every optimisation something to do.
int look(void *place, int number);

int first(int *rows, long count, int kind) {
    int total = 0;
    for (long i = 0; i < count; i++) {
        if (rows[i * 7] & 1)
            total += look(rows, total * 0x1234567 + (int)i);
        else if (rows[i * 7] & 2)
            total ^= kind;
        else
            total -= rows[i];
    }
    return look(rows, total);
}

long strided(const long *rows, long count) {
    long total = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (long i = 0; i < count; i++)
        total = total * 0x123456789abcdefL + rows[i * 7];
    return total;
}

int apart(int kind) {
    if (__builtin_expect(kind == 0, 1))
        return 0;
    if (kind > 9) {
        char name[100];
        return look(name, 1) * 3 + look(name, 5) * 9 + look(name, 7) / kind;
    }
    char other[200];
    return look(other, 2) * 3 + look(other, 5) * 9 + look(other, 7) / kind;
}

int crowded(int *cells, int count) {
    int a = cells[0], b = cells[1], c = cells[2], d = cells[3], e = cells[4], f = cells[5];
    int g = cells[6], h = cells[7], product = a * b;
    for (int i = 0; i < count; i++) {
        a += b ^ i, b += c, c += d, d += e, e += f, f += g, g += h, h += a;
        if (__builtin_expect(a == 77, 0))
            look(cells, product);
    }
    return a + b + c + d + e + f + g + h;
}

int rarely(const unsigned char *bytes, int a, int b) {
    int quotient = a * b;
    if ((bytes[0] << 8 | bytes[1]) == b)
        return look(0, quotient) + look(0, a);
    return b;
}

int field(int *cells, int a) {
    int *far = cells + a * 9, *last = 0;
    for (; *cells; cells++)
        last = cells + 3;
    return look(last, *far);
}

int either(const int *cells, int a, int b) {
    if ((a == 3) & (b * a + cells[0] == 77))
        return look(0, 1) + 1;
    return 0;
}

// The product is needed only after a join, which is further than clang moves it.
int late(int *cells, int a, int b) {
    int product = a * b;
    if (cells[0])
        look(cells, 1);
    if (__builtin_expect(cells[1] == 5, 0))
        look(cells, product);
    return look(cells, a + b) + 1;
}
