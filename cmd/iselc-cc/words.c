// Lists of words.
#include "words.h"

Arena process_arena;

void words_add(Words *words, const char *word) {
    array_reserve(&process_arena, words, 2);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

// A feature that is turned off, such as RISC-V's "-v", only looks like a flag.
bool words_have(const Words *words, const char *word) {
    for (uint32_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], "-target-feature") == 0)
            i++;
        else if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

const char *words_after(const Words *words, const char *flag) {
    for (uint32_t i = 1; i < words->count; i++)
        if (strcmp(words->items[i - 1], flag) == 0)
            return words->items[i];
    return "";
}

const char *joined(const char *first, const char *second) {
    char *both = arena_allocate(&process_arena, strlen(first) + strlen(second) + 1);
    stpcpy(stpcpy(both, first), second);
    return both;
}
