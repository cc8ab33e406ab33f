// What the files of the inliner share.
#ifndef ISELC_OPTIMIZE_INLINE_H
#define ISELC_OPTIMIZE_INLINE_H

#include "optimize/program.h"

enum {
    ANY_STACK_PROTECTOR =
        FUNCTION_STACK_PROTECT | FUNCTION_STACK_PROTECT_STRONG | FUNCTION_STACK_PROTECT_REQUIRED
};

// One call, as the callee's body is copied into its place.
typedef struct Inliner {
    Optimizer *optimizer;
    Editor *editor;
    const Function *callee;
    ValueId call;
    ValueId *values;     // the caller's for each of the callee's
    ValueId *constants;  // likewise; NO_VALUE until one is used
    BlockId first_block; // the copy of block n is this plus n

    // For debug information.
    DebugId inlined_at;  // the DILocation of the call; 0 if the callee's lines are not kept
    uint32_t *positions; // the caller's for each of the callee's; NO_POSITION until one is used
} Inliner;

// The caller's value for one of the callee's.
ValueId inlined_value(Inliner *inliner, ValueId value);
bool is_static_alloca(const Function *function, ValueId id);

// ---- inline_cost.c ----

// Fills in the fields of a summary that inlining goes by.
void summarize_for_inlining(const Program *program, Summary *summary);
// The callee's body if the call is to be inlined; otherwise NULL.
const Function *choose_inlining(Optimizer *optimizer, ValueId call, uint32_t caller_size);

// ---- inline_unwind.c ----

// For an invoke, once the body is copied and before the invoke goes: leads whatever unwinds from
// the copy to the invoke's landing pad.
void forward_unwinding(Inliner *inliner, BlockId invoke_block);

// ---- inline_debug.c ----

void start_inlined_debug(Inliner *inliner);
// The position in the caller for one in the callee.
uint32_t inlined_position(Inliner *inliner, uint32_t position);
// Copies the callee's records, once all its values have been copied.
void copy_inlined_records(Inliner *inliner);

#endif
