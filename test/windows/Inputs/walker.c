// Prints the deopt state of the frames of test/codegen/stack_maps/library.ll.
#include <iselc/entry.h>
#include <stdio.h>

enum { ROOM = 8 };

static iselc_record records[ROOM];
static iselc_index all;

int outer(int x, float single, double twice);

ISELC_ENTRY(inspect) {
    for (iselc_frame frame = iselc_first_frame(entry, all); frame.record;) {
        printf("record %d:", (int)frame.record->id);
        uint64_t value;
        for (uint32_t i = 0; i < frame.record->deopt_count; i++)
            if (iselc_read_value(&frame, ISELC_FIRST_DEOPT + i, &value))
                printf(" %llx", i % 2 ? value : (uint32_t)value); // every other one has 32 bits
        printf("\n");
        if (!iselc_step(&frame, all))
            return 0;
    }
    uintptr_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (uint32_t)entry->arguments[i];
    return sum;
}

int main(void) {
    size_t count = 0;
    if (!iselc_read_linked_tables(records, ROOM, &count) || count > ROOM)
        return 1;
    all = iselc_make_index(records, count);
    printf("%d records\n", (int)count);
    printf("returned %d\n", outer(41, 1.5F, 2.25));
    return 0;
}
