// The origin of a DAG node or a machine instruction: the IR instruction that it was made for.
//
// An origin is the instruction's value number, its index in Function.instructions. Through it a
// diagnostic finds its place in the input, debug information finds a line, a scope and the values
// of variables, and -explain ties the passes together. The place in the input could not serve
// instead, since copies of an instruction share one and a pass may put instructions in any order.
//
// Origins refer to the function as it is when it is lowered, so no pass may change the IR after
// that. The number is wrapped in a struct so that it cannot be mistaken for a Location.
#ifndef ISELC_IR_ORIGIN_H
#define ISELC_IR_ORIGIN_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Origin {
    uint32_t value; // a ValueId
} Origin;

// The origin of what serves the function as a whole, such as its arguments and its prologue.
#define WHOLE_FUNCTION ((Origin){UINT32_MAX})

static inline bool origin_is_instruction(Origin origin) {
    return origin.value != WHOLE_FUNCTION.value;
}

#endif
