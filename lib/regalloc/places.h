// Where each value is at each point, once the bundles have their registers.
#ifndef ISELC_REGALLOC_PLACES_H
#define ISELC_REGALLOC_PLACES_H

#include "regalloc/moves.h"

// Prepares each web that was split for place_of, and gives it a slot if it needs one.
void settle_places(Allocator *allocator);

// Whether the web has one register throughout.
static inline bool is_whole(const Web *web) {
    return web->whole.reg != NO_REGISTER;
}

Place place_in_split_web(const Value *value, Point point);

// The value must be live at the point. NOWHERE means that it has to be rematerialised.
static inline Place place_of(const Value *value, Point point) {
    if (value->fixed && point == value->definition)
        return value->fixed;
    return is_whole(value->web) ? value->web->whole.reg : place_in_split_web(value, point);
}

// The points of the word at which a web's place may differ from that at the point before.
uint64_t place_changes(Web *web, uint32_t word);

#endif
