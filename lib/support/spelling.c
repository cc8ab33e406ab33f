// The distance between two words.
#include "support/spelling.h"

enum { LONGEST_WORD = 64 };

// The fewest insertions, deletions, substitutions and swaps of neighbouring letters that turn one
// word into the other: the restricted Damerau-Levenshtein distance, by dynamic programming.
static unsigned edit_distance(Text a, Text b) {
    uint8_t between[LONGEST_WORD + 1][LONGEST_WORD + 1]; // the distances between prefixes
    for (unsigned i = 0; i <= a.length; i++) {
        for (unsigned k = 0; k <= b.length; k++) {
            unsigned least = i + k;
            if (i && k) {
                unsigned changed = between[i - 1][k - 1] + (a.bytes[i - 1] != b.bytes[k - 1]);
                least = MIN(changed, 1U + MIN(between[i - 1][k], between[i][k - 1]));
            }
            if (i > 1 && k > 1 && a.bytes[i - 1] == b.bytes[k - 2] &&
                a.bytes[i - 2] == b.bytes[k - 1])
                least = MIN(least, 1U + between[i - 2][k - 2]);
            between[i][k] = (uint8_t)least;
        }
    }
    return between[a.length][b.length];
}

void guess_consider(Guess *guess, Text candidate) {
    uint32_t longer = MAX(guess->typed.length, candidate.length);
    if (longer > LONGEST_WORD ||
        longer - MIN(guess->typed.length, candidate.length) >= guess->distance)
        return;
    unsigned distance = edit_distance(guess->typed, candidate);
    if (distance < guess->distance)
        *guess = (Guess){guess->typed, candidate, distance};
}
