/* Compiles LLVM IR into code that this process can call, on x86-64 and AArch64. iselc-jit(3) is the
 * manual.
 *
 * Any number of threads may use one JIT at once. No memory is ever both writable and executable.
 */
#ifndef ISELC_JIT_H
#define ISELC_JIT_H

#include "iselc.h"
#include "stackmap.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct iselc_jit iselc_jit;
typedef struct iselc_jit_module iselc_jit_module;

/* Gives the address of a symbol that no module defines, or NULL. It runs on the thread that is
 * adding a module, and may itself use the JIT. */
typedef void *iselc_jit_resolver(void *context, const char *name);

/* Tools that are to be told of each module. */
enum { ISELC_JIT_GDB = 1, ISELC_JIT_PERF = 2 };

/* `resolve` may be NULL. On failure, returns NULL and sets errno. */
iselc_jit *iselc_jit_create(iselc_jit_resolver *resolve, void *context, unsigned tools);
/* Removes the modules that are left, the newest first. */
void iselc_jit_destroy(iselc_jit *jit);

/* Compiles the job's input, links it and runs its constructors. The job's `write` is not used.
 * After an error, which goes to the job's `report`, this returns NULL and the JIT is as it was. */
iselc_jit_module *iselc_jit_add(iselc_jit *jit, const iselc_options *options, const iselc_job *job);

/* The address of a function or variable that some module defines, or NULL. */
void *iselc_jit_lookup(iselc_jit *jit, const char *name);

/* Forgets the module's names, except the weak ones that another module defines too. Its destructors
 * run and its memory is freed as soon as no other module is linked against it. No thread may be in
 * its code by then. */
void iselc_jit_remove(iselc_jit_module *module);

/* As iselc_read_linked_tables, for the module's stack maps. The records last as long as it does. */
bool iselc_jit_read_tables(const iselc_jit_module *module, iselc_record *records, size_t room,
                           size_t *count);

/* Overwrites code, `offset` bytes into the record's region, shadow or patch bytes. Other threads
 * may go on running the module, outside those bytes. On failure nothing has changed, and errno is
 * set: to EINVAL if the bytes do not fit. */
bool iselc_jit_patch(iselc_jit_module *module, const iselc_record *record, size_t offset,
                     const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
