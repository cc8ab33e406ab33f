// Calls `counted` 1234 times.
__attribute__((noinline)) int counted(int sum, double step) {
    __asm__ volatile("");
    return sum + (int)step;
}

int main(void) {
    volatile double step = 2;
    int sum = 0;
    for (int i = 0; i < 1234; i++)
        sum = counted(sum, step);
    return sum != 2468;
}
