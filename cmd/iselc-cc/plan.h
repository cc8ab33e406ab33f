// What clang would do with a command line, as its driver prints it under -###.
#ifndef ISELC_WRAPPER_PLAN_H
#define ISELC_WRAPPER_PLAN_H

#include "words.h"

typedef struct Plan {
    ARRAY(Words) jobs;  // the commands that it would run, in order
    Words remarks;      // the lines before them: its version, its warnings and errors
    const char *target; // the triple that the remarks name, or NULL
    unsigned clang_version;
    bool has_errors;
} Plan;

// `driver` is clang and its arguments. The files that pass between the jobs will be in `folder`.
Plan ask_for_plan(const Words *driver, const char *folder);

// As clang does: the warnings and errors, or under -v every remark.
void print_remarks(const Plan *plan, bool is_verbose);
void print_job(const Words *job);

#endif
