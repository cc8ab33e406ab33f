// The interpreter, which handles every case. It works on copies of values, outside the heap.
#include "formula.h"

static void halve_integer(const Value *value, Value *result) {
    *result = (Value){&integer_class, .integer = value->integer / 2};
}

static void halve_real(const Value *value, Value *result) {
    *result = (Value){&real_class, .real = value->real / 2};
}

const Class integer_class = {"integer", halve_integer}, real_class = {"real", halve_real};

static double as_real(Value value) {
    return value.class == &real_class ? value.real : (double)value.integer;
}

static Value combine(char operation, Value a, Value b) {
    int64_t exact;
    if (a.class == &integer_class && b.class == &integer_class &&
        !(operation == '+' ? __builtin_add_overflow(a.integer, b.integer, &exact)
                           : __builtin_mul_overflow(a.integer, b.integer, &exact)))
        return (Value){&integer_class, .integer = exact};
    return (Value){&real_class,
                   .real = operation == '+' ? as_real(a) + as_real(b) : as_real(a) * as_real(b)};
}

Value interpret(const char *rest, Value x, Value *stack, int depth) {
    for (; *rest; rest++) {
        if (*rest == '+' || *rest == '*') {
            depth--;
            stack[depth - 1] = combine(*rest, stack[depth - 1], stack[depth]);
        } else if (*rest == 'h') {
            stack[depth - 1].class->halve(&stack[depth - 1], &stack[depth - 1]);
        } else {
            stack[depth++] = *rest == 'x' ? x : (Value){&integer_class, .integer = *rest - '0'};
        }
    }
    return stack[0];
}
