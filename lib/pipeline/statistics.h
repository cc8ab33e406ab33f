// The tables of -time-passes and -stats.
#ifndef ISELC_PIPELINE_STATISTICS_H
#define ISELC_PIPELINE_STATISTICS_H

#include "pipeline/passes.h"

uint64_t nanoseconds_now(void);

void count_function(Statistics *statistics, const Unit *unit);
void add_statistics(Statistics *total, const Statistics *part);

// The time of the steps that are not passes over a function, in nanoseconds.
typedef struct ModuleTimes {
    uint64_t reading, data;
} ModuleTimes;

void print_times(Buffer *out, const Statistics *statistics, ModuleTimes module_times);
void print_counts(Buffer *out, const Statistics *statistics, bool was_left_to_assembler);

#endif
