// Says why each value was spilled or split, for -explain. The reasons are worked out from the
// finished allocation, so the allocator does no extra work to keep them.
#include "regalloc/explain.h"

#include "regalloc/places.h"

static void remark_on(const MachineFunction *machine, VReg reg, const Buffer *text) {
    Explanation *explanation = machine->explanation;
    if (reg < explanation->origins.count)
        explain(explanation, explanation->origins.items[reg], text);
}

static unsigned count_calls_crossed(const Allocator *allocator, const Web *web) {
    unsigned count = 0;
    array_for_each (chunk, &web->whole.range)
        count += (unsigned)__builtin_popcountll(chunk->mask & allocator->calls[chunk->word]);
    return count;
}

static void print_reason(Buffer *text, const Allocator *allocator, const Web *web) {
    const RegisterClass *class = class_of_web(allocator, web);
    unsigned calls = count_calls_crossed(allocator, web);
    if (web->is_confined || class->register_count == 0)
        buffer_string(text, "an instruction or a stack map needs it in memory");
    else if (web->is_prespilled)
        buffer_string(text, "too many values are live across too much of the function, and it is "
                            "among the longest and least used");
    else if (web->whole.declines_saving)
        buffer_string(text, "it is live across a call, and that costs less than saving one more of "
                            "the registers that calls preserve");
    else if (calls)
        buffer_format(text,
                      "it is live across %u call%s, and values that are used more densely have all "
                      "the registers that calls preserve",
                      calls, calls == 1 ? "" : "s");
    else
        buffer_format(text,
                      "each of the %u registers of the class %s is needed, somewhere in its life, "
                      "by an instruction or by a value that is used more densely",
                      class->register_count, class->name);
}

void explain_splits(const Allocator *allocator) {
    array_for_each (reg, &allocator->defined) {
        const Value *value = &allocator->values[*reg];
        if (!value->web || is_whole(value->web) || value->range.count == 0)
            continue;
        Buffer text = {.arena = allocator->arena};
        if (value->rematerializer)
            buffer_format(&text, "v%u is rematerialised where it is needed, because ", *reg);
        else if (value->web->slot != NO_SLOT)
            buffer_format(&text, "v%u was spilled to s%u, because ", *reg, value->web->slot);
        else
            buffer_format(&text, "v%u changes its register, because ", *reg);
        print_reason(&text, allocator, value->web);
        buffer_char(&text, '.');
        remark_on(allocator->machine, *reg, &text);
    }
}

void explain_local_spill(const MachineFunction *machine, VReg reg, SlotId slot) {
    Buffer text = {.arena = machine->arena};
    buffer_format(&text,
                  "v%u was spilled to s%u, because the local allocator keeps a value in memory "
                  "between blocks, across calls, and when its register is wanted.",
                  reg, slot);
    remark_on(machine, reg, &text);
}
