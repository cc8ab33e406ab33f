// The meanings of the attachments of globals and of named lists.
#include "read/module_metadata.h"

void refuse_metadata(RequestKind kind, Text name, Location location, Failure *failure) {
    const Request *refusal = find_refusal(kind, name);
    if (refusal)
        fail_at(failure, location, "!%.*s is not supported: %s", TEXT_ARGUMENTS(name),
                refusal->remark);
}

// ---- Attachments ----

static bool is_number(const Constant *element, uint32_t bits) {
    return element && element->kind == CONSTANT_SCALAR && type_is_integer(element->type, bits);
}

static bool is_address(const Constant *element) {
    return element && element->kind == CONSTANT_GLOBAL;
}

// Each of these returns false if the node has the wrong shape.

// Any range is served, so the node is not looked at.
static bool mark_absolute(GlobalMetadata *metadata, MetadataTuple node) {
    (void)node;
    metadata->is_absolute = true;
    return true;
}

// The optimiser leaves null behind when it deletes the other global.
static bool associate(GlobalMetadata *metadata, MetadataTuple node) {
    if (node.count != 1)
        return false;
    metadata->is_associated = true;
    metadata->associate = is_address(node.elements[0]) ? node.elements[0]->global : NULL;
    return true;
}

static bool mark_excluded(GlobalMetadata *metadata, MetadataTuple node) {
    metadata->is_excluded = true;
    return node.count == 0;
}

static bool set_type_check(GlobalMetadata *metadata, MetadataTuple node) {
    metadata->type_check = node.elements;
    return node.count == 2 && is_number(node.elements[0], 32) &&
           (is_number(node.elements[1], 32) || is_address(node.elements[1]));
}

static bool set_kcfi_type(GlobalMetadata *metadata, MetadataTuple node) {
    if (node.count != 1 || !is_number(node.elements[0], 32))
        return false;
    metadata->has_kcfi_type = true;
    metadata->kcfi_type = (uint32_t)node.elements[0]->bits;
    return true;
}

typedef struct Attachment {
    const char *kind, *shape;
    bool (*apply)(GlobalMetadata *metadata, MetadataTuple node);
} Attachment;

static const Attachment attachments[] = {
    {"absolute_symbol", "!{i64 low, i64 high}", mark_absolute},
    {"associated", "!{ptr @global}", associate},
    {"exclude", "!{}", mark_excluded},
    {"func_sanitize", "!{i32 signature, i32 hash}", set_type_check},
    {"kcfi_type", "!{i32 hash}", set_kcfi_type},
};

static const Attachment *find_attachment(Text kind) {
    for (size_t i = 0; i < COUNT_OF(attachments); i++)
        if (text_is(kind, attachments[i].kind))
            return &attachments[i];
    return NULL;
}

bool attachment_matters(Text kind) {
    return find_attachment(kind);
}

void attach_metadata(GlobalMetadata *metadata, Text kind, MetadataTuple node, Arena *arena) {
    const Attachment *attachment = find_attachment(kind);
    if (!attachment->apply(metadata, node))
        fail_at(arena->failure, node.location, "!%s needs a node of the form %s", attachment->kind,
                attachment->shape);
}

// ---- Named lists ----

// In the order of StringList.
static int find_list(Text name) {
    return text_index_in(name, "llvm.dependent-libraries llvm.linker.options llvm.commandline",
                         ' ');
}

bool named_list_matters(Text name) {
    return find_list(name) >= 0;
}

void add_to_named_list(Module *module, Text name, MetadataTuple node, Arena *arena) {
    for (uint32_t i = 0; i < node.count; i++) {
        if (!node.elements[i] || node.elements[i]->kind != CONSTANT_METADATA)
            fail_at(arena->failure, node.location, "the nodes of !%.*s may hold only strings",
                    TEXT_ARGUMENTS(name));
        array_push(arena, &module->string_lists[find_list(name)], node.elements[i]->string);
    }
}
