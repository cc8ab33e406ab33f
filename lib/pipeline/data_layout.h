// Choosing the layout that a module's types get.
#ifndef ISELC_PIPELINE_DATA_LAYOUT_H
#define ISELC_PIPELINE_DATA_LAYOUT_H

#include "pipeline/client.h"

// That is the target's, unless the module has the one that an older LLVM had for it. Fails if the
// module's layout puts anything elsewhere: its front end has worked out sizes and offsets by that.
const DataLayout *choose_data_layout(const Compilation *compilation, Text triple, Text input,
                                     const iselc_job *job, Arena *arena);

#endif
