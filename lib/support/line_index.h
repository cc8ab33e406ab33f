// The line that a byte of a long text is on. Nothing is read until someone asks, and no part is
// counted through twice by one thread. Threads may share an index.
#ifndef ISELC_SUPPORT_LINE_INDEX_H
#define ISELC_SUPPORT_LINE_INDEX_H

#include "support/text.h"

typedef struct LineIndex LineIndex;

LineIndex *line_index_create(Text text, Arena *arena);
// The first line is number 1.
uint32_t line_index_find(LineIndex *index, uint32_t offset);

#endif
