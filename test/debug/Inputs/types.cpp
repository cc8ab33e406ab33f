// types.test names lines of this file by their numbers.
namespace shapes {
enum class Colour : unsigned char { red, green = 200 };

struct Base {
    virtual int area() const {
        return sides;
    }
    int sides = 4;
};

template <typename T, int N> struct Box : virtual Base {
    static const int limit = -N;
    T values[N] = {1, 2};
    unsigned low : 3, high : 9;
    union {
        int whole;
        char first;
    };
    Colour colour = Colour::green;
    int area() const override {
        return values[0] + sides;
    }
};

int made = 1;
} // namespace shapes

using shapes::Box;
namespace alias = shapes;

int measure(const Box<short, 2> &box, int count, ...) {
    static long calls = 40;
    int row[count];
    int shapes::Base::*member = &shapes::Base::sides;
    for (int i = 0; i < count; i++)
        row[i] = i * i;
    calls++;
done : {
    float count = 2.5F;
    return box.area() + row[1] + (int)count;
}
}

int main() {
    Box<short, 2> box;
    box.low = 5, box.high = 300, box.whole = 65;
    return measure(box, 3) == 0;
}
