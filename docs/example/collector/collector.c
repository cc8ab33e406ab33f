// A copying collector for trees.ll. When one half of the heap is full, what is still reachable is
// copied to the other. The stack maps say where the program keeps its references.
#include <iselc/entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The same as %node in trees.ll.
typedef struct Node {
    struct Node *left, *right;
    struct Node *copy; // once it has been moved
    int value;
} Node;

enum { HALF_SIZE = 300 };

static Node halves[2][HALF_SIZE];
static Node *half = halves[0], *next_free = halves[0];
static int collections;
static iselc_index records;

static void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "trees: %s\n", complaint);
        exit(1);
    }
}

static void *forward(void *object, void *context) {
    (void)context;
    Node *node = object;
    if (node && !node->copy) {
        *next_free = *node;
        node->copy = next_free++;
    }
    return node ? node->copy : NULL;
}

static void collect(iselc_entry *entry) {
    Node *old = half;
    half = next_free = halves[++collections % 2];

    // First what the frames refer to, from the innermost out to main, which has no record.
    iselc_frame frame = iselc_first_frame(entry, records);
    while (frame.record)
        require(iselc_visit_roots(&frame, forward, NULL) && iselc_step(&frame, records),
                "a frame cannot be read");

    // Then what the copies refer to, until there are no more.
    for (Node *node = half; node != next_free; node++) {
        node->left = forward(node->left, NULL);
        node->right = forward(node->right, NULL);
    }
    // A reference that was missed now leads to nonsense.
    memset(old, 0xdb, sizeof halves[0]);
}

// Node *new_node(int value)
ISELC_ENTRY(new_node) {
    if (next_free == half + HALF_SIZE)
        collect(entry);
    require(next_free != half + HALF_SIZE, "out of memory");
    *next_free = (Node){.value = (int)entry->arguments[0]};
    return (uintptr_t)next_free++;
}

// The first reading only counts the records.
static iselc_index index_records(void) {
    size_t room = 0, count = 0;
    require(iselc_read_linked_tables(NULL, 0, &room) && room, "the stack maps cannot be read");
    iselc_record *all = calloc(room, sizeof *all);
    require(all && iselc_read_linked_tables(all, room, &count), "out of memory");
    return iselc_make_index(all, count);
}

int grow_forest(int height, int count);

int main(void) {
    records = index_records();
    int total = grow_forest(6, 100);
    printf("total %d after %d collections\n", total, collections);
    return 0;
}
