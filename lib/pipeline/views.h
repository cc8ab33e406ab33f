// Showing a function between its passes: as a listing, a graph, a page or the output itself.
#ifndef ISELC_PIPELINE_VIEWS_H
#define ISELC_PIPELINE_VIEWS_H

#include "pipeline/passes.h"

// Whether the options ask for any listing or drawing.
bool shows_passes(const Options *options);

// NULL unless the options ask for one.
Explanation *start_explanation(const Options *options, Arena *arena);

// These do what the options ask, or nothing.
void start_views(Unit *unit);
void view_before(const Unit *unit, const char *pass);
void view_after(const Unit *unit, const char *pass);
// After the edit_finish that closes the function.
void view_renumbering(const Unit *unit);
void finish_views(const Unit *unit);

#endif
