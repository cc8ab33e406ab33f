// Maps an offset in a long text to its line number. The text is scanned lazily, and threads may
// share an index.
#ifndef ISELC_SUPPORT_LINE_INDEX_H
#define ISELC_SUPPORT_LINE_INDEX_H

#include "support/text.h"

typedef struct LineIndex LineIndex;

LineIndex *line_index_create(Text text, Arena *arena);
// The first line is number 1.
uint32_t line_index_find(LineIndex *index, uint32_t offset);

#endif
