// The libFuzzer target for iselc/stackmap.h. An input is the size of a table of .llvm_stackmaps in
// two bytes, that table, and its companion from .iselc_frames.
#include <stdlib.h>
#include <string.h>

#include "iselc/stackmap.h"

enum { MOST_RECORDS = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Keeps the reads from being optimised away.
static volatile uint64_t sink;

// Reads every part of the tables that a runtime would reach through the record.
static void read_parts(const iselc_record *record) {
    for (uint32_t i = 0; i < record->location_count; i++)
        sink = (uint64_t)iselc_location_at(record, i).number;
    for (uint32_t i = 0; i < record->live_out_count; i++)
        sink = iselc_live_out_at(record, i);
    for (uint64_t i = 0; i < 12 + 8 * iselc_load(record->frame + 2, 2); i++)
        sink = record->frame[i];
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    iselc_bytes frames = {bytes, size};
    const unsigned char *head = iselc_take(&frames, 2);
    size_t map_size = head ? iselc_load(head, 2) : 0, count = 0;
    const unsigned char *map = iselc_take(&frames, map_size);
    if (!map || !map_size)
        return 0;
    // In memory of its own, so that a read past its end is seen.
    unsigned char *copy = memcpy(malloc(map_size), map, map_size);
    iselc_record records[MOST_RECORDS];
    if (iselc_read_table((iselc_bytes){copy, map_size}, frames, records, MOST_RECORDS, &count)) {
        iselc_index index = iselc_make_index(records, count < MOST_RECORDS ? count : MOST_RECORDS);
        for (size_t i = 0; i < index.count; i++) {
            if (i && records[i - 1].address > records[i].address)
                abort();
            read_parts(&records[i]);
        }
    }
    free(copy);
    return 0;
}
