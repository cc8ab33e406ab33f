// A JIT for formulas in reverse Polish notation. Each character of a formula is one operation:
//
//     x        pushes the argument          + *    add and multiply
//     0 to 9   push an integer              h      halves, by a method of the value's class
//
// Values live in a collected heap. An integer that overflows becomes a real. The compiled code bets
// that this never happens, and hands over to the interpreter when it does.
#ifndef FORMULA_H
#define FORMULA_H

#include <iselc/entry.h>
#include <iselc/jit.h>
#include <stdio.h>

enum { LONGEST_FORMULA = 64, CACHE_BYTES = 64 };

typedef struct Value Value;

typedef struct Class {
    const char *name;
    void (*halve)(const Value *value, Value *result);
} Class;

struct Value {
    const Class *class;
    union {
        int64_t integer;
        double real;
    };
    Value *copy; // once the collector has moved it
};

// ---- formula.c ----

extern iselc_jit_module *module;
extern iselc_index records;

_Noreturn void fail(const char *complaint);

// ---- translate.c ----

// Prints the IR of `Value *formula(Value *x)`.
void translate(const char *formula, FILE *out);

// ---- heap.c ----

extern int collections;

// Makes a copy in the heap. If that is full, what the compiled frame holds is all that survives.
// `entry` is NULL if there is no such frame.
Value *box(Value contents, iselc_entry *entry);

// ---- inline_cache.c ----

void install_caches(void);

// ---- interpret.c ----

extern const Class integer_class, real_class;

// Runs the rest of a formula, with `depth` values on the stack already.
Value interpret(const char *rest, Value x, Value *stack, int depth);

#endif
