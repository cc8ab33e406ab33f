// As much of Linux as a static program needs to compute, print and exit. It lives in the ROM of an
// emulated PC, whose memory starts out zero. Its disk has the program, and then the one file that
// can be opened. Its printers take the output. There are no handlers, so a fault stops the machine.
//
// run-in-bochs defines DISK_SECTORS, and that file's FILE_NAME, FILE_OFFSET and FILE_BYTES.
#include <asm/prctl.h>
#include <elf.h>
#include <errno.h>
#include <stdint.h>
#include <sys/io.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

// The heap lies between the program and the stack, and the stack ends where the disk's copy begins.
enum { HEAP_END = 432 << 20, DISK_COPY = 448 << 20 };
enum { OUTPUT_PORT = 0x378, ERROR_PORT = 0x278, CONSOLE_PORT = 0xe9, SHUTDOWN_PORT = 0x8900 };
enum { PRINTER_CONTROL = 2, PRINTER_READY = 0xc, PRINTER_STROBE = 1 };
enum { FILE_DESCRIPTOR = 3 };

static char *heap_start, *heap_top;
static uint64_t file_position;

static void copy(uintptr_t to, uintptr_t from, uint64_t count) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static long open_file(const char *name) {
    for (unsigned i = 0; i < sizeof FILE_NAME; i++)
        if (name[i] != FILE_NAME[i])
            return -ENOENT;
    file_position = 0;
    return FILE_DESCRIPTOR;
}

static long read_file(char *to, uint64_t most) {
    uint64_t count = most < FILE_BYTES - file_position ? most : FILE_BYTES - file_position;
    copy((uintptr_t)to, DISK_COPY + FILE_OFFSET + file_position, count);
    file_position += count;
    return (long)count;
}

static void print(unsigned short port, const char *bytes, long count) {
    for (long i = 0; i < count; i++) {
        outb(bytes[i], port);
        outb(PRINTER_READY | PRINTER_STROBE, port + PRINTER_CONTROL);
        outb(PRINTER_READY, port + PRINTER_CONTROL);
    }
}

static void shut_down(unsigned char status) {
    for (int place = 100; place > 0; place /= 10)
        outb('0' + status / place % 10, CONSOLE_PORT);
    outb('\n', CONSOLE_PORT);
    outsb(SHUTDOWN_PORT, "Shutdown", 8);
}

// What is given back is cleared, since `calloc` counts on new memory being zero.
static char *move_break(char *top) {
    if (top < heap_start || (uintptr_t)top > HEAP_END)
        return heap_top;
    if (top < heap_top) {
        long count = heap_top - top;
        char *at = top;
        __asm__ volatile("rep stosb" : "+D"(at), "+c"(count) : "a"(0) : "memory");
    }
    return heap_top = top;
}

// Without `mmap`, glibc's `malloc` takes everything from the heap.
long system_call(long first, char *second, long third, long number) {
    const uint32_t fs_base_register = 0xc0000100;
    switch (number) {
    case SYS_write: print(first == 1 ? OUTPUT_PORT : ERROR_PORT, second, third); return third;
    case SYS_openat: return open_file(second);
    case SYS_read: return first == FILE_DESCRIPTOR ? read_file(second, third) : 0;
    case SYS_sysinfo: // `qsort` is stable only if it finds that there is memory to spare
        ((struct sysinfo *)first)->totalram = HEAP_END;
        ((struct sysinfo *)first)->mem_unit = 1;
        return 0;
    case SYS_brk: return (long)move_break((char *)first);
    case SYS_futex: // nothing waits, as there is one thread
    case SYS_mprotect: return 0;
    case SYS_tgkill: shut_down(128 + third); return 0;
    case SYS_exit_group: shut_down(first); return 0;
    case SYS_arch_prctl:
        if (first != ARCH_SET_FS)
            return -EINVAL;
        __asm__ volatile("wrmsr" : : "c"(fs_base_register), "a"(second), "d"(0));
        return 0;
    default: return -ENOSYS;
    }
}

// One ATA command reads it all. Each register takes its high byte, and then its low one.
static void read_disk(char *to) {
    enum { DATA = 0x1f0, COUNT = 0x1f2, SECTOR = 0x1f3, DEVICE = 0x1f6, COMMAND = 0x1f7 };
    enum { BY_NUMBER = 0x40, READ_SECTORS_EXT = 0x24, HAS_DATA = 8, SECTOR_BYTES = 512 };
    _Static_assert(DISK_SECTORS <= UINT16_MAX, "the program is too large");
    outb(BY_NUMBER, DEVICE);
    for (int shift = 8; shift >= 0; shift -= 8) {
        outb(DISK_SECTORS >> shift, COUNT);
        outb(0, SECTOR);
    }
    outb(READ_SECTORS_EXT, COMMAND);
    for (long i = 0; i < DISK_SECTORS; i++) {
        while (!(inb(COMMAND) & HAS_DATA))
            continue;
        insl(DATA, to + i * SECTOR_BYTES, SECTOR_BYTES / 4);
    }
    __asm__ volatile("" : : : "memory"); // `insl` does not say that it writes
}

static void load(const Elf64_Phdr *segment) {
    copy(segment->p_vaddr, DISK_COPY + segment->p_offset, segment->p_filesz);
    heap_start = heap_top = (char *)(segment->p_vaddr + segment->p_memsz);
}

void start_program(void) {
    read_disk((char *)DISK_COPY);
    const Elf64_Ehdr *file = (const Elf64_Ehdr *)DISK_COPY;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(DISK_COPY + file->e_phoff);
    for (int i = 0; i < file->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD)
            load(&segments[i]);
    struct {
        long count;
        const char *arguments[2], *environment[1];
        Elf64_auxv_t auxiliary[5];
    } *stack = (void *)(DISK_COPY - 4096);
    stack->count = 1;
    stack->arguments[0] = "program";
    stack->auxiliary[0] = (Elf64_auxv_t){AT_PHDR, {(uintptr_t)segments}};
    stack->auxiliary[1] = (Elf64_auxv_t){AT_PHNUM, {file->e_phnum}};
    stack->auxiliary[2] = (Elf64_auxv_t){AT_PAGESZ, {4096}};
    stack->auxiliary[3] = (Elf64_auxv_t){AT_RANDOM, {DISK_COPY}};
    __asm__ volatile("mov %0, %%rsp; jmp *%1"
                     :
                     : "r"(stack), "r"(file->e_entry), "d"(0)
                     : "memory");
}
