// What selection has to say for -explain.
#ifndef ISELC_SELECT_EXPLAIN_H
#define ISELC_SELECT_EXPLAIN_H

#include "select/select.h"

// `rule` is its file and line.
void explain_rule(const Selector *selector, NodeId node, const char *rule);
// Once all is selected, notes where each virtual register came from.
void explain_registers(const Selector *selector);

#endif
