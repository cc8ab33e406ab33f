// The language's runtime: a copying collector. When one half of the heap is full, what is still
// reachable is copied to the other. The stack maps say where the program keeps its references.
#include <iselc/entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The same as %cell in prelude.ll.
typedef struct Cell {
    struct Cell *head, *tail;
    struct Cell *copy; // once it has been moved
    int number;
} Cell;

enum { HALF_SIZE = 1000, MOST_RECORDS = 1000 };

static Cell halves[2][HALF_SIZE];
static int collections;
static iselc_index records;

// The program allocates between these two by itself.
Cell *next_free = halves[0], *heap_end = halves[0] + HALF_SIZE;

static _Noreturn void fail(const char *complaint) {
    fprintf(stderr, "runtime: %s\n", complaint);
    exit(1);
}

static void *forward(void *object, void *context) {
    (void)context;
    Cell *cell = object;
    if (cell && !cell->copy) {
        *next_free = *cell;
        cell->copy = next_free++;
    }
    return cell ? cell->copy : NULL;
}

// void make_room(void): the slow path of allocation, and the only way into the collector.
ISELC_ENTRY(make_room) {
    Cell *from = halves[collections++ % 2], *to = halves[collections % 2];
    next_free = to;
    heap_end = to + HALF_SIZE;

    // First what the frames refer to, from the innermost out to main, which has no record.
    for (iselc_frame frame = iselc_first_frame(entry, records); frame.record;)
        if (!iselc_visit_roots(&frame, forward, NULL) || !iselc_step(&frame, records))
            fail("a frame cannot be read");

    // Then what the copies refer to, until there are no more.
    for (Cell *cell = to; cell != next_free; cell++) {
        cell->head = forward(cell->head, NULL);
        cell->tail = forward(cell->tail, NULL);
    }
    memset(from, 0xdb, sizeof halves[0]); // so that a reference which was missed leads to nonsense
    if (next_free == heap_end)
        fail("out of memory");
    return 0;
}

void print_number(int number) {
    printf("%d\n", number);
}

void run_program(void);

int main(void) {
    static iselc_record all[MOST_RECORDS];
    size_t count = 0;
    if (!iselc_read_linked_tables(all, MOST_RECORDS, &count) || count > MOST_RECORDS)
        fail("the stack maps cannot be read");
    records = iselc_make_index(all, count);
    run_program();
    printf("%d collections\n", collections);
    return 0;
}
