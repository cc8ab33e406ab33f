// Telling others of the code in an image: the unwinder always, and gdb and perf on request.
#ifndef ISELC_JIT_ANNOUNCE_H
#define ISELC_JIT_ANNOUNCE_H

#include "jit/image.h"

typedef struct DebuggerEntry DebuggerEntry;

// What has to be taken back before the image is freed. Each is NULL if there is nothing.
typedef struct Announcements {
    void *frames;
    DebuggerEntry *debugger;
} Announcements;

void announce_to_unwinder(Announcements *made, const ElfObject *object);
// This is the last use of the object.
void announce_to_debugger(Announcements *made, ElfObject *object);
void retract_announcements(const Announcements *made);

// Returns a file descriptor, or -1.
int open_perf_map(void);
void announce_to_perf(int map, const Loader *loader);

#endif
