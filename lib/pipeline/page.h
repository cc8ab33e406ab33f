// The page that -explain writes: one function, with a column for each pass.
#ifndef ISELC_PIPELINE_PAGE_H
#define ISELC_PIPELINE_PAGE_H

#include "ir/explanation.h"

void page_start(Buffer *page, Text function, const char *target);
// The explanation's passages are within `listing`.
void page_add_column(Buffer *page, const char *pass, Text listing, const Explanation *explanation);
void page_finish(Buffer *page, const Explanation *explanation);

#endif
