// What the user asks of a compilation.
#ifndef ISELC_TARGET_OPTIONS_H
#define ISELC_TARGET_OPTIONS_H

#include "ir/attributes.h"

typedef enum RelocationModel { RELOCATION_PIC, RELOCATION_STATIC } RelocationModel;
typedef enum Choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } Choice;

typedef struct Options {
    const char *triple;       // or a short target name; NULL leaves the choice to the module
    const char *architecture; // -march, or NULL
    const char *cpu, *features;
    unsigned level; // of optimisation, 0 to 3
    RelocationModel relocation_model;
    FramePointerUse frame_pointer; // at least this, whatever a function asks
    bool function_sections, data_sections;
    Choice fast_selector;
    unsigned threads; // 0 chooses by the size of the input

    bool verify; // check each representation after each pass
    bool time_passes, print_statistics, print_after_all;
    const char *print_after, *stop_after; // names of passes, or NULL
    const char *print_only;               // the function whose passes are printed, or NULL for all
} Options;

#endif
