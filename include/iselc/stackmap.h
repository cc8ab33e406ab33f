/* For a language runtime: reads the stack maps of code compiled with `iselc -stack-map-frames`,
 * walks its frames and visits their roots. docs/managed-runtimes.md is the manual.
 *
 * This header is the whole library. It allocates nothing and needs nothing to be linked. A table is
 * checked once, as its records are read, so nothing later reads outside it.
 */
#ifndef ISELC_STACKMAP_H
#define ISELC_STACKMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum iselc_record_kind {
    ISELC_STACKMAP,
    ISELC_PATCHPOINT,
    ISELC_STATEPOINT,
} iselc_record_kind;

typedef struct iselc_record {
    uint64_t id;
    uintptr_t address; /* a statepoint's return address; otherwise the start of the region */
    iselc_record_kind kind;
    uint32_t patch_size;
    /* A statepoint's locations are three constants, the deopt values, the pairs and the allocas. */
    uint32_t location_count, deopt_count, pair_count;
    uint32_t live_out_count;

    const unsigned char *locations, *live_outs, *constants, *frame; /* within the tables */
    uint16_t stack_pointer;                                         /* its DWARF number */
} iselc_record;

enum { ISELC_FIRST_DEOPT = 3 };

typedef enum iselc_location_kind {
    ISELC_REGISTER = 1,
    ISELC_DIRECT,   /* the value is the register plus `number` */
    ISELC_INDIRECT, /* the value is in memory there */
    ISELC_CONSTANT, /* the value is `number` */
    ISELC_POOLED,   /* only in the table: it is read as a constant */
} iselc_location_kind;

typedef struct iselc_location {
    iselc_location_kind kind;
    uint16_t size, reg;
    int64_t number;
} iselc_location;

/* ---- Reading tables ---- */

/* Bytes that have yet to be read. `next` becomes NULL at an attempt to read past their end. */
typedef struct iselc_bytes {
    const unsigned char *next;
    size_t left;
} iselc_bytes;

static inline const unsigned char *iselc_take(iselc_bytes *bytes, uint64_t size) {
    const unsigned char *start = size <= bytes->left ? bytes->next : NULL;
    bytes->next = start ? start + size : NULL;
    bytes->left -= start ? (size_t)size : 0;
    return start;
}

static inline uint64_t iselc_load(const void *from, unsigned size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | ((const unsigned char *)from)[size];
    return value;
}

static inline iselc_location iselc_location_at(const iselc_record *record, uint32_t index) {
    const unsigned char *entry = record->locations + (size_t)12 * index;
    iselc_location location = {(iselc_location_kind)entry[0], (uint16_t)iselc_load(entry + 2, 2),
                               (uint16_t)iselc_load(entry + 4, 2),
                               (int32_t)iselc_load(entry + 8, 4)};
    if (location.kind == ISELC_POOLED) {
        location.kind = ISELC_CONSTANT;
        location.number = (int64_t)iselc_load(record->constants + 8 * location.number, 8);
    }
    return location;
}

/* The DWARF number of a register that a patchpoint's code must preserve. */
static inline uint16_t iselc_live_out_at(const iselc_record *record, uint32_t index) {
    return (uint16_t)iselc_load(record->live_outs + (size_t)4 * index, 2);
}

static inline bool iselc_check_locations(iselc_record *record, uint64_t constant_count) {
    for (uint32_t i = 0; i < record->location_count; i++) {
        const unsigned char *entry = record->locations + (size_t)12 * i;
        if (entry[0] < ISELC_REGISTER || entry[0] > ISELC_POOLED ||
            (entry[0] == ISELC_POOLED && iselc_load(entry + 8, 4) >= constant_count))
            return false;
    }
    record->deopt_count = 0;
    if (record->kind != ISELC_STATEPOINT)
        return record->pair_count == 0;
    if (record->location_count < ISELC_FIRST_DEOPT)
        return false;
    record->deopt_count = (uint32_t)iselc_location_at(record, ISELC_FIRST_DEOPT - 1).number;
    return (uint64_t)record->deopt_count + (uint64_t)2 * record->pair_count <=
           record->location_count - ISELC_FIRST_DEOPT;
}

/* Fills in what is not the same for all of a function's records. */
static inline bool iselc_read_record(iselc_bytes *map, iselc_bytes *frames, uint64_t function,
                                     iselc_record *record) {
    const unsigned char *head = iselc_take(map, 16), *extra = iselc_take(frames, 8);
    if (!head || !extra || iselc_load(extra, 2) > ISELC_STATEPOINT)
        return false;
    record->id = iselc_load(head, 8);
    record->address = (uintptr_t)(function + iselc_load(head + 8, 4));
    record->kind = (iselc_record_kind)extra[0];
    record->pair_count = (uint32_t)iselc_load(extra + 2, 2);
    record->patch_size = (uint32_t)iselc_load(extra + 4, 4);
    record->location_count = (uint32_t)iselc_load(head + 14, 2);
    record->locations = iselc_take(map, (12 * record->location_count + 7) & ~7U);
    const unsigned char *tail = iselc_take(map, 4);
    record->live_out_count = tail ? (uint32_t)iselc_load(tail + 2, 2) : 0;
    record->live_outs = iselc_take(map, (uint64_t)4 * (record->live_out_count | 1));
    return map->next != NULL;
}

/* iselc_read_table, without the records of functions whose addresses are below `lowest`. */
static inline bool iselc_read_table_from(uint64_t lowest, iselc_bytes map, iselc_bytes frames,
                                         iselc_record *records, size_t room, size_t *count) {
    const unsigned char *header = iselc_take(&map, 16), *frames_header = iselc_take(&frames, 4);
    if (!header || header[0] != 3 || !frames_header || frames_header[0] != 1 ||
        frames_header[1] != sizeof(void *))
        return false;
    uint64_t function_count = iselc_load(header + 4, 4), constant_count = iselc_load(header + 8, 4);
    uint64_t record_count = 0;
    const unsigned char *function = iselc_take(&map, 24 * function_count);
    iselc_record record;
    record.constants = iselc_take(&map, 8 * constant_count);
    record.stack_pointer = (uint16_t)iselc_load(frames_header + 2, 2);
    for (; map.next && function_count; function_count--, function += 24) {
        record.frame = iselc_take(&frames, 12);
        if (!record.frame || !iselc_take(&frames, 8 * iselc_load(record.frame + 2, 2)))
            return false;
        for (uint64_t left = iselc_load(function + 16, 8); left; left--, record_count++) {
            if (!iselc_read_record(&map, &frames, iselc_load(function, 8), &record) ||
                !iselc_check_locations(&record, constant_count))
                return false;
            if (iselc_load(function, 8) >= lowest && ++*count <= room)
                records[*count - 1] = record;
        }
    }
    return map.next && !map.left && !frames.left && record_count == iselc_load(header + 12, 4);
}

/* Reads one table of .llvm_stackmaps with its companion in .iselc_frames. Stores its records from
 * records[*count] on, as far as there is room, and adds their number to *count. False if the tables
 * are damaged, of another version or for another size of pointer. */
static inline bool iselc_read_table(iselc_bytes map, iselc_bytes frames, iselc_record *records,
                                    size_t room, size_t *count) {
    return iselc_read_table_from(0, map, frames, records, room, count);
}

/* An entry of the directory, which lies from iselc_directory up to iselc_directory_end. Each offset
 * counts from its own address. An entry whose sizes are zero is padding. */
typedef struct iselc_directory_entry {
    int32_t map_offset;
    uint32_t map_size;
    int32_t frames_offset;
    uint32_t frames_size;
} iselc_directory_entry;

#ifdef _WIN32
/* The linker sorts the parts of a section by their names, so padding can mark both ends. The
 * compiler must not know what lies between them. */
static inline const iselc_directory_entry *iselc_directory_bound(bool is_end) {
    static const iselc_directory_entry first
        __attribute__((section(".rdata$iselc_stackmaps$a"), aligned(16))) = {0, 0, 0, 0};
    static const iselc_directory_entry last
        __attribute__((section(".rdata$iselc_stackmaps$z"), aligned(16))) = {0, 0, 0, 0};
    const iselc_directory_entry *volatile bound = is_end ? &last : &first;
    return bound;
}
#define iselc_directory iselc_directory_bound(false)
#define iselc_directory_end iselc_directory_bound(true)
/* Nothing is loaded below this. A copy of a function that the linker has dropped seems to be. */
#define ISELC_LOWEST_ADDRESS 0x10000
#else
#define ISELC_LOWEST_ADDRESS 0
extern const iselc_directory_entry iselc_directory[] __asm__("__start_iselc_stackmaps")
    __attribute__((visibility("hidden")));
extern const iselc_directory_entry iselc_directory_end[] __asm__("__stop_iselc_stackmaps")
    __attribute__((visibility("hidden")));
#endif

static inline iselc_bytes iselc_bytes_at(const int32_t *offset, uint32_t size) {
    iselc_bytes bytes = {(const unsigned char *)((uintptr_t)offset + (uintptr_t)(intptr_t)*offset),
                         size};
    return bytes;
}

/* iselc_read_table, for each of the tables that a directory lists. */
static inline bool iselc_read_directory(const iselc_directory_entry *first,
                                        const iselc_directory_entry *end, iselc_record *records,
                                        size_t room, size_t *count) {
    for (const iselc_directory_entry *entry = first; entry < end; entry++)
        if (entry->map_size &&
            !iselc_read_table_from(
                ISELC_LOWEST_ADDRESS, iselc_bytes_at(&entry->map_offset, entry->map_size),
                iselc_bytes_at(&entry->frames_offset, entry->frames_size), records, room, count))
            return false;
    return true;
}

/* The same, for every table of the executable or shared library that this call is part of. */
static inline bool iselc_read_linked_tables(iselc_record *records, size_t room, size_t *count) {
    return iselc_read_directory(iselc_directory, iselc_directory_end, records, room, count);
}

/* ---- Finding a record ---- */

typedef struct iselc_index {
    const iselc_record *records; /* by address */
    size_t count;
} iselc_index;

/* Sorts the records, by Shell's method. */
static inline iselc_index iselc_make_index(iselc_record *records, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t i = gap; i < count; i++) {
            iselc_record moved = records[i];
            size_t at = i;
            for (; at >= gap && records[at - gap].address > moved.address; at -= gap)
                records[at] = records[at - gap];
            records[at] = moved;
        }
    }
    iselc_index index = {records, count};
    return index;
}

/* NULL if there is none. A statepoint's address may also be that of the stackmap after it. */
static inline const iselc_record *iselc_find_record(iselc_index index, uintptr_t address,
                                                    iselc_record_kind kind) {
    size_t low = 0;
    for (size_t high = index.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index.records[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < index.count && index.records[low].address == address; low++)
        if (index.records[low].kind == kind)
            return &index.records[low];
    return NULL;
}

/* ---- Walking frames ---- */

enum { ISELC_MOST_REGISTERS = 64 };

/* A suspended call. iselc/entry.h makes the first. */
typedef struct iselc_frame {
    const iselc_record *record; /* NULL if the code is not managed */
    uintptr_t stack_pointer;
    unsigned register_count;
    struct {
        uint16_t number;
        void *place; /* where its value is kept for now */
    } registers[ISELC_MOST_REGISTERS];
} iselc_frame;

/* False if there is no room for it. */
static inline bool iselc_set_register(iselc_frame *frame, uint16_t number, void *place) {
    unsigned at = 0;
    while (at < frame->register_count && frame->registers[at].number != number)
        at++;
    if (at == ISELC_MOST_REGISTERS)
        return false;
    frame->register_count += at == frame->register_count;
    frame->registers[at].number = number;
    frame->registers[at].place = place;
    return true;
}

/* NULL if nothing has saved it. */
static inline void *iselc_register_place(iselc_frame *frame, unsigned number) {
    unsigned offset = 0;
#ifdef __arm__
    if (number >= 64 && number < 96) { /* an s register is half of a d register */
        offset = number % 2 * 4;
        number = 256 + (number - 64) / 2;
    }
#endif
    if (number == frame->record->stack_pointer)
        return &frame->stack_pointer;
    for (unsigned at = 0; at < frame->register_count; at++)
        if (frame->registers[at].number == number)
            return (char *)frame->registers[at].place + offset;
    return NULL;
}

/* Where a Register or Indirect value is kept, or the address that is a Direct value. NULL for a
 * constant, and if nothing has saved the register. */
static inline void *iselc_place(iselc_frame *frame, iselc_location location) {
    void *reg = location.kind == ISELC_CONSTANT ? NULL : iselc_register_place(frame, location.reg);
    return reg && location.kind != ISELC_REGISTER ? *(char **)reg + location.number : reg;
}

/* The low 64 bits of a value. Those above its type's may be anything. */
static inline bool iselc_read_value(iselc_frame *frame, uint32_t index, uint64_t *value) {
    if (index >= frame->record->location_count)
        return false;
    iselc_location location = iselc_location_at(frame->record, index);
    const void *place = iselc_place(frame, location);
    *value = !place ? (uint64_t)location.number
             : location.kind == ISELC_DIRECT
                 ? (uintptr_t)place
                 : iselc_load(place, location.size < 8 ? location.size : 8);
    return place || location.kind == ISELC_CONSTANT;
}

/* A function that protects its return address saves it with a signature in the upper bits. */
static inline uintptr_t iselc_without_signature(uintptr_t return_address) {
#ifdef __aarch64__
    __asm__("mov x30, %0\n\thint #7\n\tmov %0, x30" : "+r"(return_address) : : "x30"); /* xpaclri */
#endif
    return return_address;
}

/* Makes a frame that has a record its caller. False if it needs a register that was not saved. */
static inline bool iselc_step(iselc_frame *frame, iselc_index index) {
    const unsigned char *layout = frame->record->frame;
    char **base = (char **)iselc_register_place(frame, (unsigned)iselc_load(layout, 2));
    if (!base)
        return false;
    char *caller = *base + (int32_t)iselc_load(layout + 4, 4);
    const unsigned char *saved = layout + 12;
    for (uint64_t left = iselc_load(layout + 2, 2); left; left--, saved += 8)
        if (!iselc_set_register(frame, (uint16_t)iselc_load(saved, 4),
                                caller + (int32_t)iselc_load(saved + 4, 4)))
            return false;
    uintptr_t return_address = *(uintptr_t *)(caller + (int32_t)iselc_load(layout + 8, 4));
    frame->stack_pointer = (uintptr_t)caller;
    frame->record =
        iselc_find_record(index, iselc_without_signature(return_address), ISELC_STATEPOINT);
    return true;
}

/* ---- Visiting roots ---- */

/* Gives the address that an object has from now on. It is never asked about null, but may be asked
 * about one object several times. */
typedef void *iselc_forwarder(void *object, void *context);

static inline bool iselc_visit_pair(iselc_frame *frame, uint32_t index, iselc_forwarder *forward,
                                    void *context) {
    iselc_location base = iselc_location_at(frame->record, index);
    iselc_location derived = iselc_location_at(frame->record, index + 1);
    if (base.kind == ISELC_CONSTANT || derived.kind == ISELC_CONSTANT)
        return true;
    void **bases = (void **)iselc_place(frame, base);
    uintptr_t *pointers = (uintptr_t *)iselc_place(frame, derived);
    for (size_t lane = 0; bases && pointers && lane < derived.size / sizeof(void *); lane++) {
        void *object = bases[base.size == derived.size ? lane : 0];
        if (object)
            pointers[lane] += (uintptr_t)forward(object, context) - (uintptr_t)object;
    }
    return bases && pointers;
}

/* Updates every reference in a frame that has a statepoint's record. An alloca is taken to hold one
 * reference. False if it needs a register that was not saved. */
static inline bool iselc_visit_roots(iselc_frame *frame, iselc_forwarder *forward, void *context) {
    const iselc_record *record = frame->record;
    uint32_t index = ISELC_FIRST_DEOPT + record->deopt_count;
    for (uint32_t pair = 0; pair < record->pair_count; pair++, index += 2)
        if (!iselc_visit_pair(frame, index, forward, context))
            return false;
    for (; index < record->location_count; index++) {
        void **root = (void **)iselc_place(frame, iselc_location_at(record, index));
        if (!root)
            return false;
        if (*root)
            *root = forward(*root, context);
    }
    return true;
}

#endif
