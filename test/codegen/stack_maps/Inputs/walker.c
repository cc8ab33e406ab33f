// Prints the deopt state of the frames of library.ll, and reads damaged copies of its table.
#include <iselc/entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 8, PAGE = 1 << 16 };

static iselc_record records[ROOM];
static iselc_index all;

int outer(int x, float single, double twice);

static uint64_t deopt_value(iselc_frame *frame, uint32_t index) {
    uint64_t value;
    if (!iselc_read_value(frame, ISELC_FIRST_DEOPT + index, &value))
        abort();
    return value;
}

ISELC_ENTRY(inspect) {
    for (iselc_frame frame = iselc_first_frame(entry, all); frame.record;) {
        printf("record %d: %d %lld\n", (int)frame.record->id, (int)deopt_value(&frame, 0),
               (long long)deopt_value(&frame, 1));
        if (frame.record->deopt_count == 4) {
            union {
                uint64_t bits;
                float single;
                double twice;
            } first = {deopt_value(&frame, 2)}, second = {deopt_value(&frame, 3)};
            printf("%g %g ", first.single, second.twice);
        }
        if (!iselc_step(&frame, all))
            abort();
    }
    uintptr_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (uint32_t)entry->arguments[i];
    return sum;
}

// A copy that ends just before a page that cannot be read.
static unsigned char *guarded_copy(unsigned char *pages, iselc_bytes bytes) {
    return memcpy(pages + PAGE - bytes.left, bytes.next, bytes.left);
}

static bool accepts(const unsigned char *map, size_t size, iselc_bytes frames) {
    size_t count = 0;
    if (!iselc_read_table((iselc_bytes){map, size}, frames, records, ROOM, &count))
        return false;
    volatile int64_t last;
    for (size_t i = 0; i < count && i < ROOM; i++)
        for (uint32_t at = 0; at < records[i].location_count; at++)
            last = iselc_location_at(&records[i], at).number;
    (void)last;
    return true;
}

static bool survives_damage(const iselc_directory_entry *entry) {
    iselc_bytes map = iselc_bytes_at(&entry->map_offset, entry->map_size);
    iselc_bytes frames = iselc_bytes_at(&entry->frames_offset, entry->frames_size);
    unsigned char *pages =
        mmap(NULL, (size_t)2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE) != 0)
        abort();
    for (size_t at = 0; at < map.left; at++) {
        if (accepts(guarded_copy(pages, (iselc_bytes){map.next, at}), at, frames))
            return false;
        unsigned char *copy = guarded_copy(pages, map);
        copy[at] ^= 0x7f;
        accepts(copy, map.left, frames);
    }
    return accepts(guarded_copy(pages, map), map.left, frames);
}

int main(void) {
    size_t count = 0;
    if (!iselc_read_linked_tables(records, ROOM, &count) || count > ROOM)
        return 1;
    all = iselc_make_index(records, count);
    printf("%zu records\n", count);
    const iselc_record *patch = records;
    while (patch->kind != ISELC_PATCHPOINT)
        patch++;
    printf("patchpoint of %u bytes\n", patch->patch_size);
    printf("returned %d\n", outer(41, 1.5F, 2.25));
    for (const iselc_directory_entry *entry = iselc_directory; entry < iselc_directory_end; entry++)
        if (!survives_damage(entry))
            return 1;
    printf("no shortened table was accepted\n");
    return 0;
}
