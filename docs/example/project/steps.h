// How many steps the Collatz sequence takes from `start` down to 1.
unsigned count_steps(unsigned long long start);
