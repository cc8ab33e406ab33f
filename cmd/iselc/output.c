// An ordinary file is drafted beside its place and renamed into it. Anything else, such as a pipe,
// a device or a link, is drafted in memory and copied at the end.
#include "output.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"

// The draft's name while it is on disk. A signal handler can reach nothing but a global.
static char draft_path[PATH_MAX];

void output_discard(void) {
    if (draft_path[0])
        unlink(draft_path);
    draft_path[0] = '\0';
}

static bool cannot_write(const Output *output) {
    return complain("cannot write '%s': %m", strcmp(output->path, "-") ? output->path : "<stdout>");
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_draft_beside(Output *output, mode_t mode) {
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    snprintf(draft_path, sizeof draft_path, "%.*s.iselc-XXXXXX", folder_length, output->path);
    output->draft = mkstemp(draft_path);
    if (output->draft < 0) {
        draft_path[0] = '\0';
        return cannot_write(output);
    }
    fchmod(output->draft, mode); // some file systems have no modes
    return true;
}

bool output_open(Output *output) {
    struct stat status;
    if (strcmp(output->path, "-") != 0) {
        if (lstat(output->path, &status) != 0)
            return open_draft_beside(output, new_file_mode());
        if (S_ISREG(status.st_mode))
            return open_draft_beside(output, status.st_mode & 0777);
    }
    output->draft = memfd_create("output", 0);
    return output->draft >= 0 || cannot_write(output);
}

bool write_fully(int file, const char *bytes, size_t size) {
    while (size) {
        ssize_t count = write(file, bytes, size);
        if (count < 0)
            return false;
        bytes += count;
        size -= (size_t)count;
    }
    return true;
}

bool output_write(const Output *output, const char *bytes, size_t size) {
    return write_fully(output->draft, bytes, size) || cannot_write(output);
}

static bool copy_draft(const Output *output) {
    int file = strcmp(output->path, "-") == 0
                   ? STDOUT_FILENO
                   : open(output->path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        return false;
    char block[1 << 16];
    ssize_t count;
    for (off_t done = 0; (count = pread(output->draft, block, sizeof block, done)) > 0;
         done += count)
        if (!write_fully(file, block, (size_t)count))
            return false;
    return count == 0 && close(file) == 0;
}

bool output_commit(Output *output) {
    if (!draft_path[0])
        return copy_draft(output) || cannot_write(output);
    if (close(output->draft) != 0)
        return cannot_write(output);
    // Renaming over an old file makes ext4 write the new one out, which takes longer than a small
    // module does to compile. Changing places with it does not.
    if (renameat2(AT_FDCWD, draft_path, AT_FDCWD, output->path, RENAME_EXCHANGE) != 0 &&
        rename(draft_path, output->path) != 0)
        return cannot_write(output);
    output_discard();
    return true;
}
