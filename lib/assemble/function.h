// Assembling one function, on the worker that compiled it.
#ifndef ISELC_ASSEMBLE_FUNCTION_H
#define ISELC_ASSEMBLE_FUNCTION_H

#include "object/object.h"

// `records` is all that was written for the function of this number. Working memory comes from its
// arena. The shorter stream that results is appended to `object`.
void assemble_function(Object object, Buffer *records, uint32_t function);

#endif
