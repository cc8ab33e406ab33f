// The ways to compile a module that are not public: for the command, and for this process to run.
#ifndef ISELC_PIPELINE_COMPILE_H
#define ISELC_PIPELINE_COMPILE_H

#include "assemble/elf_object.h"
#include "pipeline/client.h"

// Gives the ELF file that GNU as makes of the text, which must last until the compilation ends. It
// gives nothing if GNU as could not run, or had anything to say.
typedef Text ExcerptAssembler(void *context, Text assembly);

// As iselc_compile_object, but inline assembly that has only instructions goes to `assemble`, and
// then the rest of the module need not go to `write_assembly`.
bool compile_with_excerpts(const iselc_options *options, const iselc_job *job,
                           iselc_write *write_assembly, ExcerptAssembler *assemble);

// Takes the finished object, in place of the client. It may fail in the object's arena.
typedef void ObjectLoader(void *context, ElfObject *object, const Module *source);

// The code is position-independent, and reaches at any distance whatever another module may define.
bool compile_and_load(const iselc_options *options, const iselc_job *job, ObjectLoader *load,
                      void *context);

#endif
