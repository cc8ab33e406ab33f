// Holding a module to the table of requests.
#ifndef ISELC_PIPELINE_CHECK_REQUESTS_H
#define ISELC_PIPELINE_CHECK_REQUESTS_H

#include "pipeline/client.h"

// Refuses the module flags, attributes and collectors that the target cannot honour, and warns of
// those that the table lacks. The readers see to metadata, and the builder to operand bundles.
void check_requests(const Compilation *compilation, const iselc_job *job, Failure *failure);

#endif
