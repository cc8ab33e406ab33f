// The options behind the public interface.
#ifndef ISELC_PIPELINE_OPTIONS_H
#define ISELC_PIPELINE_OPTIONS_H

#include "iselc/iselc.h"
#include "target/options.h"

struct iselc_options {
    Options values;
    Arena arena; // holds their strings
    Failure failure;
};

#endif
