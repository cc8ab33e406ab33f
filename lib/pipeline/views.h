// Showing a function between its passes: as a listing, a graph, a page or the output itself.
#ifndef ISELC_PIPELINE_VIEWS_H
#define ISELC_PIPELINE_VIEWS_H

#include "pipeline/passes.h"

typedef enum Form { FORM_IR, FORM_DAG, FORM_MACHINE, FORM_ASSEMBLY } Form;

// Each is told the form that the function is in. They do what the options ask, or nothing.
void start_views(Unit *unit);
void view_before(const Unit *unit, const char *pass, Form form);
void view_after(const Unit *unit, const char *pass, Form form);
void finish_views(const Unit *unit, Form form);

#endif
