// Compiles a formula, and applies it to its own result again and again:
//
//     ./formula 'xh9*x3*+' 25
#include "formula.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

iselc_jit_module *module;
iselc_index records;
static const char *formula;

_Noreturn void fail(const char *complaint) {
    fprintf(stderr, "formula: %s\n", complaint);
    exit(1);
}

// ---- What compiled code calls ----

uintptr_t allocate(void), deoptimize(void);

ISELC_ENTRY(allocate) {
    return (uintptr_t)box((Value){0}, entry);
}

static uint64_t read_state(iselc_frame *frame, uint32_t index) {
    uint64_t bits;
    if (!iselc_read_value(frame, ISELC_FIRST_DEOPT + index, &bits))
        fail("the deopt state cannot be read");
    return bits;
}

// The interpreter finishes the formula, and the compiled code only returns the result.
ISELC_ENTRY(deoptimize) {
    iselc_frame frame = iselc_first_frame(entry, records);
    int position = (int)read_state(&frame, 0), depth = (int)frame.record->deopt_count - 2;
    Value x = *(Value *)read_state(&frame, 1), stack[LONGEST_FORMULA];
    for (int i = 0; i < depth; i++)
        stack[i] = *(Value *)read_state(&frame, 2 + i);
    printf("the interpreter takes over at %d\n", position);
    return (uintptr_t)box(interpret(formula + position, x, stack, depth), entry);
}

static void *resolve(void *context, const char *name) {
    (void)context;
    return strcmp(name, "allocate") == 0        ? (void *)allocate
           : strcmp(name, "deoptimize") == 0    ? (void *)deoptimize
           : strcmp(name, "integer_class") == 0 ? (void *)&integer_class
                                                : NULL;
}

// ---- Compiling ----

static void report(void *context, const iselc_diagnostic *diagnostic) {
    (void)context;
    fprintf(stderr, "IR line %zu: %s\n", diagnostic->line, diagnostic->message);
}

static void compile(iselc_jit *jit) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    iselc_options *options = iselc_options_create();
    if (!out || !options)
        fail("out of memory");
    translate(formula, out);
    fclose(out);
    iselc_options_set(options, "insert-statepoints", NULL);
    iselc_options_set(options, "optimize-ir", NULL);
    module = iselc_jit_add(jit, options, &(iselc_job){text, size, .report = report});
    iselc_options_destroy(options);
    free(text);

    static iselc_record all[4 * LONGEST_FORMULA];
    size_t room = sizeof all / sizeof *all, count = 0;
    if (!module || !iselc_jit_read_tables(module, all, room, &count) || count > room)
        fail("the formula cannot be compiled");
    records = iselc_make_index(all, count);
    install_caches();
}

int main(int argc, char **argv) {
    iselc_jit *jit = iselc_jit_create(resolve, NULL, ISELC_JIT_GDB);
    if (argc != 3 || !jit)
        fail("give a formula, and how often to apply it");
    formula = argv[1];
    compile(jit);
    Value *(*compiled)(Value *) = (Value * (*)(Value *)) iselc_jit_lookup(jit, "formula");

    Value *x = box((Value){&integer_class, .integer = 1}, NULL);
    for (int left = atoi(argv[2]); left > 0; left--)
        x = compiled(x);
    if (x->class == &integer_class)
        printf("%" PRId64, x->integer);
    else
        printf("%g", x->real);
    printf(", after %d collections\n", collections);
    iselc_jit_destroy(jit);
    return 0;
}
