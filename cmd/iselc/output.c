// The output is first written to a temporary file, the *draft*. If the destination is new, or an
// ordinary file of ours with one name, the draft lies beside it and is renamed over it. Anything
// else, such as a pipe, a device, a link or a file in a folder that we cannot write to, must stay
// what it is, so the draft is copied into it.
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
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

static bool is_standard_output(const Output *output) {
    return strcmp(output->path, "-") == 0;
}

static bool cannot_write(const Output *output) {
    return complain("cannot write '%s': %m",
                    is_standard_output(output) ? "<stdout>" : output->path);
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_draft_in(Output *output, const char *folder, size_t length) {
    snprintf(draft_path, sizeof draft_path, "%.*s/.iselc-XXXXXX", (int)length, folder);
    output->draft = mkostemp(draft_path, O_CLOEXEC);
    if (output->draft < 0) {
        draft_path[0] = '\0';
        return false;
    }
    output->draft_name = draft_path;
    return true;
}

static bool open_draft_to_rename(Output *output, mode_t mode) {
    const char *slash = strrchr(output->path, '/');
    output->mode = mode;
    output->is_renamed = slash ? open_draft_in(output, output->path, (size_t)(slash - output->path))
                               : open_draft_in(output, ".", 1);
    return output->is_renamed;
}

static bool open_draft_to_copy(Output *output, Writer writer) {
    if (writer == WRITER_ISELC) {
        output->draft = memfd_create("output", MFD_CLOEXEC);
        return output->draft >= 0 || cannot_write(output);
    }
    const char *folder = getenv("TMPDIR");
    folder = folder && folder[0] ? folder : P_tmpdir;
    return open_draft_in(output, folder, strlen(folder)) ||
           complain("cannot make a temporary file in '%s': %m", folder);
}

bool output_open(Output *output, Writer writer) {
    struct stat old;
    if (is_standard_output(output))
        return open_draft_to_copy(output, writer);
    if (lstat(output->path, &old) != 0)
        return open_draft_to_rename(output, new_file_mode()) || cannot_write(output);
    if (S_ISREG(old.st_mode) && access(output->path, W_OK) != 0)
        return cannot_write(output);
    bool is_replaceable = S_ISREG(old.st_mode) && old.st_nlink == 1 && old.st_uid == geteuid();
    return (is_replaceable && open_draft_to_rename(output, old.st_mode & 0777)) ||
           open_draft_to_copy(output, writer);
}

bool write_fully(int file, const char *bytes, size_t size) {
    while (size) {
        ssize_t count = write(file, bytes, size);
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) { // a pipe that does not block is full
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        } else {
            return false;
        }
    }
    return true;
}

bool output_write(const Output *output, const char *bytes, size_t size) {
    return write_fully(output->draft, bytes, size) || cannot_write(output);
}

// A draft that has a name is opened again, since the assembler may have replaced the file.
static bool copy_draft(const Output *output) {
    int draft = output->draft_name ? open(output->draft_name, O_RDONLY) : output->draft;
    if (draft < 0)
        return false;
    int file = is_standard_output(output) ? STDOUT_FILENO
                                          : open(output->path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        return false;
    char block[1 << 16];
    ssize_t count;
    for (off_t done = 0; (count = pread(draft, block, sizeof block, done)) > 0; done += count)
        if (!write_fully(file, block, (size_t)count))
            return false;
    output_discard();
    return count == 0 && close(file) == 0;
}

bool output_commit(Output *output) {
    if (!output->is_renamed)
        return copy_draft(output) || cannot_write(output);
    chmod(draft_path, output->mode); // some file systems have no modes
    if (close(output->draft) != 0 || rename(draft_path, output->path) != 0)
        return cannot_write(output);
    draft_path[0] = '\0';
    return true;
}
