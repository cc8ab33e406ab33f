// Comparisons and atomic operations, which keep their meaning from the IR down to the targets.
#ifndef ISELC_IR_PREDICATE_H
#define ISELC_IR_PREDICATE_H

#include <stdbool.h>

// Each is next to its inverse, so that flipping the low bit inverts it.
typedef enum IntPredicate {
    INT_EQ,
    INT_NE,
    INT_ULT,
    INT_UGE,
    INT_UGT,
    INT_ULE,
    INT_SLT,
    INT_SGE,
    INT_SGT,
    INT_SLE,
} IntPredicate;

// Each value is the set of outcomes that satisfy it: 1 is equal, 2 greater, 4 less and 8 unordered.
typedef enum FloatPredicate {
    FLOAT_FALSE,
    FLOAT_OEQ,
    FLOAT_OGT,
    FLOAT_OGE,
    FLOAT_OLT,
    FLOAT_OLE,
    FLOAT_ONE,
    FLOAT_ORD,
    FLOAT_UNO,
    FLOAT_UEQ,
    FLOAT_UGT,
    FLOAT_UGE,
    FLOAT_ULT,
    FLOAT_ULE,
    FLOAT_UNE,
    FLOAT_TRUE,
} FloatPredicate;

static inline IntPredicate int_predicate_inverse(IntPredicate predicate) {
    return predicate ^ 1;
}

// The predicate that says the same of the operands in the other order.
static inline IntPredicate int_predicate_swapped(IntPredicate predicate) {
    return predicate < INT_ULT ? predicate : ((predicate - INT_ULT) ^ 2) + INT_ULT;
}

static inline bool int_predicate_is_equality(IntPredicate predicate) {
    return predicate <= INT_NE;
}

static inline bool int_predicate_is_signed(IntPredicate predicate) {
    return predicate >= INT_SLT;
}

static inline IntPredicate int_predicate_unsigned(IntPredicate predicate) {
    return int_predicate_is_signed(predicate) ? predicate - (INT_SLT - INT_ULT) : predicate;
}

static inline FloatPredicate float_predicate_inverse(FloatPredicate predicate) {
    return predicate ^ FLOAT_TRUE;
}

static inline FloatPredicate float_predicate_swapped(FloatPredicate predicate) {
    return (predicate & FLOAT_UEQ) | (predicate & FLOAT_OGT) << 1 | (predicate & FLOAT_OLT) >> 1;
}

static inline const char *int_predicate_name(IntPredicate predicate) {
    static const char *const names[] = {"eq",  "ne",  "ult", "uge", "ugt",
                                        "ule", "slt", "sge", "sgt", "sle"};
    return names[predicate];
}

static inline const char *float_predicate_name(FloatPredicate predicate) {
    static const char *const names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                        "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    return names[predicate];
}

typedef enum AtomicOrdering {
    ORDERING_NOT_ATOMIC,
    ORDERING_RELAXED, // unordered or monotonic
    ORDERING_ACQUIRE,
    ORDERING_RELEASE,
    ORDERING_ACQUIRE_RELEASE,
    ORDERING_SEQUENTIAL,
} AtomicOrdering;

static inline bool ordering_acquires(AtomicOrdering ordering) {
    return ordering >= ORDERING_ACQUIRE && ordering != ORDERING_RELEASE;
}

static inline bool ordering_releases(AtomicOrdering ordering) {
    return ordering >= ORDERING_RELEASE;
}

typedef enum AtomicOperation {
    ATOMIC_XCHG,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_NAND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MAX,
    ATOMIC_MIN,
    ATOMIC_UMAX,
    ATOMIC_UMIN,
    ATOMIC_FADD,
    ATOMIC_FSUB,
    ATOMIC_FMAX,
    ATOMIC_FMIN,
    ATOMIC_FMAXIMUM,
    ATOMIC_FMINIMUM,
    ATOMIC_UINC_WRAP,
    ATOMIC_UDEC_WRAP,
    ATOMIC_USUB_COND,
    ATOMIC_USUB_SAT,
} AtomicOperation;

#endif
