// Code that reports on a function, such as the calls of a profiler.
#ifndef ISELC_LOWER_FUNCTION_INSTRUMENTATION_H
#define ISELC_LOWER_FUNCTION_INSTRUMENTATION_H

#include "lower/values/builder.h"

// Calls a routine that an attribute names.
void dag_call_named_routine(Dag *dag, Text name, const NodeId *arguments, uint32_t count);

// Call the profilers that the function asks for, if any.
void instrument_entry(Dag *dag);
void instrument_exit(Dag *dag);
// Beside a call: if it is `nomerge` or `noduplicate`, keeps it from being shared or copied.
void keep_apart(Builder *builder, const Instruction *call);

#endif
