// Compiling a module for this process to run.
#ifndef ISELC_PIPELINE_COMPILE_H
#define ISELC_PIPELINE_COMPILE_H

#include "assemble/elf_object.h"
#include "pipeline/client.h"

// Takes the finished object, in place of the client. It may fail in the object's arena.
typedef void ObjectLoader(void *context, ElfObject *object, const Module *source);

// The code is position-independent, and reaches at any distance whatever another module may define.
bool compile_and_load(const iselc_options *options, const iselc_job *job, ObjectLoader *load,
                      void *context);

#endif
