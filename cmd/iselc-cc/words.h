// Command lines, and the strings in them. All last as long as the process.
#ifndef ISELC_WRAPPER_WORDS_H
#define ISELC_WRAPPER_WORDS_H

#include "support/array.h"

// NULL follows the last, unless there are none.
typedef ARRAY(const char *) Words;

// Holds them all.
extern Arena process_arena;

void words_add(Words *words, const char *word);
bool words_have(const Words *words, const char *word);
// The word after the first `flag`, or "".
const char *words_after(const Words *words, const char *flag);

const char *joined(const char *first, const char *second);

#endif
