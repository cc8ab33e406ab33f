// The ROM's first instructions. They take the processor from reset to 64-bit mode, with AVX-512 on.
// The first GiB is mapped to itself, and everything runs in ring 0.
#define ROM 0xf0000
#define PAGE_TABLES 0x1000 // three pages, one for each level
#define KERNEL_STACK 0x90000
#define CODE_SELECTOR 8

    .section .reset, "ax"
    .code16
    .globl _start
_start:
    ljmp $ROM >> 4, $real_mode - ROM
    .balign 16

    .text
real_mode:
    movl $PAGE_TABLES + 0x1003, PAGE_TABLES             // present and writable
    movl $PAGE_TABLES + 0x2003, PAGE_TABLES + 0x1000
    mov $PAGE_TABLES + 0x2000, %di
    mov $0x83, %eax                                     // the same, and of 2 MiB
1:  mov %eax, (%di)
    add $0x200000, %eax
    add $8, %di
    cmp $PAGE_TABLES + 0x3000, %di
    jne 1b
    mov $PAGE_TABLES, %eax
    mov %eax, %cr3
    mov $0x40620, %eax                                  // OSXSAVE, OSXMMEXCPT, OSFXSR, PAE
    mov %eax, %cr4
    mov $0xc0000080, %ecx                               // EFER
    mov $0x101, %eax                                    // LME, SCE
    xor %edx, %edx
    wrmsr
    lgdtl %cs:descriptors - ROM
    mov $0x80000033, %eax                               // PG, NE, ET, MP, PE
    mov %eax, %cr0
    ljmpl $CODE_SELECTOR, $long_mode

    .code64
long_mode:
    xor %ecx, %ecx                                      // XCR0
    mov $0xe7, %eax                                     // x87, SSE, AVX, and the three parts of AVX-512
    xsetbv
    fninit
    mov $0xc0000082, %ecx                               // LSTAR
    mov $system_call_entry, %eax
    wrmsr
    mov $0xc0000081, %ecx                               // STAR
    xor %eax, %eax
    mov $CODE_SELECTOR, %edx
    wrmsr
    mov $KERNEL_STACK, %esp
    call start_program

// As under Linux, it changes only rax, rcx and r11, and leaves the program's stack alone.
system_call_entry:
    mov %rsp, KERNEL_STACK
    mov $KERNEL_STACK, %esp
    .irp register, rcx, r11, rdi, rsi, rdx, r8, r9, r10
    push %\register
    .endr
    mov %rax, %rcx
    call system_call
    .irp register, r10, r9, r8, rdx, rsi, rdi
    pop %\register
    .endr
    popf
    pop %rcx
    pop %rsp
    jmp *%rcx

// The table's first entry is never used, so it holds the table's own limit and address.
descriptors:
    .word 15
    .long descriptors
    .word 0
    .quad 0x00209b0000000000                            // 64-bit code

    .section .note.GNU-stack, "", @progbits
