// A file is mapped into memory, and a pipe is read into it.
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"

enum { FIRST_CAPACITY = 1 << 20 };

static char *mapped(void *memory, const char *path) {
    if (memory == MAP_FAILED)
        give_up("cannot read '%s': %m", path);
    return memory;
}

static char *map_zeros(size_t size, const char *path) {
    return mapped(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                  path);
}

// The file is laid over a longer run of zeros, whose end is the padding.
static Input map_file(int file, size_t size, const char *path) {
    char *zeros = map_zeros(size + ISELC_INPUT_PADDING, path);
    void *bytes = mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, file, 0);
    return (Input){mapped(bytes, path), size};
}

// Stops once the input is longer than the library takes, so an endless one is refused.
static Input read_stream(int file, const char *path) {
    size_t size = 0, capacity = FIRST_CAPACITY;
    char *bytes = map_zeros(capacity, path);
    while (size < UINT32_MAX) {
        if (size + ISELC_INPUT_PADDING == capacity) {
            bytes = mapped(mremap(bytes, capacity, capacity * 2, MREMAP_MAYMOVE), path);
            capacity *= 2;
        }
        ssize_t count = read(file, bytes + size, capacity - ISELC_INPUT_PADDING - size);
        if (count > 0)
            size += (size_t)count;
        else if (count == 0)
            break;
        else if (errno == EAGAIN) // a pipe that does not block is empty
            poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1);
        else
            give_up("cannot read '%s': %m", path);
    }
    return (Input){bytes, size};
}

Input read_input(const char *path) {
    if (strcmp(path, "-") == 0)
        return read_stream(STDIN_FILENO, "<stdin>");
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        give_up("cannot read '%s': %m", path);
    if (status.st_size >= UINT32_MAX)
        give_up("'%s' is too large: an input of 4 GiB or more is not supported", path);
    Input input = S_ISREG(status.st_mode) && status.st_size > 0
                      ? map_file(file, (size_t)status.st_size, path)
                      : read_stream(file, path);
    close(file);
    return input;
}
