// The state of the splitter, which split.c and split_plan.c share. split.c explains the method.
#ifndef ISELC_REGALLOC_SPLITTER_H
#define ISELC_REGALLOC_SPLITTER_H

#include "regalloc/allocator.h"

// What the value meets first, going into a block from one of its ends: a conflict, a use, or else
// the block's other end.
typedef enum Event { EVENT_CONFLICT, EVENT_USE, EVENT_OTHER_END } Event;

// How often a group of edges brings the value to a block, and how often it is then in memory.
typedef struct Inflow {
    float all, in_memory;
} Inflow;

typedef struct Link Link;

// The part of the bundle in one block.
typedef struct Segment {
    BlockId block;
    Point entry, exit;
    float frequency;
    uint32_t first_use, end_use; // the range of the bundle's uses that lie in the block
    struct {
        Link *items;
        uint32_t count;
    } links;
    bool is_live_in, is_live_out, is_header, is_landing_pad;

    // The rest belongs to the current plan.
    uint8_t head, tail; // Event: seen forwards from the entry, and backwards from the exit
    bool enters_in_register, leaves_in_register;
    float use_chance;             // the chance, on entry, that a use comes before a conflict
    Inflow arriving, returning;   // by forward edges, and by back edges
    uint32_t entry_run, exit_run; // the runs at its two ends, where it is in a register there
} Segment;

// An edge along which the bundle is live. Each plan follows these several times, so they are worked
// out once for the split.
struct Link {
    Segment *next;
    Inflow *inflow; // whichever of next->arriving and next->returning this edge adds to
    float probability, frequency;
};

// A stretch of one block in which the plan keeps the value in a register.
typedef struct Run {
    Point first, last;
    uint32_t parent; // for union-find: runs that edges connect have one root
    Bundle *piece;   // in a root: the new bundle that all of its runs go to
} Run;

struct Splitter {
    Allocator *allocator;
    Bundle *bundle;
    uint64_t *inside, *used, *conflicts; // dense sets: the bundle's points, uses and conflicts
    Segment **block_segments;            // of each block, or NULL
    const Bundle **loop_users; // for each loop, the latest bundle seen to have a use directly in it
    ARRAY(Segment) segments;   // with room for every block, so they never move
    Link *links;               // with room for every edge
    bool has_back_edges;
    float *step_frequencies; // the frequency of each step's block
    ARRAY(Run) runs;         // of the current plan, sorted by point
};

// Whether the point is one of the bundle's.
static inline bool is_inside(const Splitter *splitter, Point point) {
    return splitter->inside[point / 64] & point_bit(point);
}

// Chooses the runs that suit the splitter's conflicts, and returns what the bundle's loads and
// stores would then cost.
float plan_runs(Splitter *splitter);

#endif
