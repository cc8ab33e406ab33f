// Usage: vary-operands TARGET FILE.s FILE.o
//
// Gives each instruction of the target's tables random operands, several times over. Each such case
// is printed to the first file and encoded in the second, at the same offset. Standard output gets
// a line for each: the instruction's name, and a word for what the encoder did.
// test/tools/check-encodings compares the two files.
#include <stdio.h>
#include <stdlib.h>

#include "assemble/elf_object.h"
#include "assemble/function.h"
#include "config.h"
#include "dag/dag.h"
#include "emit/encode.h"
#include "emit/styles.h"
#include "machine/hardening.h"
#include "target/targets.h"

enum { SLOT_LOG2 = 4, MOST_OPERANDS = 16, TRIES = 400, ENCODED_CASES = 8, REFUSED_CASES = 3 };

typedef struct Run {
    Arena arena, scratch;
    Failure failure;
    uint64_t random;
    const char *const *printer_names;
    Compilation compilation;
    Global global;
    MachineFunction machine;
    MachineBlock block;
    MachineOperand operands[MOST_OPERANDS];
    bool wants_zeros;  // for one case, since GNU as may take no other that happens to be drawn
    bool is_plausible; // so that the encoder must take it if GNU as does
    Buffer text, stream;
    ElfObject *object;
} Run;

// ---- Random operands ----

static uint64_t below(Run *run, uint64_t limit) {
    run->random = hash_word(run->random, 1) + 1;
    return (run->random >> 24) % limit;
}

// Mostly those at the edges of some field's range.
static int64_t any_number(Run *run) {
    uint64_t power = UINT64_C(1) << below(run, 64), ones = low_mask(1 + (unsigned)below(run, 63));
    if (run->wants_zeros)
        return 0;
    switch (below(run, 12)) {
    case 0: return (int64_t)below(run, 600) - 300;
    case 1: return (int64_t)(power - below(run, 2));
    case 2: return (int64_t)(-power - below(run, 2));
    case 3: return (int64_t)(ones * power);
    case 4: return (int64_t)(below(run, 256) * UINT64_C(0x0101010101010101));
    case 5: return (int64_t)(below(run, 65536) << 16 * below(run, 4));
    case 6: return (int32_t)below(run, UINT32_MAX);
    case 7: return (int64_t)below(run, 70);
    case 8: return (int64_t)(8 * below(run, 7));
    default: return (int64_t)below(run, 1 + below(run, 17));
    }
}

static MachineOperand any_symbol(Run *run) {
    static const Symbol symbols[] = {{.name = {"near", 4}, .is_local = true},
                                     {.name = {"far", 3}},
                                     {.name = {"eager", 5}, .binds_eagerly = true}};
    return operand_symbol(&symbols[below(run, COUNT_OF(symbols))], 0);
}

static MachineOperand register_named(const Run *run, const char *name) {
    for (unsigned reg = 1; reg < run->machine.tables->register_count; reg++)
        if (strcmp(run->machine.tables->registers[reg].name, name) == 0)
            return operand_register((Register)reg);
    return operand_none();
}

// The first class is that of the integers, in whose place some reserved registers may stand. A
// value of a class without registers is in a slot: a register and an offset.
static MachineOperand any_register(Run *run, ClassId class_id) {
    static const char *const reserved[] = {"rsp", "sp", "xzr"};
    const RegisterClass *class = &run->machine.tables->classes[class_id];
    MachineOperand special = register_named(run, reserved[below(run, COUNT_OF(reserved))]);
    if (class_id == 0 && special.kind != OPERAND_NONE && below(run, 5) == 0)
        return special;
    if (class->register_count)
        return operand_register(class->order[below(run, class->register_count)]);
    MachineOperand slot = operand_immediate((int32_t)any_number(run));
    slot.index = any_register(run, 0).index;
    return slot;
}

// ---- Operands that a printer gives a meaning to ----

// Base, index, scale and offset. The scale's modifier is 4 plus a segment.
static void vary_x86_address(Run *run, MachineOperand *address) {
    for (int i = 0; i < 2; i++)
        if (below(run, 3) == 0)
            address[i] = operand_none();
    address[2] = operand_immediate(1 << below(run, 4));
    address[2].modifier = below(run, 8) ? 0 : (uint8_t)(4 + below(run, 3));
    address[3] = below(run, 4) ? operand_immediate((int32_t)any_number(run)) : any_symbol(run);
    address[3].offset = address[3].kind == OPERAND_SYMBOL ? (int32_t)below(run, 100) : 0;
}

// The index's modifier is the number of lanes to broadcast to. Offsets are often whole vectors.
static void vary_x86_vector(Run *run, MachineOperand *address) {
    vary_x86_address(run, address);
    address[1].modifier = below(run, 3) ? 0 : (uint8_t)(2 << below(run, 4));
    if (below(run, 2))
        address[3] = operand_immediate(((int64_t)below(run, 300) - 150) * (1 << below(run, 7)));
}

// A modifier asks for zeroing.
static void vary_x86_mask(Run *run, MachineOperand *mask) {
    if (below(run, 8) == 0)
        *mask = operand_none();
    mask->modifier = below(run, 5) == 0;
}

static void vary_x86_rounding(Run *run, MachineOperand *rounding) {
    *rounding = operand_immediate(below(run, 3) ? 8 + (int64_t)below(run, 4) : 4);
}

static void vary_x86_quiet(Run *run, MachineOperand *rounding) {
    *rounding = operand_immediate(4 << below(run, 2));
}

// A kind of shift, above its count.
static void vary_shift(Run *run, MachineOperand *shift) {
    *shift = operand_immediate((int64_t)(below(run, 10) << 8 | below(run, below(run, 2) ? 5 : 64)));
}

// Base, index and offset.
static void vary_aarch64_address(Run *run, MachineOperand *address) {
    static const int64_t shifts[] = {0, 6 << 8, 9 << 8}; // lsl, uxtw and sxtw
    if (below(run, 3) == 0) {
        address[2] = operand_immediate(shifts[below(run, 3)] | (int64_t)below(run, 5));
        return;
    }
    address[1] = operand_none();
    address[2] = below(run, 5) ? operand_immediate(any_number(run) % 70000) : any_symbol(run);
}

static void vary_update(Run *run, MachineOperand *update) {
    update[1] = operand_immediate(((int64_t)below(run, 160) - 80) * (1 << below(run, 5)));
    update[1].modifier = (uint8_t)below(run, 2);
}

static void vary_arithmetic(Run *run, MachineOperand *number) {
    *number = operand_immediate(((int64_t)below(run, 8191) - 4095) / (1 << below(run, 12)) *
                                (below(run, 4) ? 1 : 4096));
}

static void vary_atomic(Run *run, MachineOperand *flags) {
    uint64_t ordering = ORDERING_RELAXED + below(run, ORDERING_SEQUENTIAL),
             size_log2 = run->global.number % 4; // each in turn, since only one may suit
    *flags = operand_immediate(
        (int64_t)(ordering << NODE_ORDERING_SHIFT | size_log2 << NODE_ACCESS_SHIFT));
}

static void vary_angle(Run *run, MachineOperand *degrees) {
    *degrees = operand_immediate(90 * (int64_t)below(run, 4));
}

static void vary_callee(Run *run, MachineOperand *callee) {
    *callee = any_symbol(run);
}

// A printer that takes any number, or a register, has neither a function nor a limit.
static const struct {
    const char *printers;
    void (*vary)(Run *run, MachineOperand *operand);
    unsigned limit; // of a number that is not negative
} domains[] = {
    {"x86_64_print_address", .vary = vary_x86_address},
    {"x86_64_print_vector", .vary = vary_x86_vector},
    {"x86_64_print_mask x86_64_print_zeroing_mask", .vary = vary_x86_mask},
    {"x86_64_print_rounding", .vary = vary_x86_rounding},
    {"x86_64_print_quiet", .vary = vary_x86_quiet},
    {"x86_64_print_callee", .vary = vary_callee},
    {"x86_64_print_condition", .limit = 16},
    {"x86_64_print_segment", .limit = 3},
    {"aarch64_print_address", .vary = vary_aarch64_address},
    {"aarch64_print_update", .vary = vary_update},
    {"aarch64_print_prefetch", .limit = 8},
    {"aarch64_print_system_register", .limit = 1 << 16},
    {"print_condition", .limit = 14},
    {"print_zero_test", .limit = 2},
    {"print_float_immediate", .limit = 256},
    {"print_signed_byte", .limit = 256},
    {"print_angle", .vary = vary_angle},
    {"print_shift", .vary = vary_shift},
    {"print_add print_subtract print_compare print_magnitude", .vary = vary_arithmetic},
    {"print_acquire print_release print_size", .vary = vary_atomic},
    {.printers = "x86_64_print_slot print_mask print_optional_shift aarch64_print_thread_register "
                 "aarch64_print_guard_base"},
};

static void vary_for_printer(Run *run, const char *printer, MachineOperand *operand) {
    for (size_t i = 0; i < COUNT_OF(domains); i++) {
        if (text_index_in(text_from(printer), domains[i].printers, ' ') < 0)
            continue;
        if (domains[i].vary)
            domains[i].vary(run, operand);
        else if (domains[i].limit)
            *operand = operand_immediate((int64_t)below(run, domains[i].limit));
        // GNU as takes a small negative mask for a byte.
        bool is_wrapped = strcmp(printer, "print_mask") == 0 && operand->value >> 7 == -1;
        run->is_plausible &= domains[i].vary != vary_shift && !is_wrapped;
        return;
    }
    fprintf(stderr, "%s: add %s to the domains\n", __FILE__, printer);
    exit(EXIT_FAILURE);
}

// What the last operand that is printed as it stands is made.
typedef enum Plain { PLAIN_NUMBER, PLAIN_SYMBOL, PLAIN_EDGE } Plain;

static bool wraps_to_byte(int64_t number, unsigned bits) {
    return number >> 7 == (int64_t)low_mask(bits - 7);
}

// An encoding may compute with a number, which must not overflow. Only a move takes any number.
static MachineOperand *leave_headroom(const InstructionInfo *info, MachineOperand *number) {
    if (!fits_signed(number->value, 56) && !text_starts_with(text_from(info->name), "MOV"))
        number->value /= 256;
    return number;
}

// Returns false if the instruction has no operand for a symbol or an edge, and one was wanted.
static bool vary_operands(Run *run, const InstructionInfo *info, Plain plain) {
    MachineOperand *operands = run->operands, *last = NULL;
    for (unsigned i = 0; i < info->operand_count; i++) {
        OperandInfo operand = info->operands[i];
        if (operand.role & ROLE_FIXED)
            operands[i] = operand_register(operand.constraint);
        else if (operand.role == ROLE_TIED)
            operands[i] = operands[operand.constraint];
        else if (operand.class_id != NO_CLASS)
            operands[i] = any_register(run, operand.class_id);
        else
            operands[i] = operand_immediate(any_number(run));
    }
    // A constant is never moved straight into the stack pointer.
    run->is_plausible = !(info->operand_count == 2 && info->operands[1].class_id == NO_CLASS &&
                          operand_is_register(operands, (Register)register_named(run, "sp").index));
    for (const TextPiece *piece = info->text; piece->sequel != SEQUEL_NOTHING; piece++) {
        if (piece->sequel == SEQUEL_PRINTER)
            vary_for_printer(run, run->printer_names[piece->how], &operands[piece->operand]);
        else if (piece->sequel == SEQUEL_OPERAND &&
                 info->operands[piece->operand].class_id == NO_CLASS)
            last = leave_headroom(info, &operands[piece->operand]);
    }
    // GNU as cuts some numbers short in silence. For one, it takes 2^32 - 1 for the byte -1.
    run->is_plausible &=
        !last || (fits_signed(last->value, 33) && !wraps_to_byte(last->value, 16) &&
                  !wraps_to_byte(last->value, 32));
    if (last && plain != PLAIN_NUMBER)
        *last = plain == PLAIN_EDGE ? operand_edge(0) : any_symbol(run);
    return last || plain == PLAIN_NUMBER;
}

// ---- Cases ----

static void write_instruction(Run *run, MachineOpcode opcode, Buffer *out, const Encoder *encoder) {
    run->compilation.encoder = encoder;
    Printer printer = start_printer(object_in(&run->compilation, out), &run->machine);
    printer.block = &run->block;
    object_label(printer.object, block_label(&printer, 0));
    print_instruction(&printer, &(MachineInstruction){run->operands, .opcode = opcode});
}

// Leaves the case's records in `stream`. They fill its slot.
static NEVER_INLINE void encode_slot(Run *run, MachineOpcode opcode) {
    const Encoder *encoder = run->compilation.target->platform->assembly->encoder;
    arena_reset(&run->scratch);
    Buffer records = {.arena = &run->scratch};
    Object object = {&encoder->format, &records};
    run->stream.length = 0;
    object_section(object, &(Section){.kind = SECTION_DATA});
    write_instruction(run, opcode, &records, encoder);
    object_zeros(object, 1);
    object_align(object, SLOT_LOG2);
    assemble_function((Object){&encoder->format, &run->stream}, &records, run->global.number);
}

// False if the encoder refuses.
static bool encode_case(Run *run, MachineOpcode opcode) {
    if (setjmp(run->failure.handler))
        return false;
    encode_slot(run, opcode);
    return true;
}

static void keep_case(Run *run, MachineOpcode opcode, bool is_encoded) {
    Object object = {&run->compilation.target->platform->assembly->encoder->format, &run->stream};
    if (!is_encoded) {
        object_section(object, &(Section){.kind = SECTION_DATA});
        object_zeros(object, 1 << SLOT_LOG2);
    }
    merge_stream(run->object, run->stream.bytes, run->stream.length);
    buffer_format(&run->text, "\t.org %u\n", run->global.number << SLOT_LOG2);
    write_instruction(run, opcode, &run->text, NULL);
    if (run->machine.tables->instructions[opcode].lacks_mnemonic) { // it may mark what follows it
        run->text.length--;
        buffer_string(&run->text, "; .long 0\n");
    }
    printf("%s %s\n", run->machine.tables->instructions[opcode].name,
           is_encoded ? "encoded" : "refused");
    run->global.number++;
}

// A refusal is of interest only once the encoder has shown that it takes this kind of operand.
static void add_cases(Run *run, MachineOpcode opcode, Plain plain, unsigned wanted) {
    const InstructionInfo *info = &run->machine.tables->instructions[opcode];
    unsigned encoded = 0, refused = 0;
    run->wants_zeros = false;
    for (unsigned i = 0; i < TRIES && encoded < wanted && vary_operands(run, info, plain); i++) {
        run->wants_zeros = i == 0 && plain == PLAIN_NUMBER; // in the next
        bool is_encoded = encode_case(run, opcode);
        encoded += is_encoded;
        if (is_encoded || (encoded && run->is_plausible && refused++ < REFUSED_CASES))
            keep_case(run, opcode, is_encoded);
    }
}

static void add_instruction(Run *run, MachineOpcode opcode) {
    const InstructionInfo *info = &run->machine.tables->instructions[opcode];
    if (info->is_pseudo || !info->text->length)
        return;
    printf("%s begins\n", info->name);
    bool jumps =
        (info->properties & (PROPERTY_TERMINATOR | PROPERTY_RETURNS)) == PROPERTY_TERMINATOR;
    add_cases(run, opcode, PLAIN_NUMBER, info->operand_count ? ENCODED_CASES : 1);
    add_cases(run, opcode, jumps ? PLAIN_EDGE : PLAIN_SYMBOL, jumps ? ENCODED_CASES : 2);
}

// ---- The whole ----

static void write_to_file(void *file, const char *bytes, size_t size) {
    if (fwrite(bytes, 1, size, file) != size)
        exit(EXIT_FAILURE);
}

static const char *const *printer_names_of(const char *target) {
#ifdef TARGET_X86_64
    extern const char *const x86_64_printer_names[];
    if (strcmp(target, "x86_64") == 0)
        return x86_64_printer_names;
#endif
#ifdef TARGET_AARCH64
    extern const char *const aarch64_printer_names[];
    if (strcmp(target, "aarch64") == 0)
        return aarch64_printer_names;
#endif
    fprintf(stderr, "%s has no encodings\n", target);
    exit(EXIT_FAILURE);
}

static void start(Run *run, const char *target_name) {
    enum { MOST_CASES = 1 << 18 };
    static const Options options = {0};
    static const Hardening hardening = {.guard = {.base = {"sp_el0", 6}}};
    static MachineEdge edge = {0};
    const Target *const *target = built_targets;
    run->printer_names = printer_names_of(target_name);
    while (strcmp((*target)->name, target_name) != 0)
        target++;
    run->arena.failure = run->scratch.failure = &run->failure;
    run->text.arena = run->stream.arena = &run->arena;
    const Hardening **hardenings = arena_new(&run->arena, const Hardening *, MOST_CASES);
    for (uint32_t i = 0; i < MOST_CASES; i++)
        hardenings[i] = &hardening;
    run->compilation = (Compilation){*target, &options, .hardening = hardenings};
    run->machine = (MachineFunction){
        &run->scratch,          &run->compilation,     *target, (*target)->isa, (*target)->abi,
        (*target)->isa->tables, .global = &run->global};
    run->block.edges = &edge;
    run->object = elf_object_create((*target)->platform->assembly->encoder->format.machine,
                                    MOST_CASES, &run->arena);
}

int main(int count, char **words) {
    static Run run;
    if (count != 4)
        return EXIT_FAILURE;
    start(&run, words[1]);
    buffer_string(&run.text, "\t.data\n");
    for (unsigned opcode = FIRST_TARGET_OPCODE; opcode < run.machine.tables->instruction_count;
         opcode++)
        add_instruction(&run, (MachineOpcode)opcode);
    buffer_format(&run.text, "\t.org %u\n", run.global.number << SLOT_LOG2);
    if (setjmp(run.failure.handler)) {
        fprintf(stderr, "%s\n", run.failure.message);
        return EXIT_FAILURE;
    }
    FILE *text = fopen(words[2], "w"), *object = fopen(words[3], "w");
    if (!text || !object)
        exit(EXIT_FAILURE);
    write_to_file(text, run.text.bytes, run.text.length);
    resolve_object(run.object);
    write_elf_file(run.object, write_to_file, object);
    return fclose(text) | fclose(object) ? EXIT_FAILURE : EXIT_SUCCESS;
}
