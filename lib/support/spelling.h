// Guessing which word a misspelt one was meant to be.
#ifndef ISELC_SUPPORT_SPELLING_H
#define ISELC_SUPPORT_SPELLING_H

#include "support/text.h"

typedef struct Guess {
    Text typed;
    Text nearest;      // empty while no candidate is near enough
    unsigned distance; // which a candidate must beat
} Guess;

// A third of the letters may be wrong.
static inline Guess guess_start(Text typed) {
    return (Guess){typed, TEXT(""), typed.length / 3 + 1};
}

// Of equally near candidates the first is kept.
void guess_consider(Guess *guess, Text candidate);

#endif
