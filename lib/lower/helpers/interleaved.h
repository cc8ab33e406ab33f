// Accesses to an array of structures, with a vector for each field.
#ifndef ISELC_LOWER_HELPERS_INTERLEAVED_H
#define ISELC_LOWER_HELPERS_INTERLEAVED_H

#include "dag/nodes.h"

enum { MOST_FIELDS = 4 };

// Whether the target has instructions for so many fields of this type.
bool dag_can_interleave(const Dag *dag, ValueType field, unsigned count);
// Only if it has.
void dag_load_interleaved(Dag *dag, ValueType field, unsigned count, NodeId address,
                          NodeId *fields);
void dag_store_interleaved(Dag *dag, NodeId address, const NodeId *fields, unsigned count);

#endif
