// Under -###, clang prints its remarks and then a line for each job, every word of it in quotes:
//
//     Debian clang version 22.1.8
//     clang: warning: argument unused during compilation: '-pie'
//      (in-process)
//      "/usr/bin/clang" "-cc1" "-triple" "x86_64-pc-linux-gnu" ... "-o" "a.o" "-x" "c" "a.c"
#include "plan.h"

#include <err.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "processes.h"
#include "support/buffer.h"

// Returns where the next line starts, or NULL if this one is not a job.
static const char *read_job(const char *text, Words *job) {
    while (text[0] == ' ' && text[1] == '"') {
        Buffer word = {.arena = &process_arena};
        for (text += 2; *text != '"'; text++) {
            text += *text == '\\';
            if (!*text)
                return NULL;
            buffer_char(&word, *text);
        }
        text++;
        words_add(job, buffer_terminated(&word));
    }
    return job->count && *text == '\n' ? text + 1 : NULL;
}

static void read_remark(Plan *plan, Text line) {
    char *remark = arena_zeroed(&process_arena, char, line.length + 1);
    memcpy(remark, line.bytes, line.length);
    words_add(&plan->remarks, remark);
    const char *version = strstr(remark, "clang version ");
    if (version && !plan->clang_version)
        plan->clang_version = (unsigned)strtoul(version + strlen("clang version "), NULL, 10);
    if (text_starts_with(line, "Target: "))
        plan->target = remark + strlen("Target: ");
    plan->has_errors |= strstr(remark, ": error: ") != NULL; // older ones exit with 0 all the same
}

static void read_plan(Plan *plan, const char *text) {
    while (*text) {
        Words job = {0};
        const char *next = read_job(text, &job);
        if (next) {
            array_push(&process_arena, &plan->jobs, job);
            text = next;
            continue;
        }
        Text line = {text, (uint32_t)strcspn(text, "\n")};
        text += line.length + (text[line.length] != '\0');
        if (text_is(line, " (in-process)"))
            continue;
        read_remark(plan, line);
        // The jobs come last. What looked like one was part of a file's name, quoted in a remark.
        plan->jobs.count = 0;
    }
}

static bool wants_colour(void) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 &&
           !(refusal && refusal[0]);
}

Plan ask_for_plan(const Words *driver, const char *folder) {
    Words command = {0};
    words_add(&command, driver->items[0]);
    words_add(&command, "-###");
    if (wants_colour()) // which clang cannot see, since we take its standard error
        words_add(&command, "-fcolor-diagnostics");
    for (uint32_t i = 1; i < driver->count; i++)
        words_add(&command, driver->items[i]);
    const char *text, *usual_folder = getenv("TMPDIR");
    setenv("TMPDIR", folder, true);
    Plan plan = {.has_errors = run_quietly(&command, &text) != 0};
    if (usual_folder)
        setenv("TMPDIR", usual_folder, true);
    else
        unsetenv("TMPDIR");
    read_plan(&plan, text);
    if (!plan.jobs.count && !plan.has_errors && strstr(text, "\"-cc1\""))
        errx(EXIT_FAILURE, "error: cannot read what '%s -###' prints", driver->items[0]);
    return plan;
}

static bool describes_clang(const char *remark) {
    static const char *const patterns[] = {"*clang version *",
                                           "Target: *",
                                           "Thread model: *",
                                           "InstalledDir: *",
                                           "Build config: *",
                                           "Configuration file: *",
                                           "* configuration file directory: *"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], remark, 0) == 0)
            return true;
    return false;
}

void print_remarks(const Plan *plan, bool is_verbose) {
    for (uint32_t i = 0; i < plan->remarks.count; i++)
        if (is_verbose || !describes_clang(plan->remarks.items[i]))
            fprintf(stderr, "%s\n", plan->remarks.items[i]);
}

// Only the program is always in quotes. CMake learns the link line from this.
void print_job(const Words *job) {
    Buffer line = {.arena = &process_arena};
    for (uint32_t i = 0; i < job->count; i++) {
        buffer_char(&line, ' ');
        if (i == 0 || strpbrk(job->items[i], " \"\\$"))
            buffer_quoted(&line, text_from(job->items[i]));
        else
            buffer_string(&line, job->items[i]);
    }
    fprintf(stderr, "%s\n", buffer_terminated(&line));
}
