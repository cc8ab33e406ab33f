// modules.test names a line of this file by its number.
_Thread_local int first = 1, second = 2;

int main(void) {
    return first + second - 3;
}
