/* libiselc: LLVM IR in, as text or bitcode; GNU assembly or an ELF object out.
 *
 * These functions have no global state, never print or exit, and free all that they allocate. Any
 * number of threads may compile at once, and may share options that none of them changes.
 */
#ifndef ISELC_ISELC_H
#define ISELC_ISELC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The newest version of LLVM whose IR is understood. */
#define ISELC_LLVM_VERSION "22.1.8"

const char *iselc_version(void);

/* ---- Options ---- */

typedef struct iselc_options iselc_options;

/* The defaults, or NULL if memory ran out. */
iselc_options *iselc_options_create(void);
void iselc_options_destroy(iselc_options *options);

/* Sets an option of the command, named without its dash: "O" to "2", say. `value` may be NULL to
 * turn a flag on. Returns NULL, or an error message that lasts until the next call. */
const char *iselc_options_set(iselc_options *options, const char *name, const char *value);

typedef struct iselc_option_info {
    const char *name;
    const char *argument; /* what its value is, or NULL for a flag */
    const char *help;     /* NULL for one that is known only for the sake of llc's users */
} iselc_option_info;

/* The options that exist, counted from 0. NULL after the last. */
const iselc_option_info *iselc_option_at(size_t index);

/* ---- Targets ---- */

typedef struct iselc_target_info {
    const char *name, *triple;
    const char *tool_prefix;      /* of its GNU tools: add "-as" for the assembler */
    const char *binutils_package; /* Debian's, which has them */
} iselc_target_info;

/* The targets that were built, counted from 0. False after the last. */
bool iselc_target_at(size_t index, iselc_target_info *info);

/* ---- Compiling ---- */

typedef enum iselc_severity {
    ISELC_ERROR,
    ISELC_WARNING,
    ISELC_LISTING /* whole lines that an option such as print-after or time-passes asked for */
} iselc_severity;

#define ISELC_NO_OFFSET ((size_t)-1)

typedef struct iselc_diagnostic {
    iselc_severity severity;
    const char *message;
    size_t offset;           /* in the input, or ISELC_NO_OFFSET if it has no place there */
    size_t line, column;     /* from 1, in bytes; both are 0 without an offset, and in bitcode */
    const char *source_line; /* within the input, without its line ending */
    size_t source_line_length;
} iselc_diagnostic;

enum { ISELC_INPUT_PADDING = 64 };

/* Receives the next part of some output. After a failure, discard what it has received. */
typedef bool iselc_write(void *context, const char *bytes, size_t size);

/* The callbacks run on the thread that calls iselc_compile, and what they are given lasts until
 * they return. One that returns false stops the compilation, with no diagnostic. */
typedef struct iselc_job {
    const char *input;
    size_t input_size;
    bool input_is_padded; /* ISELC_INPUT_PADDING zero bytes follow it, which saves a copy */

    void *context;
    /* Optional. Called once the target is chosen, before anything is written. */
    bool (*start)(void *context, const iselc_target_info *target);
    iselc_write *write;
    /* Optional. */
    void (*report)(void *context, const iselc_diagnostic *diagnostic);
    /* Optional. Receives a file that an option such as view-isel-dags asked for. Its name has only
     * letters, digits, '_', '-' and '.'. */
    bool (*save)(void *context, const char *name, const char *bytes, size_t size);
} iselc_job;

/* The most stack that iselc_compile needs on the calling thread, whatever the input, beside what
 * the callbacks need. Some C libraries give a new thread less. */
enum { ISELC_STACK_BYTES = 2 << 20 };

/* Returns whether the whole module was compiled and written. */
bool iselc_compile(const iselc_options *options, const iselc_job *job);

/* The same, but the job's `write` receives an ELF object, for x86-64 or AArch64. No object can be
 * made of a module that has assembly of its own. Then all the output goes to `write_assembly`
 * instead, as text for GNU as; or, if that is NULL, the module is refused. */
bool iselc_compile_object(const iselc_options *options, const iselc_job *job,
                          iselc_write *write_assembly);

#ifdef __cplusplus
}
#endif

#endif
