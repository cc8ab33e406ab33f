// Which of the requests that only some targets honour a given one does.
#ifndef ISELC_TARGET_REQUESTS_H
#define ISELC_TARGET_REQUESTS_H

#include "ir/requests.h"
#include "target/target.h"

// Whether the target's platform refuses a request that others honour, or can pass over.
static inline bool platform_refuses(const Target *target, Text name) {
    return request_is_listed(name, target->platform->refused_requests);
}

// A target that does not must refuse the request if its row is HONOURED_BY_SOME.
static inline bool target_honours(const Target *target, Text name) {
    return text_index_in(name, target->isa->requests, ',') >= 0 && !platform_refuses(target, name);
}

#endif
