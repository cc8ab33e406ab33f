// Counting and timing what the passes do.
#include "pipeline/statistics.h"

#include <inttypes.h>
#include <time.h>

#include "machine/machine.h"

uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void count_function(Statistics *statistics, const Unit *unit) {
    statistics->functions++;
    statistics->blocks += unit->function->blocks.count;
    uint64_t instructions = unit->function->instructions.count - unit->global->value_type->count;
    statistics->instructions += instructions;
    statistics->fallback_functions += unit->falls_back;
    statistics->fallback_instructions += unit->falls_back ? instructions : 0;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        statistics->functions_at_limit[limit] += unit->limits_met >> limit & 1;
    const MachineFunction *machine = unit->machine;
    if (!machine)
        return;
    array_for_each (block, &machine->layout)
        statistics->machine_instructions += machine->blocks.items[*block].instruction_count;
    array_for_each (slot, &machine->frame.slots)
        statistics->spill_slots += slot->is_spill;
}

void add_statistics(Statistics *total, const Statistics *part) {
    for (unsigned pass = 0; pass < PASS_COUNT; pass++)
        total->nanoseconds[pass] += part->nanoseconds[pass];
    total->functions += part->functions;
    total->blocks += part->blocks;
    total->instructions += part->instructions;
    total->machine_instructions += part->machine_instructions;
    total->fallback_functions += part->fallback_functions;
    total->fallback_instructions += part->fallback_instructions;
    total->spill_slots += part->spill_slots;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        total->functions_at_limit[limit] += part->functions_at_limit[limit];
}

static void print_time(Buffer *out, const char *name, uint64_t nanoseconds, uint64_t total,
                       uint64_t instructions) {
    double time = (double)nanoseconds;
    buffer_format(out, "%-14s %10.3f %6.1f %15.1f\n", name, time / 1e6,
                  100 * time / (double)MAX(total, 1), time / (double)MAX(instructions, 1));
}

void print_times(Buffer *out, const Statistics *statistics, ModuleTimes module_times) {
    uint64_t total = module_times.reading + module_times.data;
    for (unsigned pass = 0; pass < PASS_COUNT; pass++)
        total += statistics->nanoseconds[pass];
    uint64_t instructions = statistics->instructions;
    buffer_format(out, "%-14s %10s %6s %15s\n", "pass", "ms", "%", "ns/instruction");
    print_time(out, "(module)", module_times.reading, total, instructions);
    for (unsigned pass = 0; pass < PASS_COUNT; pass++)
        print_time(out, pass_name(pass), statistics->nanoseconds[pass], total, instructions);
    print_time(out, "(data)", module_times.data, total, instructions);
    print_time(out, "total", total, total, instructions);
}

static void print_count(Buffer *out, uint64_t count, const char *what) {
    buffer_format(out, "%10" PRIu64 " %s\n", count, what);
}

void print_counts(Buffer *out, const Statistics *statistics, bool was_left_to_assembler) {
    print_count(out, statistics->functions, "functions");
    print_count(out, statistics->blocks, "IR blocks");
    print_count(out, statistics->instructions, "IR instructions");
    print_count(out, statistics->machine_instructions, "machine instructions");
    print_count(out, statistics->spill_slots, "spill slots");
    print_count(out, statistics->fallback_functions, "functions that -fast-isel gave up");
    print_count(out, statistics->fallback_instructions, "IR instructions in those");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (statistics->functions_at_limit[limit])
            buffer_format(out, "%10" PRIu64 " functions %s\n",
                          statistics->functions_at_limit[limit], limit_description(limit));
    if (statistics->excerpts)
        print_count(out, statistics->excerpts, "pieces of assembly that went through GNU as");
    if (was_left_to_assembler)
        print_count(out, 1,
                    "module that went through GNU as, for its own assembly or a system register");
}
