// The memory of one module of the JIT. It is a single mapping, so that all of it is near the code:
//
//     executable pages    code | constants | links
//     writable pages      constructors | destructors | directory | variables | zeros
//
// A *link* is how code reaches a symbol that may be anywhere. It is a jump followed by the address
// to jump to, and so serves as an entry both of the PLT and of the GOT.
//
// Constants share the pages of the code, so that a module without variables takes only one page.
#ifndef ISELC_JIT_IMAGE_H
#define ISELC_JIT_IMAGE_H

#include "assemble/elf_object.h"

typedef enum ImagePart {
    IMAGE_CODE,
    IMAGE_CONSTANTS,
    IMAGE_LINKS,
    IMAGE_CONSTRUCTORS,
    IMAGE_DESTRUCTORS,
    IMAGE_DIRECTORY, // of the stack maps
    IMAGE_VARIABLES,
    IMAGE_ZEROS,
    IMAGE_PART_COUNT
} ImagePart;

typedef struct Extent {
    char *start, *end;
} Extent;

typedef struct Image {
    Extent mapping; // empty until it has been made
    Extent parts[IMAGE_PART_COUNT];
} Image;

typedef struct Link {
    FarJump jump;
    uint64_t address;
} Link;

// An object on its way into an image.
typedef struct Loader {
    ElfObject *object;
    Image *image;
    // For each of the object's symbols:
    uint64_t *addresses; // at first its own, if it has a definition here
    uint32_t *links;     // or NO_INDEX
    uint32_t link_count;
} Loader;

static inline char *pointer_to(uint64_t address) {
    return (char *)(uintptr_t)address;
}

static inline bool section_is_loaded(const ElfSection *section) {
    return section->key.flags & SHF_ALLOC;
}

// ---- image.c ----

// Maps the image as writable, and copies the sections to it. They and the symbols get addresses.
void lay_out_image(Loader *loader);
// Makes the code executable, and no longer writable.
void seal_image(const Image *image, Failure *failure);
void free_image(const Image *image);

// Overwrites code, even while other threads run it. Only one thread may patch an image at a time.
bool patch_image(char *place, const void *bytes, size_t size);

// ---- relocate.c ----

// NULL if the JIT cannot apply the relocation.
const FixupKind *kind_of_relocation(const ElfObject *object, const Elf64_Rela *relocation);
// Decides which symbols need a link. It comes before the layout, which leaves room for them.
void number_links(Loader *loader);
// Fills in the links and applies the relocations, once each symbol has its final address.
void relocate_image(const Loader *loader);

#endif
