// targets: aarch64
// cflags: -mbranch-protection=pac-ret+bti
// Exceptions unwind through frames whose return addresses are signed.
namespace {

volatile int depth = 4;

__attribute__((noinline)) int descend(int left) {
    if (left == 0)
        throw 7;
    if (left > 100)
        return 0;
    int below = descend(left - 1);
    return below + depth;
}

} // namespace

int main() {
    try {
        return descend(depth + 100) + descend(depth) + 1;
    } catch (int thrown) {
        return thrown - 7;
    }
}
