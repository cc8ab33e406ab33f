// Times iselc's JIT beside LLVM's LLJIT, from the text of a small function to the return of its
// first call. Both are warm, take turns, and keep their one context. It prints the medians.
#include <iselc/jit.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 1001, STREAK = 50 };

static const char text[] = "define i64 @sum(i64 %n) {\n"
                           "entry:\n"
                           "  br label %loop\n"
                           "loop:\n"
                           "  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n"
                           "  %total = phi i64 [ 0, %entry ], [ %more, %loop ]\n"
                           "  %square = mul i64 %i, %i\n"
                           "  %more = add i64 %total, %square\n"
                           "  %next = add i64 %i, 1\n"
                           "  %goes.on = icmp ult i64 %next, %n\n"
                           "  br i1 %goes.on, label %loop, label %done\n"
                           "done:\n"
                           "  ret i64 %more\n"
                           "}\n";

static void require(bool condition) {
    if (!condition) {
        fputs("benchmark: a step failed\n", stderr);
        exit(1);
    }
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void call(uintptr_t address) {
    require(address && ((int64_t(*)(int64_t))address)(10) == 285);
}

static double time_iselc(iselc_jit *jit, const iselc_options *options) {
    double start = microseconds();
    iselc_jit_module *module =
        iselc_jit_add(jit, options, &(iselc_job){.input = text, .input_size = sizeof text - 1});
    call((uintptr_t)iselc_jit_lookup(jit, "sum"));
    double time = microseconds() - start;
    iselc_jit_remove(module);
    return time;
}

typedef struct Reference {
    LLVMOrcLLJITRef jit;
    LLVMContextRef context;
    LLVMOrcThreadSafeContextRef shared;
} Reference;

static Reference create_reference(LLVMCodeGenOptLevel level) {
    char *triple = LLVMGetDefaultTargetTriple();
    LLVMTargetRef target;
    require(!LLVMGetTargetFromTriple(triple, &target, NULL));
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
        builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(LLVMCreateTargetMachine(
                     target, triple, "", "", level, LLVMRelocPIC, LLVMCodeModelSmall)));
    LLVMDisposeMessage(triple);
    Reference reference = {.context = LLVMContextCreate()};
    reference.shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(reference.context);
    require(!LLVMOrcCreateLLJIT(&reference.jit, builder));
    return reference;
}

static double time_reference(Reference reference) {
    double start = microseconds();
    LLVMOrcResourceTrackerRef tracker =
        LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(reference.jit));
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, sizeof text - 1, "sum", true);
    LLVMModuleRef module;
    LLVMOrcExecutorAddress address;
    require(!LLVMParseIRInContext2(reference.context, buffer, &module, NULL));
    require(!LLVMOrcLLJITAddLLVMIRModuleWithRT(
        reference.jit, tracker, LLVMOrcCreateNewThreadSafeModule(module, reference.shared)));
    require(!LLVMOrcLLJITLookup(reference.jit, &address, "sum"));
    call(address);
    double time = microseconds() - start;
    require(!LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMDisposeMemoryBuffer(buffer);
    return time;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static void compare_at(const char *level, LLVMCodeGenOptLevel reference_level) {
    Reference reference = create_reference(reference_level);
    iselc_jit *jit = iselc_jit_create(NULL, NULL, 0);
    iselc_options *options = iselc_options_create();
    require(jit && options && !iselc_options_set(options, "O", level));
    double ours[ROUNDS], theirs[ROUNDS];
    for (int first = 0; first < ROUNDS; first += STREAK) {
        for (int i = first; i < first + STREAK && i < ROUNDS; i++)
            ours[i] = time_iselc(jit, options);
        for (int i = first; i < first + STREAK && i < ROUNDS; i++)
            theirs[i] = time_reference(reference);
    }
    printf("-O%s: iselc %.0f us, LLJIT %.0f us, %.1f times faster\n", level, median(ours),
           median(theirs), median(theirs) / median(ours));
    iselc_options_destroy(options);
    iselc_jit_destroy(jit);
}

int main(void) {
    require(!LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter());
    compare_at("2", LLVMCodeGenLevelDefault);
    compare_at("0", LLVMCodeGenLevelNone);
    return 0;
}
