// The table in .llvm_stackmaps, its companion in .iselc_frames, and the directory that leads a
// running program to both.
//
// A table lists all its functions, then all its constants, then all its records. Each part is a
// subsection, so a function adds its share to each as it is printed, and the assembler works out
// the indices and counts from labels.
#include "emit/stack_maps.h"

#include <stdio.h>

#include "emit/data.h"
#include "support/sort.h"

enum { MAP_VERSION = 3, FRAMES_VERSION = 1, FUNCTION_ENTRY_SIZE = 24 };

typedef enum Part { PART_HEADER, PART_FUNCTIONS, PART_CONSTANTS, PART_RECORDS } Part;

typedef enum LocationKind {
    LOCATION_REGISTER = 1,
    LOCATION_DIRECT,
    LOCATION_INDIRECT,
    LOCATION_CONSTANT,
    LOCATION_POOLED,
} LocationKind;

// How many of a function's latest constants are searched for an equal one.
enum { CONSTANT_WINDOW = 64 };

typedef struct Table {
    Buffer *out;
    const Compilation *compilation;
    const Comdat *comdat;
    char prefix[32]; // of its labels
} Table;

typedef struct RecordPrinter {
    Table table;
    Printer *printer;
    const MachineFunction *machine;
    ARRAY(const MachineInstruction *) sites;
    ARRAY(int64_t) constants;
    const UnitSet *live_outs; // of the next patchpoint
} RecordPrinter;

// ---- Sections ----

// `function` is NULL for the table that the module's functions share.
static Table make_table(Buffer *out, const Compilation *compilation, const Global *function) {
    Table table = {out, compilation, function ? function->comdat : NULL, ".Lstack_maps"};
    if (function)
        snprintf(table.prefix, sizeof table.prefix, ".Lstack_maps%u", function->number);
    return table;
}

// Nothing refers to these sections, so they are retained.
static void push_section(const Table *table, const char *name, bool is_writable, Part part) {
    Buffer *out = table->out;
    buffer_format(out, "\t.pushsection %s,\"a%s%sR\",%cprogbits", name, is_writable ? "w" : "",
                  table->comdat ? "G" : "",
                  table->compilation->target->platform->assembly->type_prefix);
    if (table->comdat) {
        buffer_string(out, ",\"");
        print_escaped(out, table->comdat->name);
        buffer_string(out, table->comdat->deduplicates ? "\",comdat" : "\"");
    }
    // Clang's assembler has flags of its own for the first section of this name.
    if (!table->comdat)
        buffer_string(out, ",unique,0");
    buffer_format(out, "\n\t.subsection %u\n", part);
}

// The table holds addresses, which the dynamic linker may have to fill in.
static void push_map_part(const Table *table, Part part) {
    push_section(table, ".llvm_stackmaps", table->compilation->is_position_independent, part);
}

static void push_frames_part(const Table *table, Part part) {
    push_section(table, ".iselc_frames", false, part);
}

static void pop_section(const Table *table) {
    buffer_string(table->out, "\t.popsection\n");
}

static void end_part(const Table *table, const char *label) {
    buffer_format(table->out, "%s_%s:\n", table->prefix, label);
    pop_section(table);
}

// ---- Locations ----

static void print_location(Buffer *out, LocationKind kind, unsigned size, unsigned reg) {
    buffer_string(out, "\t.short ");
    buffer_unsigned(out, kind);
    buffer_char(out, ',');
    buffer_unsigned(out, size);
    buffer_char(out, ',');
    buffer_unsigned(out, reg);
    buffer_string(out, ",0\n\t.long ");
}

static uint32_t pool_constant(RecordPrinter *records, int64_t value) {
    uint32_t count = records->constants.count;
    for (uint32_t i = count - MIN(count, CONSTANT_WINDOW); i < count; i++)
        if (records->constants.items[i] == value)
            return i;
    array_push(records->machine->arena, &records->constants, value);
    return count;
}

static void print_constant_location(RecordPrinter *records, int64_t value) {
    Buffer *out = records->table.out;
    bool is_small = fits_signed(value, 32);
    print_location(out, is_small ? LOCATION_CONSTANT : LOCATION_POOLED, sizeof value, 0);
    if (is_small) {
        buffer_signed(out, value);
    } else {
        buffer_char(out, '(');
        print_local_label(records->printer, TAG_TABLE, 0);
        buffer_format(out, "-%s_constants)/8+%u", records->table.prefix,
                      pool_constant(records, value));
    }
    buffer_char(out, '\n');
}

static unsigned dwarf_number(const MachineFunction *machine, Register reg) {
    return machine->tables->registers[reg].dwarf_number;
}

static void print_value(RecordPrinter *records, const MapValue *value,
                        const MachineOperand *operand) {
    const MachineFunction *machine = records->machine;
    Buffer *out = records->table.out;
    if (operand->kind == OPERAND_IMMEDIATE) {
        print_constant_location(records, operand->value);
        return;
    }
    LocationKind kind = LOCATION_REGISTER;
    FrameAddress at = {(Register)operand->index, 0};
    if (operand->kind == OPERAND_SLOT) {
        bool holds_value = (operand->role & ROLE_ANYWHERE) || value->placement == PLACED_IN_MEMORY;
        kind = holds_value ? LOCATION_INDIRECT : LOCATION_DIRECT;
        at = frame_address(machine, operand);
    }
    if (!fits_signed(at.offset, 32))
        machine_unsupported(machine, "a stack map in a frame of 2 GiB or more");
    print_location(out, kind, value->size, dwarf_number(machine, at.base));
    buffer_signed(out, at.offset);
    buffer_char(out, '\n');
}

// ---- Live-outs ----

// The widest register with this unit that is wholly live, as its number above its size in bytes.
// Its units are taken out of `live`. 0 if the unit is in no register that holds values.
static SortItem take_live_register(const MachineFunction *machine, UnitSet *live, unsigned unit) {
    const TargetTables *tables = machine->tables;
    Register best = NO_REGISTER;
    unsigned size = 0;
    for (unsigned class_id = 0; class_id < tables->class_count; class_id++) {
        const RegisterClass *class = &tables->classes[class_id];
        Register reg = class->containing[unit];
        UnitSet units = machine_units(machine, reg);
        if (reg && class->spill_size > size &&
            (!best || !units_overlap(units_without(units, *live), units))) {
            best = reg;
            size = class->spill_size;
        }
    }
    *live = units_without(*live, machine_units(machine, best));
    return best ? sort_item(dwarf_number(machine, best), size) : 0;
}

static void print_live_outs(RecordPrinter *records, UnitSet live) {
    const MachineFunction *machine = records->machine;
    const PatchHooks *hooks = machine->isa->patch;
    SortItem registers[MAX_UNITS];
    uint32_t count = 0;
    for_each_unit (unit, live) {
        SortItem found = units_contain(live, unit) ? take_live_register(machine, &live, unit) : 0;
        if (found)
            registers[count++] = found;
    }
    for (Register reg = 1; hooks->also_preserved && reg < machine->tables->register_count; reg++)
        if (units_overlap(units_common(live, *hooks->also_preserved), machine_units(machine, reg)))
            registers[count++] = sort_item(dwarf_number(machine, reg), sizeof(uint32_t));
    sort_items(registers, count, machine->arena);
    buffer_format(records->table.out, "\t.short 0,%u\n", count);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(records->table.out, "\t.short %u\n\t.byte 0,%u\n", sort_key(registers[i]),
                      sort_value(registers[i]));
}

// ---- A function's share of the table ----

static void print_record(RecordPrinter *records, uint32_t number) {
    const MachineInstruction *instruction = records->sites.items[number];
    const StackMap *map = stack_map_of(instruction);
    const PatchHooks *hooks = records->machine->isa->patch;
    Buffer *out = records->table.out;
    const int64_t constants[] = {map->convention, map->flags, map->deopt_count};
    uint32_t constant_count = map->kind == MAP_STATEPOINT ? COUNT_OF(constants) : 0;

    buffer_string(out, integer_directive(8));
    buffer_unsigned(out, map->id);
    buffer_string(out, "\n\t.long ");
    print_local_label(records->printer, TAG_RECORD, number);
    buffer_char(out, '-');
    print_local_label(records->printer, TAG_FUNCTION, 0);
    if (hooks->bytes_after_return)
        print_offset(out, -(int64_t)hooks->bytes_after_return(instruction->opcode));
    buffer_string(out, "\n\t.short 0,");
    buffer_unsigned(out, constant_count + map->locations.count);
    buffer_char(out, '\n');
    for (uint32_t i = 0; i < constant_count; i++)
        print_constant_location(records, constants[i]);
    array_for_each (index, &map->locations) {
        const MapValue *value = &map->values.items[*index];
        print_value(records, value, recorded_operands(instruction) + value->operand);
    }
    print_alignment(out, 3);
    if (map->kind == MAP_PATCHPOINT)
        print_live_outs(records, *records->live_outs++);
    else
        buffer_string(out, "\t.short 0,0\n");
    print_alignment(out, 3);
}

// The address is that of a local label, so it is this copy of the function whatever else the
// program calls by its name.
static void print_function_entry(RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    const Frame *frame = &machine->frame;
    Buffer *out = records->table.out;
    unsigned pointer_size = machine->abi->layout.pointer_bits / 8;
    buffer_string(out, integer_directive(pointer_size));
    print_local_label(records->printer, TAG_FUNCTION, 0);
    buffer_string(out, pointer_size == 8 ? "\n" : "\n\t.long 0\n");
    buffer_string(out, integer_directive(8));
    buffer_signed(out, frame->has_dynamic_size
                           ? -1
                           : (int64_t)frame->size - machine->abi->frame->entry_frame_size);
    buffer_format(out, ",%u\n", records->sites.count);
}

static void print_constants(RecordPrinter *records) {
    Buffer *out = records->table.out;
    print_local_label(records->printer, TAG_TABLE, 0);
    buffer_string(out, ":\n");
    array_for_each (value, &records->constants) {
        buffer_string(out, integer_directive(8));
        buffer_hex(out, (uint64_t)*value);
        buffer_char(out, '\n');
    }
}

// ---- A function's share of .iselc_frames ----

// Every record lies where the frame is whole, so the prologue's notes describe them all.
static void print_frame(const RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    const FrameHooks *hooks = machine->abi->frame;
    FrameAddress caller = {hooks->stack_pointer, hooks->entry_frame_size};
    int64_t return_offset = -(int64_t)hooks->entry_frame_size;
    Buffer saved = {.arena = machine->arena};
    unsigned saved_count = 0;
    for_each_instruction (note, machine->frame.prologue) {
        if (note->opcode != MACHINE_UNWIND)
            continue;
        Register reg = (Register)note->operands[1].index;
        int64_t offset = note->operands[2].value;
        if (note->operands[0].value == UNWIND_FRAME_ADDRESS) {
            caller = (FrameAddress){reg, offset};
        } else if (reg == hooks->return_address) {
            return_offset = offset;
        } else {
            buffer_format(&saved, "\t.long %u,%lld\n", dwarf_number(machine, reg),
                          (long long)offset);
            saved_count++;
        }
    }
    if (!fits_signed(caller.offset, 32))
        machine_unsupported(machine, "a stack map in a frame of 2 GiB or more");
    Buffer *out = records->table.out;
    buffer_format(out, "\t.short %u,%u\n\t.long %lld,%lld\n", dwarf_number(machine, caller.base),
                  saved_count, (long long)caller.offset, (long long)return_offset);
    buffer_text(out, buffer_contents(&saved));
    array_for_each (site, &records->sites) {
        const StackMap *map = stack_map_of(*site);
        buffer_format(out, "\t.short %u,%u\n\t.long %u\n", map->kind, map->pair_count,
                      map->patch_size);
    }
}

// ---- Whole tables ----

static void finish_frames(const Table *table) {
    const Target *target = table->compilation->target;
    push_frames_part(table, PART_HEADER);
    buffer_format(table->out, "\t.p2align 2\n%s_frames:\n\t.byte %u,%u\n\t.short %u\n",
                  table->prefix, FRAMES_VERSION, target->abi->layout.pointer_bits / 8,
                  target->isa->tables->registers[target->abi->frame->stack_pointer].dwarf_number);
    pop_section(table);
    push_frames_part(table, PART_RECORDS);
    end_part(table, "frames_end");
}

// The linker names the bounds of a section whose own name is an identifier.
static void print_directory_entry(const Table *table) {
    const char *prefix = table->prefix;
    push_section(table, "iselc_stackmaps", false, PART_HEADER);
    buffer_format(table->out, "\t.p2align 2\n\t.long %s-.\n\t.long %s_end-%s\n", prefix, prefix,
                  prefix);
    if (table->compilation->options->frame_section)
        buffer_format(table->out, "\t.long %s_frames-.\n\t.long %s_frames_end-%s_frames\n", prefix,
                      prefix, prefix);
    else
        buffer_string(table->out, "\t.long 0,0\n");
    pop_section(table);
}

static void finish_table(const Table *table, uint32_t record_count) {
    const char *prefix = table->prefix;
    push_map_part(table, PART_HEADER);
    buffer_format(table->out, "\t.p2align 3\n%s%s:\n\t.byte %u,0,0,0\n",
                  table->comdat ? "" : "__LLVM_StackMaps:\n", prefix, MAP_VERSION);
    buffer_format(table->out, "\t.long (%s_constants-%s_functions)/%u\n", prefix, prefix,
                  FUNCTION_ENTRY_SIZE);
    buffer_format(table->out, "\t.long (%s_records-%s_constants)/8\n\t.long %u\n", prefix, prefix,
                  record_count);
    end_part(table, "functions");
    push_map_part(table, PART_FUNCTIONS);
    end_part(table, "constants");
    push_map_part(table, PART_CONSTANTS);
    end_part(table, "records");
    push_map_part(table, PART_RECORDS);
    end_part(table, "end");
    if (table->compilation->options->frame_section)
        finish_frames(table);
    print_directory_entry(table);
}

void print_stack_map_tables(Buffer *out, const Compilation *compilation, uint32_t record_count) {
    Table table = make_table(out, compilation, NULL);
    finish_table(&table, record_count);
}

static void find_sites(RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    array_for_each (id, &machine->layout) {
        for_each_instruction (instruction, &machine->blocks.items[*id]) {
            if (!(instruction->flags & MACHINE_HAS_STACK_MAP))
                continue;
            array_push(machine->arena, &records->sites, instruction);
            if (stack_map_of(instruction)->kind == MAP_PATCHPOINT && !records->live_outs)
                records->live_outs = find_live_outs(machine);
        }
    }
}

void print_stack_map_records(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    bool is_alone = has_own_stack_map_tables(machine->global);
    RecordPrinter records = {
        make_table(printer->out, machine->compilation, is_alone ? machine->global : NULL), printer,
        .machine = machine};
    const Table *table = &records.table;
    find_sites(&records);
    push_map_part(table, PART_FUNCTIONS);
    print_function_entry(&records);
    buffer_format(table->out, "\t.subsection %u\n", PART_RECORDS);
    for (uint32_t number = 0; number < records.sites.count; number++)
        print_record(&records, number);
    if (records.constants.count) {
        buffer_format(table->out, "\t.subsection %u\n", PART_CONSTANTS);
        print_constants(&records);
    }
    pop_section(table);
    if (machine->compilation->options->frame_section) {
        push_frames_part(table, PART_RECORDS);
        print_frame(&records);
        pop_section(table);
    }
    if (is_alone)
        finish_table(table, records.sites.count);
}

// ---- The shadow stack ----

void print_root_map(Buffer *out, const MachineFunction *machine) {
    const Compilation *compilation = machine->compilation;
    const RootMap *map = machine->root_map;
    Section section = section_beside_function(compilation, machine->global, SECTION_RELOCATED);
    print_section(out, compilation, &section);
    print_alignment(out, 3);
    buffer_format(out, "%.*s:\n\t.long %u,%u\n", TEXT_ARGUMENTS(map->label->name), map->root_count,
                  map->metadata.count);
    array_for_each (constant, &map->metadata)
        print_constant_data(out, compilation, *constant);
}
