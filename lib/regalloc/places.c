// Finds where a split web is at a given point, and gives stack slots to the webs that need them.
#include "regalloc/places.h"

#include "support/sort.h"

// A web tries to share one of this many slots, and otherwise gets a new one.
enum { SLOTS_TRIED = 64 };

typedef struct SharedSlot {
    SlotId slot;
    Range taken; // the points at which some web that has the slot is live
    Point floor; // all the points before this count as taken, and need not be in `taken`
} SharedSlot;

typedef struct SharedSlots {
    ARRAY(SharedSlot) all;
    uint32_t latest; // the index of the one that was last given out
} SharedSlots;

// Room in which to sort the chunks of one web after another.
typedef struct Indexer {
    ARRAY(PlacedChunk) chunks;
    ARRAY(SortItem) order;
} Indexer;

// Fills in web->places from those of the web's bundles that have registers.
static void index_bundles(Arena *arena, Indexer *indexer, Web *web) {
    indexer->chunks.count = indexer->order.count = 0;
    for (const Bundle *bundle = web->whole.next; bundle; bundle = bundle->next) {
        for (uint32_t i = 0; bundle->reg && i < bundle->range.count; i++) {
            RangeChunk chunk = bundle->range.items[i];
            array_push(arena, &indexer->order, sort_item(chunk.word, indexer->chunks.count));
            array_push(arena, &indexer->chunks, (PlacedChunk){chunk.mask, chunk.word, bundle->reg});
        }
    }
    sort_items(indexer->order.items, indexer->order.count, arena);
    web->places = arena_new(arena, PlacedChunk, indexer->order.count);
    array_for_each (item, &indexer->order)
        web->places[web->place_count++] = indexer->chunks.items[sort_value(*item)];
}

// A binary search for the first of the web's places whose word is at least `word`.
static NEVER_INLINE uint32_t search_places(const Web *web, uint32_t word) {
    uint32_t low = 0;
    for (uint32_t left = web->place_count; left; left /= 2)
        low += branchless_or_zero(web->places[low + left / 2].word < word, (left + 1) / 2);
    return low;
}

// The same search with a cache, since consecutive questions are mostly about the same word.
static inline const PlacedChunk *first_in_word(Web *web, uint32_t word) {
    if (web->searched_word != word) {
        web->searched_word = word;
        web->found_place = search_places(web, word);
    }
    return web->places + web->found_place;
}

#define for_each_placed_chunk(chunk, web, in_word)               \
    for (const PlacedChunk *chunk = first_in_word(web, in_word); \
         chunk != (web)->places + (web)->place_count && chunk->word == (in_word); chunk++)

Place place_in_split_web(const Value *value, Point point) {
    for_each_placed_chunk (chunk, value->web, point / 64)
        if (chunk->mask & point_bit(point))
            return chunk->reg;
    return value->rematerializer ? NOWHERE : FIRST_SLOT_PLACE + value->web->slot;
}

uint64_t place_changes(Web *web, uint32_t word) {
    uint64_t changes = 1; // the point before the first is in another word, so assume a change
    for_each_placed_chunk (chunk, web, word)
        changes |= chunk->mask ^ chunk->mask << 1;
    return changes;
}

// Whether the web is live at some point where it has no register, and cannot be rematerialised.
static bool needs_slot(Web *web) {
    array_for_each (chunk, &web->whole.range) {
        uint64_t in_memory = chunk->mask;
        for_each_placed_chunk (placed, web, chunk->word)
            in_memory &= ~placed->mask;
        if (in_memory)
            return !web->is_rematerializable;
    }
    return false;
}

// With many slots, their ranges would together be as large as all of the webs'. But webs come in
// the order of their definitions, so few that are still to come start before this one. If the
// slot's range lies wholly before it, that range is forgotten, and its memory is used again.
static void forget_earlier_webs(SharedSlot *shared, const Web *web) {
    if (range_last(&shared->taken) < range_first(&web->whole.range)) {
        shared->floor = range_last(&shared->taken) + 1;
        shared->taken.count = 0;
    }
}

// Stack slot colouring, by first fit: webs that are never live at the same point share a slot. They
// do not in a function that calls setjmp, where a slot may be read again after its web seems dead.
// If there are too many slots to try, the search goes round from the latest, since webs come in the
// order of their definitions and the next slot has been taken for longest.
static void choose_slot(Allocator *allocator, SharedSlots *slots, Web *web) {
    MachineFunction *machine = allocator->machine;
    uint32_t count = slots->all.count, at = count > SLOTS_TRIED ? slots->latest : 0;
    for (uint32_t left = machine->frame.returns_twice ? 0 : MIN(count, SLOTS_TRIED); left; left--) {
        SharedSlot *shared = &slots->all.items[at];
        if (slot_suits_class(&machine->frame.slots.items[shared->slot],
                             class_of_web(allocator, web)) &&
            range_first(&web->whole.range) >= shared->floor &&
            !ranges_overlap(&shared->taken, &web->whole.range)) {
            if (count > SLOTS_TRIED)
                forget_earlier_webs(shared, web);
            range_unite(allocator->arena, &shared->taken, &web->whole.range);
            web->slot = shared->slot;
            slots->latest = at;
            return;
        }
        at = at + 1 == count ? 0 : at + 1;
    }
    web->slot = new_spill_slot(machine, web->class_id) - FIRST_SLOT_PLACE;
    slots->latest = count;
    array_push(allocator->arena, &slots->all,
               (SharedSlot){web->slot, {web->whole.range.items, web->whole.range.count, 0}, 0});
}

void settle_places(Allocator *allocator) {
    SharedSlots slots = {0};
    Indexer indexer = {0};
    array_for_each (web, &allocator->webs) {
        if (is_whole(web) || web->whole.range.count == 0)
            continue;
        index_bundles(allocator->arena, &indexer, web);
        if (web->is_prespilled && !web->is_rematerializable)
            web->slot = new_spill_slot(allocator->machine, web->class_id) - FIRST_SLOT_PLACE;
        else if (needs_slot(web))
            choose_slot(allocator, &slots, web);
    }
}
