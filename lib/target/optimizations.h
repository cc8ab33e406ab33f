// The optimisations that can be switched off one by one, to find which of them is at fault.
#ifndef ISELC_TARGET_OPTIMIZATIONS_H
#define ISELC_TARGET_OPTIMIZATIONS_H

// In the order of their names.
typedef enum Optimization {
    OPTIMIZE_NOTHING = 0,
    OPTIMIZE_SLOT_SHARING = 1 << 0,
    OPTIMIZE_TAIL_CALLS = 1 << 1,
    OPTIMIZE_COMBINING = 1 << 2,
    OPTIMIZE_INDUCTION = 1 << 3,
    OPTIMIZE_SINKING = 1 << 4,
    OPTIMIZE_HOISTING = 1 << 5,
    OPTIMIZE_SCHEDULING = 1 << 6,
    OPTIMIZE_COALESCING = 1 << 7,
    OPTIMIZE_SPLITTING = 1 << 8,
    OPTIMIZE_SHRINK_WRAPPING = 1 << 9,
    OPTIMIZE_PEEPHOLES = 1 << 10,
    OPTIMIZE_PREDICATION = 1 << 11,
    OPTIMIZE_TAIL_MERGING = 1 << 12,
    OPTIMIZE_TAIL_DUPLICATION = 1 << 13,
    OPTIMIZE_LOOP_ALIGNMENT = 1 << 14,

    // Of the IR. Each is named after its pass.
    OPTIMIZE_SROA = 1 << 15,
    OPTIMIZE_GVN = 1 << 16,
    OPTIMIZE_DCE = 1 << 17,
    OPTIMIZE_SIMPLIFY_CFG = 1 << 18,
    OPTIMIZE_JUMP_THREADING = 1 << 19,
    OPTIMIZE_INLINE = 1 << 20,
    OPTIMIZE_SELECTS = 1 << 21,
    OPTIMIZE_TAIL_RECURSION = 1 << 22,
    OPTIMIZE_ROTATE = 1 << 23,
    OPTIMIZE_LICM = 1 << 24,
    OPTIMIZE_UNROLL = 1 << 25,
    OPTIMIZE_WIDEN = 1 << 26,
    OPTIMIZE_ALL = (1 << 27) - 1,
    IR_OPTIMIZATIONS = OPTIMIZE_ALL & ~(OPTIMIZE_SROA - 1),

    // Those that -O1 leaves out for the time that they take, and optsize for their size.
    OPTIMIZATIONS_THAT_ARE_SLOW = OPTIMIZE_INDUCTION | OPTIMIZE_SCHEDULING | OPTIMIZE_SPLITTING |
                                  OPTIMIZE_TAIL_MERGING | OPTIMIZE_ROTATE | OPTIMIZE_UNROLL,
    OPTIMIZATIONS_THAT_ADD_CODE = OPTIMIZE_INDUCTION | OPTIMIZE_TAIL_DUPLICATION |
                                  OPTIMIZE_LOOP_ALIGNMENT | OPTIMIZE_ROTATE | OPTIMIZE_UNROLL,
} Optimization;

#define OPTIMIZATION_NAMES                                                                \
    "slot-sharing|tail-calls|combining|induction|sinking|hoisting|scheduling|coalescing|" \
    "splitting|shrink-wrapping|peepholes|predication|tail-merging|tail-duplication|"      \
    "loop-alignment|sroa|gvn|dce|simplify-cfg|jump-threading|inline|selects|"             \
    "tail-recursion|rotate|licm|unroll|widen"

typedef struct Global Global;
typedef struct Options Options;

// A set of Optimization: those that the options and the function's attributes allow.
unsigned optimizations_for(const Options *options, const Global *function);

#endif
