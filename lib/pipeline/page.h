// The page that -explain writes: one function, with a column for each pass.
#ifndef ISELC_PIPELINE_PAGE_H
#define ISELC_PIPELINE_PAGE_H

#include "ir/explanation.h"

void page_write(Buffer *page, Text function, const char *target, const Explanation *explanation);

#endif
