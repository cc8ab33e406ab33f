// Finding a label's entry in a map.
#include "assemble/labels.h"

static uint32_t *entry_at(Arena *arena, IndexArray *indices, uint32_t number) {
    if (number >= indices->count) {
        array_reserve(arena, indices, number + 1 - indices->count);
        memset(indices->items + indices->count, 0xff,
               (indices->capacity - indices->count) * sizeof *indices->items);
        indices->count = indices->capacity;
    }
    return &indices->items[number];
}

uint32_t *label_map_entry_of_name(LabelMap *map, uint32_t name) {
    return entry_at(map->names.arena, &map->of_names, name);
}

uint32_t *label_map_entry(LabelMap *map, Label label) {
    if (!label.tag)
        return label_map_entry_of_name(map, table_add(&map->names, label_name(label)));
    LabelSeries **link = label.kind == LABEL_OF_FUNCTION && map->of_functions
                             ? &map->of_functions[label.function]
                             : &map->of_module;
    while (*link && (*link)->tag != label.tag)
        link = &(*link)->next;
    if (!*link) {
        *link = arena_new(map->names.arena, LabelSeries, 1);
        **link = (LabelSeries){.tag = label.tag};
    }
    return entry_at(map->names.arena, &(*link)->indices, label.number);
}
