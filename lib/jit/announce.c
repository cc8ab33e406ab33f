// The three interfaces by which a process says what code it has made.
#include "jit/announce.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): libgcc and gdb choose these names

// ---- The unwinder ----

// libgcc's. They take a whole .eh_frame, which ends with a length of zero.
void __register_frame(void *frames);
void __deregister_frame(void *frames);

void announce_to_unwinder(Announcements *made, const ElfObject *object) {
    const ElfSection *frames = frames_section(object);
    if (frames && section_is_loaded(frames)) {
        made->frames = pointer_to(frames->address);
        __register_frame(made->frames);
    }
}

// ---- gdb ----

// gdb finds a list of object files through a variable of a known name, and keeps a breakpoint in a
// function that is called after each change. Its manual fixes the layout of the two structs.

struct DebuggerEntry {
    DebuggerEntry *next, *previous;
    const char *file;
    uint64_t size;
};

typedef enum DebuggerAction { NO_ACTION, ENTRY_ADDED, ENTRY_REMOVED } DebuggerAction;

struct {
    uint32_t version, action;
    DebuggerEntry *changed, *first;
} __jit_debug_descriptor = {.version = 1};

__attribute__((noinline)) void __jit_debug_register_code(void) {
    __asm__ volatile("" : : "r"(&__jit_debug_descriptor) : "memory");
}

// All the JITs of a process share the list.
static pthread_mutex_t debugger_lock = PTHREAD_MUTEX_INITIALIZER;

static void tell_debugger(DebuggerAction action, DebuggerEntry *entry) {
    pthread_mutex_lock(&debugger_lock);
    DebuggerEntry **first = &__jit_debug_descriptor.first;
    if (action == ENTRY_ADDED)
        entry->next = *first;
    *(entry->previous ? &entry->previous->next : first) =
        action == ENTRY_ADDED ? entry : entry->next;
    if (entry->next)
        entry->next->previous = action == ENTRY_ADDED ? entry : entry->previous;
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.changed = entry;
    __jit_debug_register_code();
    pthread_mutex_unlock(&debugger_lock);
}

// NOLINTEND(bugprone-reserved-identifier)

static void append_to_buffer(void *buffer, const char *bytes, size_t size) {
    buffer_bytes(buffer, bytes, size);
}

// The file says where each section was loaded, and gdb applies the relocations of the DWARF itself.
void announce_to_debugger(Announcements *made, ElfObject *object) {
    Buffer file = {.arena = object->arena};
    write_elf_file(object, append_to_buffer, &file);
    DebuggerEntry *entry = malloc(sizeof *entry + file.length);
    if (!entry)
        fail_at(object->arena->failure, NO_LOCATION, "out of memory");
    *entry = (DebuggerEntry){.file = memcpy(entry + 1, file.bytes, file.length), file.length};
    tell_debugger(ENTRY_ADDED, entry);
    made->debugger = entry;
}

void retract_announcements(const Announcements *made) {
    if (made->debugger)
        tell_debugger(ENTRY_REMOVED, made->debugger);
    free(made->debugger);
    if (made->frames)
        __deregister_frame(made->frames);
}

// ---- perf ----

// perf looks nowhere else. Others can write to that folder too, so a symbolic link is not followed.
int open_perf_map(void) {
    char path[sizeof "/tmp/perf-2147483647.map"];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

// A line for each function, with its address, size and name. They are written in one call, so that
// those of another JIT do not come between.
void announce_to_perf(int map, const Loader *loader) {
    const ElfObject *object = loader->object;
    Buffer lines = {.arena = object->arena};
    array_for_each (symbol, &object->symbols) {
        if (symbol->state != SYMBOL_PLACED || symbol->type != STT_FUNC || !symbol->size)
            continue;
        buffer_format(&lines, "%" PRIx64 " %" PRIx64 " ",
                      section_of(object, symbol)->address + offset_of(object, symbol),
                      symbol->size);
        Text name = elf_symbol_name(object, symbol);
        for (uint32_t i = 0; i < name.length; i++)
            buffer_char(&lines, (char)((unsigned char)name.bytes[i] < ' ' ? '?' : name.bytes[i]));
        buffer_char(&lines, '\n');
    }
    errno = ENOSPC;
    if (lines.length && write(map, lines.bytes, lines.length) != (ssize_t)lines.length)
        fail_at(object->arena->failure, NO_LOCATION, "the map for perf cannot be written: %s",
                strerror(errno));
}
