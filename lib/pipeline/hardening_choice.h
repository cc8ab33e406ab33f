// Reads what a module's flags and its functions' attributes ask for by way of hardening.
#ifndef ISELC_PIPELINE_HARDENING_CHOICE_H
#define ISELC_PIPELINE_HARDENING_CHOICE_H

#include "machine/hardening.h"

// Gives each function that is defined its Hardening.
void choose_hardening(Compilation *compilation, Arena *arena);

#endif
