// Dividing the flags of a `clang -cc1` job between clang's front end and iselc.
#ifndef ISELC_WRAPPER_FLAGS_H
#define ISELC_WRAPPER_FLAGS_H

#include "words.h"

typedef struct Division {
    Words front_end; // starts with clang itself
    Words back_end;
    const char *refused; // a flag for the back end that iselc has nothing for, or NULL
} Division;

// `flags` is the job up to its output and input.
Division divide_flags(const Words *flags, unsigned clang_version);

#endif
