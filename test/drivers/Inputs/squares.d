import std.algorithm, std.range, std.stdio;

void main() {
    try {
        throw new Exception("caught");
    } catch (Exception exception) {
        writeln(exception.msg, " ", iota(10).map!(x => x * x).sum);
    }
}
