// The nodes of !tbaa have these forms:
//
//     a root     !{!"name"}
//     a scalar   !{!"name", !parent, i64 0}, where the 0 may be left out
//     a struct   !{!"name", !member, i64 offset, !member, i64 offset, ...}
//     a tag      !{!base, !accessed, i64 offset}, perhaps with a fourth element, which is ignored
//
// A scalar is treated as a struct whose one member is its parent. In the old scalar format, a
// scalar's node serves as its own tag. Any other node gives no tag, so that its access may alias
// everything. That covers the size-aware format, cycles, and whatever LLVM's verifier rejects.
//
// A node that is not distinct is the same as any other with equal elements, whatever its number, so
// types and tags are interned by their contents.
#include "read/access_tags.h"

#include "read/text/names.h"

// How many types may lie between a type and a root. It bounds the recursion and the size of a tag.
enum { DEEPEST_ACCESS_TYPE = 48 };

typedef struct AccessType AccessType;

typedef struct AccessMember {
    const AccessType *type;
    int64_t offset;
} AccessMember;
static_assert(sizeof(AccessMember) == sizeof(void *) + sizeof(int64_t), "keys hold no padding");

struct AccessType {
    const AccessMember *members; // in the order of their offsets
    uint32_t member_count;
    uint32_t height; // of the longest path to a root
    bool is_scalar;  // or a root
};

// What a node has turned out to mean. While it is being read, it means nothing, which ends a cycle.
typedef struct NodeMeaning {
    const AccessType *type;
    const AccessTag *tag;
    bool is_read_as_type, is_read_as_tag;
} NodeMeaning;

struct AccessTagTable {
    Arena *arena;
    ARRAY(NodeMeaning) nodes; // by number
    // The contents of each type and tag, as bytes, mean its index in the array plus 1.
    NameTable type_keys, tag_keys;
    ARRAY(const AccessType *) types;
    ARRAY(const AccessTag *) tags;
};

AccessTagTable *access_tag_table_create(Arena *lasting) {
    AccessTagTable table = {lasting, .type_keys = name_table(0, lasting),
                            .tag_keys = name_table(0, lasting)};
    return arena_copy(lasting, AccessTagTable, &table, 1);
}

void access_tag_table_forget_nodes(AccessTagTable *table, uint32_t first) {
    table->nodes.count = MIN(table->nodes.count, first);
}

// The result stays where it is until the next call.
static NodeMeaning *node_meaning(AccessTagTable *table, uint32_t node) {
    while (table->nodes.count <= node)
        array_push(table->arena, &table->nodes, (NodeMeaning){0});
    return &table->nodes.items[node];
}

// The key that consists of some members and a name. It is padded, as name_from_text requires.
static Name make_key(const AccessMember *members, uint32_t count, Text name, Arena *arena) {
    size_t members_size = count * sizeof *members, size = sizeof count + members_size + name.length;
    char *bytes = arena_zeroed(arena, char, size + sizeof(uint64_t));
    memcpy(bytes, &count, sizeof count);
    memcpy(bytes + sizeof count, members, members_size);
    memcpy(bytes + sizeof count + members_size, name.bytes, name.length);
    return name_from_text((Text){bytes, (uint32_t)size});
}

// Gives a key that is new the next meaning, which is `count` + 1, and returns the key's index.
static uint32_t intern_key(NameTable *keys, Name key, uint32_t count) {
    uint32_t meaning = name_table_find(keys, key);
    if (meaning)
        return meaning - 1;
    key.bytes = arena_copy(keys->arena, char, key.bytes, key.length + sizeof(uint64_t));
    *name_table_entry(keys, key) = count + 1;
    return count;
}

// ---- Types ----

static const AccessType *intern_type(AccessTagTable *table, Text name, const AccessMember *members,
                                     uint32_t count, Arena *scratch) {
    AccessType type = {.member_count = count,
                       .is_scalar = count == 0 || (count == 1 && members[0].offset == 0 &&
                                                   members[0].type->is_scalar)};
    for (uint32_t i = 0; i < count; i++)
        type.height = MAX(type.height, members[i].type->height + 1);
    if (type.height > DEEPEST_ACCESS_TYPE)
        return NULL;
    uint32_t index =
        intern_key(&table->type_keys, make_key(members, count, name, scratch), table->types.count);
    if (index == table->types.count) {
        type.members = arena_copy(table->arena, AccessMember, members, count);
        array_push(table->arena, &table->types, arena_copy(table->arena, AccessType, &type, 1));
    }
    return table->types.items[index];
}

static const AccessType *find_type(AccessTagTable *table, const NodeSource *source,
                                   const NodeElement *element, uint32_t depth);

// The type that a node's elements describe, or NULL.
static const AccessType *read_type(AccessTagTable *table, const NodeSource *source,
                                   NodeElements elements, uint32_t depth) {
    if (elements.count == 2)
        array_push(source->arena, &elements, (NodeElement){ELEMENT_INTEGER, .integer = 0});
    if (elements.count % 2 == 0 || elements.items[0].kind != ELEMENT_STRING)
        return NULL;
    uint32_t count = elements.count / 2;
    AccessMember *members = arena_zeroed(source->arena, AccessMember, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const NodeElement *pair = &elements.items[1 + 2 * i];
        members[i].type = find_type(table, source, &pair[0], depth + 1);
        if (!members[i].type || pair[1].kind != ELEMENT_INTEGER ||
            pair[1].integer < (i ? members[i - 1].offset : 0))
            return NULL;
        members[i].offset = pair[1].integer;
    }
    return intern_type(table, elements.items[0].string, members, count, source->arena);
}

// The type that an element refers to, or NULL. Each node is read once.
static const AccessType *find_type(AccessTagTable *table, const NodeSource *source,
                                   const NodeElement *element, uint32_t depth) {
    if (element->kind != ELEMENT_NODE || depth > DEEPEST_ACCESS_TYPE)
        return NULL;
    NodeMeaning *meaning = node_meaning(table, element->node);
    if (meaning->is_read_as_type)
        return meaning->type;
    meaning->is_read_as_type = true;
    NodeElements elements = {0};
    const AccessType *type = source->list_elements(source, element->node, &elements)
                                 ? read_type(table, source, elements, depth)
                                 : NULL;
    node_meaning(table, element->node)->type = type;
    return type;
}

// ---- Tags ----

// A place is a type and an offset within it. This gives the same place within the last member that
// starts at or before the offset. The result has no type if there is no such member.
static AccessMember inner_place(AccessMember place) {
    const AccessMember *members = place.type->members;
    uint32_t low = 0, high = place.type->member_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (members[middle].offset <= place.offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (AccessMember){members[low - 1].type, place.offset - members[low - 1].offset}
               : (AccessMember){0};
}

static const AccessTag *intern_tag(AccessTagTable *table, AccessMember place, Arena *scratch) {
    AccessMember inner = inner_place(place);
    const AccessTag *parent = inner.type ? intern_tag(table, inner, scratch) : NULL;
    uint32_t index =
        intern_key(&table->tag_keys, make_key(&place, 1, TEXT(""), scratch), table->tags.count);
    if (index == table->tags.count) {
        uint32_t depth = parent ? parent->depth + 1 : 0;
        AccessTag *tag = arena_allocate(table->arena, sizeof *tag + (depth + 1) * sizeof(void *));
        tag->depth = depth;
        for (uint32_t i = 0; i < depth; i++)
            tag->ancestors[i] = parent->ancestors[i];
        tag->ancestors[depth] = tag;
        array_push(table->arena, &table->tags, tag);
    }
    return table->tags.items[index];
}

// The tag for a place, provided that a scalar of the type `accessed` starts there; or NULL.
static const AccessTag *checked_tag(AccessTagTable *table, AccessMember place,
                                    const AccessType *accessed, Arena *scratch) {
    if (!accessed || !accessed->is_scalar || !accessed->member_count)
        return NULL;
    AccessMember inner = place;
    while (inner.type && inner.type != accessed)
        inner = inner_place(inner);
    return inner.type && inner.offset == 0 ? intern_tag(table, place, scratch) : NULL;
}

static const AccessTag *read_tag(AccessTagTable *table, const NodeSource *source, uint32_t node) {
    NodeElements list = {0};
    if (!source->list_elements(source, node, &list) || list.count < 2 || list.count > 4)
        return NULL;
    const NodeElement *elements = list.items;
    if (elements[0].kind == ELEMENT_STRING) {
        // The old scalar format. A third element that is not 0 says that the memory is constant;
        // read as an offset, it makes the type no scalar, and so gives no tag.
        const AccessType *scalar = read_type(table, source, list, 0);
        return checked_tag(table, (AccessMember){scalar, 0}, scalar, source->arena);
    }
    if (list.count < 3 || elements[2].kind != ELEMENT_INTEGER)
        return NULL;
    AccessMember place = {find_type(table, source, &elements[0], 0), elements[2].integer};
    return checked_tag(table, place, find_type(table, source, &elements[1], 0), source->arena);
}

void attach_access_tag(AccessTagTable *table, const NodeSource *source, uint32_t node,
                       Instruction *instruction) {
    if (instruction->opcode != IR_LOAD && instruction->opcode != IR_STORE)
        return;
    if (!node_meaning(table, node)->is_read_as_tag) {
        const AccessTag *tag = read_tag(table, source, node);
        node_meaning(table, node)->tag = tag;
        node_meaning(table, node)->is_read_as_tag = true;
    }
    instruction->access_tag = node_meaning(table, node)->tag;
}
