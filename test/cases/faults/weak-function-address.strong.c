int choose(void) {
    return 2;
}
