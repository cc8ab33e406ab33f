// Store merging: two narrow stores to neighbouring bytes become one, if their values are constants
// or neighbouring parts of one integer.
#ifndef ISELC_DAG_PASSES_MERGE_STORES_H
#define ISELC_DAG_PASSES_MERGE_STORES_H

#include "dag/dag.h"

void merge_stores(Dag *dag);

#endif
