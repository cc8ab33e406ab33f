// Laying out an image, and changing what its pages allow.
#include "jit/image.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/sort.h"

enum { NO_PRIORITY = 1 << 16, END_OF_FRAMES_BYTES = 4 };

// A caller that was built with UBSan or kcfi reads the bytes before the function that it calls.
enum { BYTES_BEFORE_CODE = 16 };

#define LARGEST_IMAGE (UINT64_C(1) << 46)

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

// ---- Layout ----

static ImagePart part_for(const ElfSection *section) {
    const SectionKey *key = &section->key;
    if (key->flags & SHF_EXECINSTR)
        return IMAGE_CODE;
    if (key->type == SHT_INIT_ARRAY || key->type == SHT_FINI_ARRAY)
        return key->type == SHT_INIT_ARRAY ? IMAGE_CONSTRUCTORS : IMAGE_DESTRUCTORS;
    if (text_is(section->name, "iselc_stackmaps"))
        return IMAGE_DIRECTORY;
    if (key->flags & SHF_WRITE)
        return key->type == SHT_NOBITS ? IMAGE_ZEROS : IMAGE_VARIABLES;
    return IMAGE_CONSTANTS;
}

// The priority of a section of constructors is the number that ends its name, as in
// .init_array.00101.
static uint32_t priority_of(const ElfSection *section) {
    Text digits = section->name;
    text_take_until(&digits, '.');
    text_take_until(&digits, '.');
    char number[sizeof "65535"] = {0};
    memcpy(number, digits.bytes, MIN(digits.length, sizeof number - 1));
    return digits.length ? (uint32_t)MIN(strtoul(number, NULL, 10), NO_PRIORITY) : NO_PRIORITY;
}

// Until the image is mapped, an address is an offset in it.
typedef struct Layout {
    Loader *loader;
    uint64_t size, alignment;
    struct {
        uint64_t start, end;
    } parts[IMAGE_PART_COUNT];
} Layout;

static uint64_t reserve(Layout *layout, uint64_t size, uint64_t alignment) {
    uint64_t start = align_up(layout->size, alignment);
    if (size > LARGEST_IMAGE || start > LARGEST_IMAGE)
        fail_at(layout->loader->object->arena->failure, NO_LOCATION, "out of memory");
    layout->size = start + size;
    layout->alignment = MAX(layout->alignment, alignment);
    return start;
}

static void place_sections(Layout *layout, ImagePart part) {
    ElfObject *object = layout->loader->object;
    bool has_priorities = part == IMAGE_CONSTRUCTORS || part == IMAGE_DESTRUCTORS;
    ARRAY(SortItem) order = {0};
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const ElfSection *section = &object->sections.items[i];
        if (section_is_loaded(section) && part_for(section) == part)
            array_push(object->arena, &order,
                       sort_item(has_priorities ? priority_of(section) : 0, i));
    }
    if (has_priorities && order.count)
        sort_items(order.items, order.count, object->arena);
    array_for_each (item, &order) {
        ElfSection *section = &object->sections.items[sort_value(*item)];
        section->address = reserve(layout, section->size, UINT64_C(1) << section->alignment_log2);
        if (section == frames_section(object))
            reserve(layout, END_OF_FRAMES_BYTES, 1);
    }
}

static void place_common_symbols(Layout *layout) {
    const ElfObject *object = layout->loader->object;
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        const ElfSymbol *symbol = &object->symbols.items[i];
        if (symbol->state == SYMBOL_COMMON)
            layout->loader->addresses[i] = reserve(layout, symbol->size, symbol->value);
    }
}

static void place_part(Layout *layout, ImagePart part) {
    layout->parts[part].start =
        reserve(layout, 0, part == IMAGE_CONSTRUCTORS ? page_size() : sizeof(Link));
    if (part == IMAGE_CODE)
        reserve(layout, BYTES_BEFORE_CODE, 1);
    place_sections(layout, part);
    if (part == IMAGE_LINKS)
        reserve(layout, layout->loader->link_count * sizeof(Link), 1);
    if (part == IMAGE_ZEROS)
        place_common_symbols(layout);
    layout->parts[part].end = layout->size;
}

// Returns the address at which the image starts.
static uint64_t map_image(const Layout *layout) {
    Image *image = layout->loader->image;
    size_t size = align_up(MAX(layout->size, 1), page_size()) + layout->alignment - page_size();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail_at(layout->loader->object->arena->failure, NO_LOCATION,
                "the module's memory cannot be mapped: %s", strerror(errno));
    image->mapping = (Extent){memory, memory + size};
    char *start = pointer_to(align_up((uintptr_t)memory, layout->alignment));
    for (ImagePart part = 0; part < IMAGE_PART_COUNT; part++)
        image->parts[part] =
            (Extent){start + layout->parts[part].start, start + layout->parts[part].end};
    return (uintptr_t)start;
}

// Gives each part an offset, maps memory for them all, and then turns the offsets into addresses.
void lay_out_image(Loader *loader) {
    ElfObject *object = loader->object;
    loader->addresses = arena_zeroed(object->arena, uint64_t, object->symbols.count);
    Layout layout = {.loader = loader};
    for (ImagePart part = 0; part < IMAGE_PART_COUNT; part++)
        place_part(&layout, part);
    uint64_t start = map_image(&layout);

    array_for_each (section, &object->sections)
        section->address += section_is_loaded(section) ? start : 0;
    array_for_each (subsection, &object->subsections) {
        const ElfSection *section = &object->sections.items[subsection->section];
        if (section_is_loaded(section) && !subsection->holds_only_zeros && subsection->bytes.length)
            memcpy(pointer_to(section->address + subsection->start), subsection->bytes.bytes,
                   subsection->bytes.length);
    }
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        const ElfSymbol *symbol = &object->symbols.items[i];
        if (symbol->state == SYMBOL_PLACED)
            loader->addresses[i] = section_of(object, symbol)->address + offset_of(object, symbol);
        else if (symbol->state == SYMBOL_ABSOLUTE)
            loader->addresses[i] = symbol->value;
        else if (symbol->state == SYMBOL_COMMON)
            loader->addresses[i] += start;
    }
}

// ---- Pages ----

static bool make_executable(char *start, size_t size) {
    __builtin___clear_cache(start, start + size);
    return mprotect(start, size, PROT_READ | PROT_EXEC) == 0;
}

void seal_image(const Image *image, Failure *failure) {
    char *start = image->parts[IMAGE_CODE].start;
    size_t size = (size_t)(image->parts[IMAGE_LINKS].end - start);
    if (!make_executable(start, size))
        fail_at(failure, NO_LOCATION, "the module's code cannot be made executable: %s",
                strerror(errno));
}

void free_image(const Image *image) {
    if (image->mapping.start)
        munmap(image->mapping.start, (size_t)(image->mapping.end - image->mapping.start));
}

// If the pages were made writable for a moment, a thread that ran in them then would fault. So a
// copy of them is changed, and takes their place in one step.
bool patch_image(char *place, const void *bytes, size_t size) {
    size_t offset = (uintptr_t)place % page_size(), length = align_up(offset + size, page_size());
    char *pages = place - offset;
    char *copy = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    memcpy(copy, pages, length);
    memcpy(copy + offset, bytes, size);
    if (!make_executable(copy, length) ||
        mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, pages) == MAP_FAILED) {
        munmap(copy, length);
        return false;
    }
    __builtin___clear_cache(pages, pages + length);
    return true;
}
