// iselc-cc and iselc-c++: clang, with iselc in the place of its back end.
//
// Only clang's driver knows what a command line means, so we ask it which jobs it would run. A job
// that compiles C or C++ for one of iselc's targets is run as two: clang as far as the IR, and then
// iselc. The others, such as linking, are run as they are. With no job for iselc, we become clang.
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "flags.h"
#include "plan.h"
#include "processes.h"
#include "support/text.h"

typedef struct Wrapper {
    Words driver; // clang and the user's arguments
    const char *iselc, *folder;
    Plan plan;
    bool is_verbose, may_fall_back;
} Wrapper;

// A job of `clang -cc1` ends with "-o OUTPUT -x LANGUAGE INPUT".
enum { TAIL_WORDS = 5 };

typedef struct Compilation {
    Words flags; // the rest
    const char *output, *language, *input;
} Compilation;

// ---- Which jobs are iselc's ----

static bool is_code_action(const char *flag) {
    return strcmp(flag, "-emit-obj") == 0 || strcmp(flag, "-S") == 0;
}

static bool makes_code(const Words *flags) {
    for (uint32_t i = 0; i < flags->count; i++)
        if (text_index_in(text_from(flags->items[i]),
                          "-emit-llvm,-emit-llvm-bc,-flto,-flto=full,-flto=thin", ',') >= 0)
            return false;
    return words_have(flags, "-emit-obj") || words_have(flags, "-S");
}

static bool read_compilation(const Words *job, Compilation *compilation) {
    if (job->count < 2 + TAIL_WORDS || strcmp(job->items[1], "-cc1") != 0)
        return false;
    const char **tail = job->items + job->count - TAIL_WORDS;
    *compilation = (Compilation){.output = tail[1], .language = tail[3], .input = tail[4]};
    for (const char **word = job->items; word != tail; word++)
        words_add(&compilation->flags, *word);
    bool has_tail = strcmp(tail[0], "-o") == 0 && strcmp(tail[2], "-x") == 0;
    if (!has_tail && makes_code(job))
        errx(EXIT_FAILURE, "error: cannot find the source in a job that '%s -###' prints",
             job->items[0]);
    return has_tail;
}

// Under -save-temps, the job that makes the code reads IR, which an earlier one made of the source.
static bool comes_from_c(const Plan *plan, const Words *job, Compilation compilation) {
    while (strcmp(compilation.language, "ir") == 0 && job != plan->jobs.items) {
        Compilation earlier;
        if (read_compilation(--job, &earlier) && strcmp(earlier.output, compilation.input) == 0)
            compilation = earlier;
    }
    return text_index_in(text_from(compilation.language),
                         "c,cpp-output,c++,c++-cpp-output,c++-module,c++-module-cpp-output,pcm",
                         ',') >= 0;
}

// The target is one of iselc's if it compiles an empty module for it.
static bool has_target(const Wrapper *wrapper, const char *triple) {
    Words command = {0};
    words_add(&command, wrapper->iselc);
    words_add(&command, joined("-mtriple=", triple));
    words_add(&command, "-filetype=null");
    words_add(&command, "/dev/null");
    const char *messages;
    return run_quietly(&command, &messages) == 0;
}

// A flag such as -mthumb changes the job's triple to one that iselc lacks. If the driver's own
// target is one of iselc's, the job still goes to iselc, so that the flag is refused with an error.
static bool is_for_iselc(const Wrapper *wrapper, const Words *job) {
    Compilation compilation;
    return read_compilation(job, &compilation) && makes_code(&compilation.flags) &&
           comes_from_c(&wrapper->plan, job, compilation) &&
           (has_target(wrapper, words_after(job, "-triple")) ||
            (wrapper->plan.target && has_target(wrapper, wrapper->plan.target)));
}

// ---- Running them ----

static int run_job(const Wrapper *wrapper, const Words *job) {
    if (wrapper->is_verbose)
        print_job(job);
    return run(job);
}

static int run_compilation(const Wrapper *wrapper, Compilation compilation) {
    const char *tail[TAIL_WORDS] = {"-o", compilation.output, "-x", compilation.language,
                                    compilation.input};
    for (size_t i = 0; i < TAIL_WORDS; i++)
        words_add(&compilation.flags, tail[i]);
    return run_job(wrapper, &compilation.flags);
}

// The job's first half. Its output is named after the source, for the sake of iselc's diagnostics.
// It is text, because to write bitcode LLVM reads the module's assembly itself, and may reject it.
static Compilation stopping_at_ir(const Wrapper *wrapper, Compilation whole, Words flags) {
    const char **action = flags.items;
    while (!is_code_action(*action))
        action++;
    *action = "-emit-llvm";
    char name[NAME_MAX];
    snprintf(name, sizeof name, "/%.200s.ll", basename(words_after(&flags, "-main-file-name")));
    return (Compilation){flags, joined(wrapper->folder, name), whole.language, whole.input};
}

static int run_iselc(const Wrapper *wrapper, const Compilation *whole, const Words *flags,
                     const char *ir) {
    Words command = {0};
    words_add(&command, wrapper->iselc);
    for (uint32_t i = 0; i < flags->count; i++)
        words_add(&command, flags->items[i]);
    words_add(&command, words_have(&whole->flags, "-emit-obj") ? "-filetype=obj" : "-filetype=asm");
    words_add(&command, joined("-o=", whole->output));
    words_add(&command, "--");
    words_add(&command, ir);
    return run_job(wrapper, &command);
}

// Reports that iselc cannot compile the source. Under ISELC_FALLBACK=1, clang then runs `rest`.
static int refuse(const Wrapper *wrapper, const char *source, Compilation rest) {
    if (!wrapper->may_fall_back) {
        warnx("error: iselc cannot compile '%s'; ISELC_FALLBACK=1 would leave it to clang", source);
        return EXIT_FAILURE;
    }
    warnx("warning: iselc cannot compile '%s', so clang does", source);
    return run_compilation(wrapper, rest);
}

static int compile_with_iselc(const Wrapper *wrapper, const Words *job) {
    Compilation whole;
    read_compilation(job, &whole);
    const char *source = whole.input;
    Division division = divide_flags(&whole.flags, wrapper->plan.clang_version);
    if (division.refused) {
        warnx("%s: clang's back-end flag '%s' is not supported",
              wrapper->may_fall_back ? "warning" : "error", division.refused);
        return refuse(wrapper, source, whole);
    }
    Compilation front_end = stopping_at_ir(wrapper, whole, division.front_end);
    int status = run_compilation(wrapper, front_end);
    if (status != 0 || run_iselc(wrapper, &whole, &division.back_end, front_end.output) == 0)
        return status;
    // clang carries on from the IR: the source may have been a pipe, and its warnings are given.
    words_add(&whole.flags, "-disable-llvm-passes");
    return refuse(wrapper, source,
                  (Compilation){whole.flags, whole.output, "ir", front_end.output});
}

// clang's compiler and assembler say for themselves that they have failed.
static int run_unchanged(const Wrapper *wrapper, const Words *job) {
    int status = run_job(wrapper, job);
    if (status != 0 && !words_have(job, "-cc1") && !words_have(job, "-cc1as"))
        warnx("error: '%s' failed with status %d", job->items[0], status);
    return status != 0;
}

static bool needs_any(const Words *job, const Words *files) {
    for (uint32_t i = 0; i < files->count; i++)
        if (words_have(job, files->items[i]))
            return true;
    return false;
}

// After a failure, the jobs that do not depend on it still run, so each source has its errors told.
static int run_plan(const Wrapper *wrapper, const bool *are_for_iselc) {
    Words missing = {0};
    for (uint32_t i = 0; i < wrapper->plan.jobs.count; i++) {
        const Words *job = &wrapper->plan.jobs.items[i];
        if (needs_any(job, &missing) ||
            (are_for_iselc[i] ? compile_with_iselc : run_unchanged)(wrapper, job) != 0)
            words_add(&missing, words_after(job, "-o"));
    }
    return missing.count ? EXIT_FAILURE : EXIT_SUCCESS;
}

// The driver itself writes entries for a compilation database, but not under -###.
static bool write_database(Wrapper *wrapper) {
    Words command = {0};
    bool is_wanted = false;
    for (uint32_t i = 0; i < wrapper->driver.count; i++) {
        const char *word = wrapper->driver.items[i];
        is_wanted |= strncmp(word, "-MJ", 3) == 0 || strcmp(word, "-gen-cdb-fragment-path") == 0;
        words_add(&command, word);
        if (i == 0)
            words_add(&command, "-fdriver-only");
    }
    const char *messages;
    if (!is_wanted || run_quietly(&command, &messages) == 0)
        return true;
    fputs(messages, stderr);
    return false;
}

// ---- Starting ----

static const char *find_iselc(void) {
    char path[PATH_MAX] = "";
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        err(EXIT_FAILURE, "error: cannot find the folder that this program is in");
    *strrchr(path, '/') = '\0';
    return joined(path, "/iselc");
}

static Words driver_command(int count, char **arguments) {
    const char *clang = getenv("ISELC_CLANG");
    Words driver = {0};
    words_add(&driver, clang && clang[0] ? clang : "clang");
    if (strstr(basename(arguments[0]), "++"))
        words_add(&driver, "--driver-mode=g++");
    for (int i = 1; i < count; i++)
        words_add(&driver, arguments[i]);
    return driver;
}

// Asks clang's driver for its jobs, and runs them here only if at least one is for iselc.
int main(int count, char **arguments) {
    static Failure failure;
    process_arena.failure = &failure;
    if (setjmp(failure.handler))
        errx(EXIT_FAILURE, "error: %s", failure.message);
    const char *fallback = getenv("ISELC_FALLBACK");
    Wrapper wrapper = {.driver = driver_command(count, arguments),
                       .iselc = find_iselc(),
                       .folder = make_temporary_folder(),
                       .may_fall_back = fallback && strcmp(fallback, "1") == 0};
    if (words_have(&wrapper.driver, "-###") || words_have(&wrapper.driver, "-fdriver-only"))
        become(&wrapper.driver);
    wrapper.plan = ask_for_plan(&wrapper.driver, wrapper.folder);

    bool *are_for_iselc = arena_new(&process_arena, bool, wrapper.plan.jobs.count), is_any = false;
    for (uint32_t i = 0; i < wrapper.plan.jobs.count; i++) {
        are_for_iselc[i] = is_for_iselc(&wrapper, &wrapper.plan.jobs.items[i]);
        is_any |= are_for_iselc[i];
        wrapper.is_verbose |= are_for_iselc[i] && words_have(&wrapper.plan.jobs.items[i], "-v");
    }
    if (!is_any)
        become(&wrapper.driver);
    print_remarks(&wrapper.plan, wrapper.is_verbose);
    if (wrapper.plan.has_errors || !write_database(&wrapper))
        return EXIT_FAILURE;
    return run_plan(&wrapper, are_for_iselc);
}
